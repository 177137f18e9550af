// Two `toolsOf` that are spread into one object must not give the same name. The runtime finds the
// cases that the syntax does not show.

import type ts from "typescript";
import type { Node } from "../../compiler/compiler.js";
import { callFaults } from "../../model/call-faults.js";
import type { Draft } from "../../model/draft.js";
import { nameOf, siteOf, type Context } from "../context.js";
import type { Call } from "./calls.js";
import { prefixOf } from "./tools-of.js";

/** Adds a fault to each draft that would replace an earlier one. `drafts` has a list for each call. */
export function reportSameNames(
  context: Context,
  calls: readonly Call[],
  drafts: readonly Draft[][],
): void {
  const givers = new Map<string, Node>();
  for (const [index, { kind, node }] of calls.entries()) {
    const isSpread = node.parent.kind === context.compiler.SyntaxKind.SpreadAssignment;
    if (kind !== "toolsOf" || !isSpread || prefixOf(context, node) === undefined) continue;
    const tools = node.parent.parent as ts.ObjectLiteralExpression;
    const replaced = tools.properties.filter(({ pos }) => pos > node.pos).map(nameOf);
    for (const { name, member, parts } of drafts[index] ?? []) {
      if (!member || replaced.includes(name)) continue;
      const key = `${tools.pos} ${name}`;
      const earlier = givers.get(key);
      givers.set(key, node);
      if (!earlier) continue;
      const fault = callFaults.sameName(context.describe(earlier));
      parts.push({ part: "handler", findings: [{ fault, path: [], site: () => siteOf(node) }] });
    }
  }
}

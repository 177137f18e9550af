// The form of a tool that is not strict. It only widens the schema, so arguments need no way back.

import type { JsonSchema } from "../base/descriptor.js";
import { isOptional, type Node, type ObjectNode } from "../schema/node.js";
import { childrenOf } from "../schema/rewrite.js";
import { subschemasOf } from "../schema/subschemas.js";
import type { Dialect } from "./dialects.js";
import { restate, stillEnforced, withLine } from "./keywords.js";
import { rewrite, type Report } from "./tree.js";

type Moved = (constraint: string) => void;

function patternsIn(schema: JsonSchema): string[] {
  const own = typeof schema.pattern === "string" ? [schema.pattern] : [];
  const below = subschemasOf(schema).flatMap(([each]) => patternsIn(each));
  return [...own, ...Object.keys(schema.patternProperties ?? {}), ...below];
}

/** A key pattern that is refused goes, and any key may then have its value. */
function withoutKeyPatterns(node: ObjectNode, takes: (source: string) => boolean, moved: Moved) {
  const { patterns = [], rest } = node;
  const refused = patterns.filter(([{ source }]) => !takes(source));
  if (refused.length === 0) return node;
  const constraint = `keys that match ${refused.map(([{ source }]) => `/${source}/`).join(" or ")}`;
  moved(constraint);
  const others = rest && rest.kind !== "never" ? [rest] : [];
  const widened: ObjectNode = {
    ...node,
    patterns: patterns.filter((entry) => !refused.includes(entry)),
    rest: { kind: "union", members: [...refused.map(([, value]) => value), ...others] },
  };
  return withLine(widened, `(It takes ${constraint}.)`);
}

/** Whether a field leads back to its own object without passing an optional key. */
function leadsBack(field: Node, object: ObjectNode): boolean {
  const reached = new Set([field]);
  for (const node of reached) {
    if (node.kind === "object" && node.fields === object.fields) return true;
    if (node.kind === "optional") continue;
    for (const next of node.kind === "named" ? [node.target()] : childrenOf(node))
      reached.add(next);
  }
  return false;
}

function withOptionalCycles(node: ObjectNode, moved: Moved): ObjectNode {
  const fields = new Map(node.fields);
  for (const [key, inner] of fields) {
    if (isOptional(inner) || !leadsBack(inner, node)) continue;
    moved(`recursion through the required key ${JSON.stringify(key)}`);
    fields.set(key, withLine({ kind: "optional", inner, notes: inner.notes }, "(required)"));
  }
  return { ...node, fields };
}

export function toLoose(root: Node, dialect: Dialect, report: Report): Node {
  const { provider, subset, takesPattern = () => true } = dialect;
  const takesPatterns = (keyword: string, value: unknown): boolean =>
    patternsIn({ [keyword]: value }).every(takesPattern);

  return rewrite(root, (given, path) => {
    const moved: Moved = (constraint) => report(path, stillEnforced(provider, constraint));
    // What makes a schema opaque is its structure, which no subset takes away.
    const keeps = subset && given.kind !== "opaque" ? subset.keeps : takesPatterns;
    const node = restate(given, keeps, moved);
    if (node.kind === "literal" && node.values.size === 1 && subset?.takesConst === false) {
      const [value] = node.values;
      const json = { type: value === null ? "null" : typeof value, enum: [value] };
      return { kind: "opaque", json, notes: node.notes };
    }
    if (node.kind !== "object") return node;
    const object = subset?.recursion === "optional" ? withOptionalCycles(node, moved) : node;
    return withoutKeyPatterns(object, takesPattern, moved);
  });
}

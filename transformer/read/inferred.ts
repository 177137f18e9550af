// The type that the compiler infers for an object literal can say less than the code does. A result
// that went by it alone would lose data in silence.

import type { Node, Type } from "../compiler/compiler.js";
import { emptyObject, type Shape } from "../model/shape.js";
import type { Context } from "./context.js";
import type { Part, ValueReader } from "./position.js";
import { computed } from "./written/constituent.js";
import { branchesOf, returnedBy } from "./written/sources.js";

function literalOf({ context, classify, direction }: ValueReader, type: Type): Node | undefined {
  const view = classify(type);
  const node = view.kind === "object" && view.parts.length === 1 ? view.declarations[0] : undefined;
  return direction !== "input" && context.is(node, "ObjectLiteralExpression") ? node : undefined;
}

function isEmptyLiteral(reader: ValueReader, type: Type): boolean {
  const isBraces = literalOf(reader, type)?.properties?.length === 0;
  return isBraces && reader.context.compiler.propertiesOf(type).length === 0;
}

function leavesOf(context: Context, expression: Node): Node[] {
  const branches = branchesOf(context, expression);
  return branches.length > 0 ? branches.flatMap((each) => leavesOf(context, each)) : [expression];
}

/** The expressions that may give the value instead: other branches, and other returns. */
function alternativesTo(context: Context, expression: Node): Node[] {
  let outer = expression;
  while (branchesOf(context, outer.parent).includes(outer)) outer = outer.parent;
  if (!context.is(outer.parent, "ReturnStatement")) return leavesOf(context, outer);
  while (outer.parent && !outer.parameters) outer = outer.parent;
  return returnedBy(context, outer).flatMap((each) => leavesOf(context, each));
}

/**
 * `{}` absorbs the types beside it, as in `user ?? {}`, so those are read too. With none beside it,
 * as at the start of a `reduce`, it may gain any key. Undefined for any other type.
 */
export function readEmptyLiteral(reader: ValueReader, part: Part): Shape[] | undefined {
  const { context, classify } = reader;
  const { typeAt, awaited } = context.compiler;
  if (!isEmptyLiteral(reader, part.type)) return undefined;
  const absorbed = alternativesTo(context, literalOf(reader, part.type) as Node).flatMap((node) => {
    const members = context
      .membersOf(awaited(typeAt(node)))
      .filter((each) => !["null", "undefined"].includes(classify(each).kind))
      .filter((each) => !isEmptyLiteral(reader, each));
    if (members.length === 0) return [];
    return reader.value({
      members,
      written: computed(),
      counterpart: (program) => program.awaitedAt(node),
      role: "element",
      inLibrary: part.inLibrary,
    });
  });
  if (absorbed.length === 0) return [{ ...emptyObject(), rest: { kind: "unknown" } }];
  return [...absorbed, emptyObject()];
}

/** A record that an object literal spreads. Its index signature is not in the literal's type. */
export function spreadRecordOf(reader: ValueReader, part: Part): Part | undefined {
  const { context, classify } = reader;
  const { typeAt, indexSignaturesOf } = context.compiler;
  const isRecord = (type: Type): boolean =>
    classify(type).kind === "object" && indexSignaturesOf(type).length > 0;
  for (const entry of literalOf(reader, part.type)?.properties ?? []) {
    const spread = context.is(entry, "SpreadAssignment") && entry.expression;
    const type = spread && context.membersOf(typeAt(spread)).find(isRecord);
    if (!type || isRecord(part.type)) continue;
    const counterpart: Part["counterpart"] = (program) =>
      program.membersAt(spread)?.find((each) => program.classify(each).kind === "object");
    return { ...part, type, view: classify(type), counterpart };
  }
  return undefined;
}

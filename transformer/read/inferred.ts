// The type that the compiler infers for an object literal can say less than the code does. A result
// that went by it alone would lose data in silence.

import type { Node, Type } from "../compiler/compiler.js";
import { faults } from "../model/problems.js";
import { emptyObject, flagged, type Shape } from "../model/shape.js";
import type { Program } from "./classify.js";
import { emptyLiteralOf, literalOf, recordValuesOf, type Absorbed } from "./merges.js";
import type { Part, ValueReader } from "./position.js";
import { computed } from "./written/constituent.js";

/** There the code has type parameters where the result has their arguments, which may hide keys. */
function isInGenericCode({ typeParameters, parent }: Node): boolean {
  return typeParameters !== undefined || (parent !== undefined && isInGenericCode(parent));
}

/** One `{}` may absorb another, and with it all that this one absorbed. */
function absorbedBy(reader: ValueReader, first: Node): Absorbed[] {
  const literals = new Set([first]);
  const absorbed: Absorbed[] = [];
  for (const literal of literals)
    for (const merge of new Set([...reader.merges, ...reader.mergesAround(literal)])) {
      if (!("literal" in merge) || merge.literal !== literal) continue;
      const inner = emptyLiteralOf(reader, merge.lost);
      if (inner) literals.add(inner);
      else absorbed.push(merge);
    }
  return absorbed;
}

/**
 * `{}` absorbs the types beside it, as in `user ?? {}`, so those are read too. With none beside it,
 * it may gain any key. Undefined for any other type.
 */
export function readEmptyLiteral(
  reader: ValueReader,
  { type, inLibrary }: Part,
): Shape[] | undefined {
  const literal = reader.direction !== "input" && emptyLiteralOf(reader, type);
  if (!literal) return undefined;
  const absorbed = absorbedBy(reader, literal);
  if (absorbed.length === 0) return [{ ...emptyObject(), rest: { kind: "unknown" } }];
  if (isInGenericCode(literal)) return [flagged(emptyObject(), [faults.mergedInGeneric()])];
  const shapes = absorbed.map(({ lost, counterpart }) =>
    reader.value({ members: [lost], written: computed(), counterpart, role: "element", inLibrary }),
  );
  return [...shapes, emptyObject()];
}

function spreadsIn({ context }: Program, { properties = [] }: Node): Node[] {
  return properties.flatMap((entry) =>
    context.is(entry, "SpreadAssignment") ? (entry.expression ?? []) : [],
  );
}

/** Whether a value of this type may have keys that the type neither names nor indexes. */
function mayHoldMore(reader: ValueReader, type: Type): boolean {
  if (!["object", "any", "unknown"].includes(reader.classify(type).kind)) return false;
  const literal = literalOf(reader, type);
  return literal ? spreadsIn(reader, literal).length > 0 : !recordValuesOf(reader, type)[0];
}

/** The values under keys such as `[id]`, whose names the compiler cannot know. */
function computedValuesIn({ context, classify }: Program, { properties = [] }: Node): Node[] {
  return properties.flatMap(({ name, initializer }) => {
    const key = context.is(name, "ComputedPropertyName") && name.expression;
    const [first, second] = key ? context.membersOf(context.compiler.typeAt(key)) : [];
    const isUnknown = second || (first && ["string", "number"].includes(classify(first).kind));
    return isUnknown ? (initializer ?? []) : [];
  });
}

/**
 * A literal with a spread loses the index signature that a record or a computed key gives it. This
 * reads its values, unless that would also let out what another spread holds beyond its type.
 */
export function readLostIndex(reader: ValueReader, { type, inLibrary }: Part): Shape | undefined {
  const { context } = reader;
  const literal = reader.direction !== "input" && literalOf(reader, type);
  const spreads = literal ? spreadsIn(reader, literal) : [];
  if (!literal || spreads.length === 0 || isInGenericCode(literal)) return undefined;

  const own = (node: Node): readonly Type[] => context.membersOf(context.compiler.typeAt(node));
  if (spreads.flatMap(own).some((each) => mayHoldMore(reader, each))) return undefined;

  const values = computedValuesIn(reader, literal);
  function membersIn(program: Program, membersAt: typeof own): Type[] {
    const spread = spreads.flatMap(membersAt).flatMap((each) => recordValuesOf(program, each));
    return [...new Set([...spread, ...values.flatMap(membersAt)])];
  }
  const members = membersIn(reader, own);
  if (members.length === 0) return undefined;
  return reader.value({
    members,
    written: computed(),
    counterpart: (program) => membersIn(program, (node) => program.membersAt(node) ?? []),
    role: "element",
    inLibrary,
  });
}

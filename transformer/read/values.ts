// Reads the type at one position into a draft shape.

import { mapEach } from "../model/map-each.js";
import { flagged, PRIMITIVES, type Literal, type Shape } from "../model/shape.js";
import { membersFor, withProvenance } from "./members.js";
import type { Member, Position, SchemaUse, ValueReader } from "./position.js";
import { HIDDEN, readMembers } from "./unions.js";

export { HIDDEN };

/** A primitive or a union of string literals, written out with no alias: the commonest types by far. */
function readSpelledOut(
  { context, classify }: ValueReader,
  { members, written }: Position,
): Shape | undefined {
  if (members.some(({ flags }) => flags & context.compiler.TypeFlags.EnumLiteral)) return undefined;
  const solid = mapEach(members, classify).filter(({ kind }) => kind !== "undefined");
  const [first] = written;
  const kind = solid.length === 1 && written.length === 1 && solid[0]?.kind;
  const isKeyword = first?.operands.length === 1 && first.operands[0]?.kind === kind;
  if ((kind === "string" || kind === "number") && isKeyword && first.aliases.length === 0)
    return PRIMITIVES[kind];

  const values: Literal[] = [];
  for (const { operands, aliases } of written) {
    const [operand] = operands;
    if (operands.length + aliases.length > 1) return undefined;
    if (operand?.kind === "boolean" && written.length === 1) values.push(true, false);
    else if (operand?.kind === "literal" && typeof operand.value === "string")
      values.push(operand.value);
    else return undefined;
  }
  const all = new Set(values);
  const isSame =
    solid.length === values.length &&
    solid.every((view) => view.kind === "literal" && !view.beyondBasic && all.has(view.value));
  if (!isSame || values.length === 0) return undefined;
  return values[0] === true ? PRIMITIVES.boolean : { kind: "literal", values };
}

export function readValue(reader: ValueReader, given: Position): Shape {
  const spelledOut = readSpelledOut(reader, given);
  if (spelledOut) return spelledOut;

  const position = withProvenance(reader, given);
  const all: Member[] = [];
  for (const type of position.members) {
    const view = reader.classify(type);
    if (view.kind === "undefined" || view.kind === "never") continue;
    const twins = membersFor(reader, position, type, view);
    // Flagged, since an unsupported part of a package's type would only be left out.
    if (!Array.isArray(twins))
      return flagged(
        view.kind === "string" || view.kind === "number"
          ? PRIMITIVES[view.kind]
          : { kind: "unknown" },
        [twins],
      );
    all.push(...twins);
  }
  const uses = reader.schemaUses(all, position.members);
  return uses.length > 0
    ? readWithSchemas(reader, position, all, uses)
    : readMembers(reader, position, all);
}

function readWithSchemas(
  reader: ValueReader,
  position: Position,
  all: readonly Member[],
  uses: readonly SchemaUse[],
): Shape {
  let members = all;
  const remarks: string[] = [];
  for (const use of uses) {
    if (use.kind === "refused") return flagged({ kind: "unknown" }, [use.fault]);
    if (use.kind === "read as type") {
      remarks.push(use.remark);
      continue;
    }
    const alone = use.members.map((member) => ({ ...member, aliases: [] }));
    const asType = reader.direction === "input" ? undefined : readMembers(reader, position, alone);
    // One member stands for all that the schema gives, so that its aliases apply once.
    const wide = use.members.find(({ view }) => "templates" in view);
    const listed: Member = {
      ...(wide ?? (use.members[0] as Member)),
      view: wide?.view ?? { kind: "unknown" },
      shape: { kind: "listed", index: use.index, asType },
    };
    members = [...members.filter((each) => !use.members.includes(each)), listed];
  }
  const shape = readMembers(reader, position, members);
  if (shape === HIDDEN) return shape;
  return remarks.reduce<Shape>((inner, remark) => ({ kind: "remarked", inner, remark }), shape);
}

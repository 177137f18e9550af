// Reads the type at one position into a draft shape.

import { flagged, PRIMITIVES, type Shape } from "../model/shape.js";
import { membersFor, withProvenance } from "./members.js";
import type { Member, Position, SchemaUse, ValueReader } from "./position.js";
import { HIDDEN, readMembers } from "./unions.js";

export { HIDDEN };

export function readValue(reader: ValueReader, given: Position): Shape {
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

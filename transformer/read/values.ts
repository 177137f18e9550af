// Reads the type at one position into a draft shape.

import { flagged, PRIMITIVES, type Shape } from "../model/shape.js";
import type { Member, Position, ValueReader } from "./position.js";
import { Provenance } from "./provenance.js";
import { readWithSchemas } from "./schemas.js";

export function readValue(reader: ValueReader, position: Position): Shape {
  const provenance = new Provenance(reader, position);
  const members: Member[] = [];
  for (const type of position.members) {
    const view = reader.classify(type);
    const { kind } = view;
    if (kind === "undefined" || kind === "never") continue;
    const found = provenance.membersFor(type, view);
    // Flagged, since an unsupported part of a package's type would only be left out.
    if (!Array.isArray(found)) {
      const isPrimitive = kind === "string" || kind === "number";
      return flagged(isPrimitive ? PRIMITIVES[kind] : { kind: "unknown" }, [found]);
    }
    members.push(...found);
  }
  return readWithSchemas(provenance, members);
}

// What one member of a union reads as, with the rules of the aliases that it came through.

import type { Node, Type } from "../compiler/compiler.js";
import { interpret } from "../model/doc.js";
import { mapEach } from "../model/map-each.js";
import { addNotes } from "../model/notes.js";
import { faults } from "../model/problems.js";
import { applyRules } from "../model/rules.js";
import {
  emptyObject,
  flagged,
  PRIMITIVES,
  unsupported,
  type Choice,
  type Shape,
} from "../model/shape.js";
import { fromTypia } from "../model/spellings.js";
import { isVague, TYPIA_KEY } from "./classify.js";
import { readEmptyLiteral } from "./inferred.js";
import { labelsOf } from "./legends.js";
import type { Member, ValueReader } from "./position.js";
import type { Provenance } from "./provenance.js";
import { readToJson } from "./to-json.js";

/** Each puts a fault around the whole value, so that it is reported even if the member is left out. */
export type Flags = ((whole: Shape) => Shape)[];

export interface MemberChoice extends Choice {
  aliases?: readonly Node[];
}

function anyObjectOrArray(): Shape[] {
  const unknown: Shape = { kind: "unknown" };
  return [
    { ...emptyObject(), rest: unknown },
    { kind: "array", element: unknown },
  ];
}

/** A member's shapes, apart from any comment. */
export function shapesOf({ reader, position }: Provenance, member: Member): Shape[] {
  const { view } = member;
  const { direction, context } = reader;
  if (member.shape) return [member.shape];
  if (view.kind === "unsupported") return [unsupported(view.fault)];
  if (direction === "result" && isVague(view)) return [{ kind: "unknown" }];
  if (view.beyondBasic && context.options.types === "basic")
    return [unsupported(faults.needsFullTypes(view.beyondBasic))];
  switch (view.kind) {
    case "string":
    case "number": {
      const { kind, templates } = view;
      return [templates.length > 0 ? { kind, rules: {}, templates } : PRIMITIVES[kind]];
    }
    case "literal":
      return [{ kind: "literal", values: [view.value] }];
    case "any": {
      const isAllowed = member.inLibrary || direction === "output";
      return [isAllowed ? { kind: "unknown" } : unsupported(faults.anyType())];
    }
    case "any object":
      return anyObjectOrArray();
    case "not null":
      return [...anyObjectOrArray(), PRIMITIVES.string, PRIMITIVES.number, PRIMITIVES.boolean];
    case "list":
      if (view.collection) return [{ kind: view.collection, inner: reader.container(member) }];
      return [addNotes(reader.container(member), labelsOf(view.list))];
    case "object":
      if (view.toJson && position.role !== "json") return readToJson(reader, member, view.toJson);
      return readEmptyLiteral(reader, member) ?? [reader.container(member)];
    case "undefined":
    case "never":
      return [];
    default:
      return [{ kind: view.kind }];
  }
}

/** Enforces those of typia's constraint types that are tags of ours by another name. */
function withTypiaTag(reader: ValueReader, shape: Shape, brand: Type, flags: Flags): Shape {
  const { context, classify } = reader;
  const [tag] = context.valuesOf(brand, TYPIA_KEY);
  const [kind = "", value = ""] = ["kind", "value"].map((name) => {
    const [view] = tag ? context.valuesOf(tag, name).map(classify) : [];
    return view?.kind === "literal" ? String(view.value) : "";
  });
  const tags = fromTypia(kind, value);
  const doc = interpret({ prose: "", tags: tags ?? [] }, context.options);
  const found = [...doc.faults];
  const constrained = applyRules(shape, doc.rules, true, found);
  if (tags && found.length === 0) return constrained;
  const what = ["typia's constraint", kind, value].filter(Boolean).join(" ");
  const fault = faults.foreignTag(what, "a tag such as @pattern, or an explicit input");
  flags.push((whole) => flagged(whole, [fault]));
  return shape;
}

export function choicesOf(provenance: Provenance, member: Member, flags: Flags): MemberChoice[] {
  const { reader } = provenance;
  const { view, operands, aliases, rank, isDispensable } = member;
  const wasNarrowed =
    view.kind === "literal" &&
    (member.isComputed || operands.some(({ kind }) => kind !== "literal"));
  const placement = { wasNarrowed, isElsewhere: true, isProperty: false };
  return mapEach(shapesOf(provenance, member), (plain) => {
    let shape = plain;
    for (const brand of (reader.direction !== "result" && view.typiaTags) || [])
      shape = withTypiaTag(reader, shape, brand, member.inLibrary ? [] : flags);
    for (const alias of view.kind === "null" ? [] : aliases)
      shape = reader.comments.withRules(shape, alias, placement, flags);
    return { shape, rank, inLibrary: isDispensable, aliases };
  });
}

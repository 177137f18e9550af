// What one member of a union reads as, with the rules of the aliases that it came through.

import type { Type } from "../compiler/compiler.js";
import { interpret } from "../model/doc.js";
import { mapEach } from "../model/map-each.js";
import { addNotes } from "../model/notes.js";
import { faults, type Fault } from "../model/problems.js";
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
import { TYPIA_KEY } from "./classify.js";
import { labelsOf } from "./legends.js";
import { readEmptyLiteral } from "./inferred.js";
import type { Member, ValueReader } from "./position.js";
import { readToJson } from "./to-json.js";

/** Each puts a fault around the whole value, so that it is reported even if the member is left out. */
export type Flags = ((whole: Shape) => Shape)[];

export interface MemberChoice extends Choice {
  member?: Member;
}

const VAGUE = ["unknown", "any", "any object", "not null"];

function anyObjectOrArray(): Shape[] {
  return [
    { ...emptyObject(), rest: { kind: "unknown" } },
    { kind: "array", element: { kind: "unknown" } },
  ];
}

/** Where `toJSON` is optional, as under `Partial`, a value may be an instance or plain data. */
function objectShapesOf(reader: ValueReader, member: Member): Shape[] {
  const { propertyOf, SymbolFlags } = reader.context.compiler;
  const json = readToJson(reader, member);
  if (!json) return readEmptyLiteral(reader, member) ?? [reader.container(member)];
  const isOptional = (propertyOf(member.type, "toJSON")?.flags ?? 0) & SymbolFlags.Optional;
  return isOptional ? [json, reader.container(member)] : [json];
}

/** A member's shapes, apart from any comment. */
export function shapesOf(reader: ValueReader, member: Member): Shape[] {
  if (member.shape) return [member.shape];
  const { view } = member;
  const { direction } = reader;
  if (direction === "result" && VAGUE.includes(view.kind)) return [{ kind: "unknown" }];
  const isBasic = reader.context.options.types === "basic";
  if (view.beyondBasic && view.kind !== "unsupported" && isBasic)
    return [unsupported(faults.needsFullTypes(view.beyondBasic))];
  switch (view.kind) {
    case "string":
    case "number":
      return [
        view.templates.length > 0
          ? { kind: view.kind, rules: {}, templates: view.templates }
          : PRIMITIVES[view.kind],
      ];
    case "literal":
      return [{ kind: "literal", values: [view.value] }];
    case "null":
    case "date":
    case "bigint":
    case "url":
    case "bytes":
    case "unknown":
      return [{ kind: view.kind }];
    case "any":
      return [
        member.inLibrary || direction === "output"
          ? { kind: "unknown" }
          : unsupported(faults.anyType()),
      ];
    case "any object":
      return anyObjectOrArray();
    case "not null":
      return [...anyObjectOrArray(), PRIMITIVES.string, PRIMITIVES.number, PRIMITIVES.boolean];
    case "list":
      if (view.collection) return [{ kind: view.collection, inner: reader.container(member) }];
      return [addNotes(reader.container(member), labelsOf(view.list))];
    case "object":
      return objectShapesOf(reader, member);
    case "unsupported":
      return [unsupported(view.fault)];
    default:
      return [];
  }
}

/** Enforces those of typia's constraint types that are tags of ours by another name. */
function withTypiaTag(
  { context, classify }: ValueReader,
  shape: Shape,
  brand: Type,
  flags: Flags,
): Shape {
  const valueOf = (type: Type | undefined, name: string): Type | undefined => {
    const property = type && context.compiler.propertyOf(type, name);
    return (
      property &&
      context.membersOf(property.type()).find((each) => classify(each).kind !== "undefined")
    );
  };
  const [kind = "", value = ""] = ["kind", "value"].map((name) => {
    const type = valueOf(valueOf(brand, TYPIA_KEY), name);
    const view = type && classify(type);
    return view?.kind === "literal" ? String(view.value) : "";
  });
  const tags = fromTypia(kind, value);
  const doc = interpret({ prose: "", tags: tags ?? [] }, context.options);
  const found: Fault[] = [...doc.faults];
  const constrained = applyRules(shape, doc.rules, true, found);
  if (tags && found.length === 0) return constrained;
  const fault = faults.foreignTag(
    `typia's constraint ${`${kind} ${value}`.trim()}`.trim(),
    "a tag such as @pattern, or an explicit input",
  );
  flags.push((whole) => flagged(whole, [fault]));
  return shape;
}

export function choicesOf(reader: ValueReader, member: Member, flags: Flags): MemberChoice[] {
  const { view, operands, rank, isDispensable } = member;
  const wasNarrowed =
    view.kind === "literal" &&
    (member.isComputed || operands.some(({ kind }) => kind !== "literal"));
  return mapEach(shapesOf(reader, member), (plain) => {
    let shape = plain;
    for (const brand of (reader.direction !== "result" && view.typiaTags) || [])
      shape = withTypiaTag(reader, shape, brand, member.inLibrary ? [] : flags);
    for (const alias of view.kind === "null" ? [] : member.aliases)
      shape = reader.comments.withRules(
        shape,
        alias,
        { wasNarrowed, isElsewhere: true, isProperty: false },
        flags,
      );
    return { shape, rank, inLibrary: isDispensable, member };
  });
}

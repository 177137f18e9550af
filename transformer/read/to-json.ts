// An instance with a `toJSON` leaves as what that gives.

import type { Node, Signature, Type } from "../compiler/compiler.js";
import { emptyObject, orNull, type Shape } from "../model/shape.js";
import { isVague } from "./classify.js";
import { holdsHidden, MAX_TYPES, usersPropertiesOf } from "./hiding.js";
import { keysMergedInto } from "./merges.js";
import type { Member, ValueReader } from "./position.js";

const UNKNOWN: Shape = { kind: "unknown" };

/** `toJSON` knows nothing of the keys that its class hides, or that a helper such as `Omit` removed. */
function keysWithheld(
  { context, walker, merges }: ValueReader,
  type: Type,
  method: Node,
): string[] {
  const { propertiesOf, propertyOf, typeAt } = context.compiler;
  const isInClass = context.is(method.parent, "ClassDeclaration");
  const ofClass = isInClass ? propertiesOf(typeAt(method.parent)) : [];
  const removed = ofClass.filter(({ name }) => !propertyOf(type, name));
  const own = [...propertiesOf(type).filter(walker.isHidden), ...removed];
  const names = own.filter((each) => !each.hasSymbolKey).map(({ name }) => name);
  return [...names, ...keysMergedInto(context, merges, type)];
}

/** Whether it says nothing of the keys, as `any` and `Record<string, unknown>` do. */
function isUntyped({ context: { compiler }, classify }: ValueReader, type: Type): boolean {
  const view = classify(type);
  if (view.kind !== "object") return isVague(view);
  const values = compiler.indexSignaturesOf(type).map(({ value }) => classify(value).kind);
  const takesAnything = values.includes("any") || values.includes("unknown");
  return takesAnything && compiler.propertiesOf(type).length === 0;
}

/**
 * A `toJSON` with no useful type, as an ORM's model has, may give anything. This lets all of that
 * out, but for the keys that the instance's own type hides, at any depth.
 */
function veilOver(reader: ValueReader, instance: Type, withheld: readonly string[]): Shape {
  const { context, classify, walker } = reader;
  const veils = new Map<Type, Shape>();
  const hasHidden = (type: Type): boolean => holdsHidden(reader, type);

  function overValue(type: Type): Shape {
    const hiding = context.membersOf(type).filter(hasHidden);
    const veiled = hiding.map((each) => veils.get(each) ?? overContainer(each, []));
    // A part may have been left an instance, or be something else altogether.
    const instances = veiled.filter(({ kind }) => kind === "object");
    const members = [...veiled, ...instances.map((inner): Shape => ({ kind: "toJson", inner }))];
    return { kind: "union", members: [...members, UNKNOWN] };
  }

  function overContainer(type: Type, hidden: readonly string[]): Shape {
    if (veils.size > MAX_TYPES) return { kind: "never" };
    const view = classify(type);
    const object = { ...emptyObject(), rest: UNKNOWN, hidden: [...hidden] };
    const array = { kind: "array" as const, element: UNKNOWN };
    const veil = view.kind === "list" && view.collection !== "map" ? array : object;
    veils.set(type, veil);
    if (view.kind === "list") {
      array.element = overValue(view.list.elements.find(hasHidden) as Type);
      object.rest = array.element;
    }
    for (const property of usersPropertiesOf(reader, type)) {
      const { name } = property;
      if (hidden.includes(name)) continue;
      if (walker.isHidden(property)) object.hidden.push(name);
      else if (hasHidden(property.type()))
        object.fields.push({ name, isOptional: true, shape: overValue(property.type()) });
    }
    return veil;
  }
  return overContainer(instance, withheld);
}

function readGiven(
  reader: ValueReader,
  member: Member,
  declaration: Node | undefined,
  given: Type,
): Shape {
  const { context, walker, classify } = reader;
  const members = context.membersOf(given);
  const withheld = declaration ? keysWithheld(reader, member.type, declaration) : [];
  const needsVeil =
    members.some((each) => isUntyped(reader, each)) &&
    (withheld.length > 0 || holdsHidden(reader, member.type));
  if (needsVeil) return veilOver(reader, member.type, withheld);

  const json = reader.value({
    members,
    written: walker.at(declaration && context.compiler.typeNodeOf(declaration)),
    counterpart(program) {
      const own = member.counterpart(program);
      const view = own && program.classify(own);
      return program.membersOf(view?.kind === "object" ? view.toJson?.awaitedResult() : undefined);
    },
    role: "json",
    inLibrary: declaration ? context.isInPackage(declaration) : member.inLibrary,
    typeArguments: member.typeArguments,
    withheld,
  });
  return members.some((each) => classify(each).kind === "undefined") ? orNull(json) : json;
}

/** Where `toJSON` is optional, as under `Partial`, a value may be an instance or plain data. */
export function readToJson(reader: ValueReader, member: Member, toJson: Signature): Shape[] {
  const { propertyOf, SymbolFlags } = reader.context.compiler;
  const given = toJson.awaitedResult();
  if (!given) return [reader.container(member)];
  const json: Shape = {
    kind: "toJson",
    inner: readGiven(reader, member, toJson.declaration, given),
  };
  const isOptional = (propertyOf(member.type, "toJSON")?.flags ?? 0) & SymbolFlags.Optional;
  return isOptional ? [json, reader.container(member)] : [json];
}

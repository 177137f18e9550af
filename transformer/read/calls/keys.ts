// Which top-level keys a parameter's type has, before it is read.

import type { Property, Type } from "../../compiler/compiler.js";
import type { Context } from "../context.js";
import type { TypeReader } from "../reader.js";

/** Less `undefined` and `null`. */
export function solid({ compiler }: Context, members: readonly Type[]): Type[] {
  const { Undefined, Void, Null } = compiler.TypeFlags;
  return members.filter(({ flags }) => !(flags & (Undefined | Void | Null)));
}

function objectsIn({ compiler: { TypeFlags } }: Context, members: readonly Type[]): Type[] {
  return members.filter(({ flags }) => flags & (TypeFlags.Object | TypeFlags.Intersection));
}

export function propertiesIn(context: Context, members: readonly Type[]): Property[] {
  return objectsIn(context, members).flatMap(context.compiler.propertiesOf);
}

/** Whether it declares the key, or an index signature may let it through. */
export function takesKey(context: Context, members: readonly Type[], key: string): boolean {
  const { TypeFlags, indexSignaturesOf } = context.compiler;
  return (
    propertiesIn(context, members).some(({ name }) => name === key) ||
    members.some(({ flags }) => flags & TypeFlags.NonPrimitive) ||
    objectsIn(context, members).some((member) => indexSignaturesOf(member).length > 0)
  );
}

/** Whether an object, or each in a list, declares the key and does not hide it. */
export function offersKey(reader: TypeReader, members: readonly Type[], key: string): boolean {
  const { context, classify, walker, comments } = reader;
  const values = members.flatMap((type) => context.compiler.listOf(type)?.elements ?? type);
  const objects = values
    .flatMap((type) => context.membersOf(type))
    .filter((type) => classify(type).kind === "object");
  const declared = propertiesIn(context, objects).filter(({ name }) => name === key);
  return declared.some((property) => !walker.commentsOf(property).some(comments.hides));
}

/** By name, since the standard library, Node's types and each web runtime declare their own. */
export function isSignal(context: Context, members: readonly Type[]): boolean {
  const { TypeFlags, symbolOf, propertyOf } = context.compiler;
  const isNamed = (type: Type): boolean => symbolOf(type)?.name === "AbortSignal";
  const isOne = (type: Type): unknown =>
    type.flags & TypeFlags.Object && isNamed(type) && propertyOf(type, "aborted");
  return members.some(isOne) && solid(context, members).every(isOne);
}

/** The keys that are an `AbortSignal` in each member of a union that has them. */
export function signalKeysOf(context: Context, properties: readonly Property[]): string[] {
  const valuesOf = (property: Property): readonly Type[] => context.membersOf(property.type());
  const namesakes = (key: string): Property[] => properties.filter(({ name }) => name === key);
  const some = properties.filter((each) => isSignal(context, valuesOf(each)));
  const keys = [...new Set(some.map(({ name }) => name))].sort();
  return keys.filter((key) => isSignal(context, namesakes(key).flatMap(valuesOf)));
}

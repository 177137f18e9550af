// Which top-level keys a parameter's type has, before it is read.

import type { Type } from "../../compiler/compiler.js";
import type { Context } from "../context.js";

/** A type's members, less `undefined` and `null`. */
export function solidMembersOf(context: Context, type: Type): Type[] {
  const { Undefined, Void, Null } = context.compiler.TypeFlags;
  return context.membersOf(type).filter(({ flags }) => !(flags & (Undefined | Void | Null)));
}

function objectsIn(context: Context, members: readonly Type[]): Type[] {
  const { Object, Intersection } = context.compiler.TypeFlags;
  return members.filter(({ flags }) => flags & (Object | Intersection));
}

export function declaresKey(context: Context, members: readonly Type[], key: string): boolean {
  return objectsIn(context, members).some((member) => context.compiler.propertyOf(member, key));
}

export function requiresKey(context: Context, members: readonly Type[], key: string): boolean {
  const { compiler } = context;
  return objectsIn(context, members).some((member) => {
    const property = compiler.propertyOf(member, key);
    return property && !(property.flags & compiler.SymbolFlags.Optional);
  });
}

/** Whether it declares the key, or an index signature may let it through. */
export function takesKey(context: Context, members: readonly Type[], key: string): boolean {
  const { compiler } = context;
  return (
    declaresKey(context, members, key) ||
    members.some(({ flags }) => flags & compiler.TypeFlags.NonPrimitive) ||
    objectsIn(context, members).some((member) => compiler.indexSignaturesOf(member).length > 0)
  );
}

/** By name, since the standard library, Node's types and each web runtime declare their own. */
export function isSignal(context: Context, type: Type): boolean {
  const { compiler } = context;
  const isOne = (member: Type): boolean =>
    Boolean(member.flags & compiler.TypeFlags.Object) &&
    compiler.symbolOf(member)?.name === "AbortSignal" &&
    compiler.propertyOf(member, "aborted") !== undefined;
  const members = solidMembersOf(context, type);
  return members.length > 0 && members.every(isOne);
}

/** The keys that are an `AbortSignal` in each member that declares them. */
export function signalKeysOf(context: Context, members: readonly Type[]): string[] {
  const signals = new Set<string>();
  const others = new Set<string>();
  for (const member of objectsIn(context, members)) {
    for (const property of context.compiler.propertiesOf(member)) {
      const own = property.type();
      if (isSignal(context, own)) signals.add(property.name);
      else if (solidMembersOf(context, own).length > 0) others.add(property.name);
    }
  }
  return [...signals].filter((key) => !others.has(key)).sort();
}

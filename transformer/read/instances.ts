// What instances are on the wire: the built-ins that have one natural JSON form, and the others.

import type { Declared, Node, Property, Signature, Type } from "../compiler/compiler.js";
import { nameOf, type Context } from "./context.js";

export type Conversion =
  | { kind: "date" | "url" | "bytes" }
  | { kind: "list"; collection: "set" | "map"; list: { elements: Type[] } };

/** The types that a handler may ask for. A result may also be of a class that extends one. */
export const CONVERTIBLE = /^(?:Date|URL|Uint8Array|Buffer|(?:Readonly)?(?:Set|Map))$/;

/** Any of these marks a stream or a body, whose content is in none of its properties. */
const STREAM_METHODS = ["pipe", "getReader", "getWriter", "arrayBuffer"];

export function conversionOf(context: Context, type: Type): Conversion | undefined {
  const { compiler } = context;
  /** The interface, not of the user's, from which the type has this member. */
  function sourceOf(name: string): string {
    const [declaration] = compiler.propertyOf(type, name)?.declarations ?? [];
    const isBuiltIn = declaration && context.ownerOf(declaration) !== "user";
    return (isBuiltIn && nameOf(declaration.parent)) || "";
  }

  if (sourceOf("toISOString") === "Date") return { kind: "date" };
  if (sourceOf("searchParams") === "URL") return { kind: "url" };
  if (sourceOf("BYTES_PER_ELEMENT") === "Uint8Array") return { kind: "bytes" };

  const [, collection] = /^(?:Readonly)?(Set|Map)$/.exec(sourceOf("forEach")) ?? [];
  const forEach = collection && compiler.propertyOf(type, "forEach");
  // The callback's parameters are the type arguments, whatever extends or wraps the collection.
  const callback = forEach && compiler.callSignaturesOf(forEach.type())[0]?.firstParameter;
  const [value, key] =
    (callback && compiler.callSignaturesOf(callback.type)[0]?.parameters()) || [];
  if (!value || !key) return undefined;
  return collection === "Set"
    ? { kind: "list", collection: "set", list: { elements: [value.type] } }
    : { kind: "list", collection: "map", list: { elements: [key.type, value.type] } };
}

export function isPublic(context: Context, { name, modifiers }: Node): boolean {
  const isLimited = modifiers?.some((each) =>
    context.is(each, "PrivateKeyword", "ProtectedKeyword"),
  );
  return !isLimited && !context.is(name, "PrivateIdentifier");
}

export function isClassMember(context: Context, member: Node): boolean {
  return context.is(member.parent, "ClassDeclaration", "ClassExpression", "Constructor");
}

/** Whether a plain object can stand in for an instance. */
export function isDataClass(context: Context, type: Type, symbol: Declared): boolean {
  const { SymbolFlags, propertiesOf } = context.compiler;
  const isDecorated = ({ modifiers = [] }: Node): boolean =>
    modifiers.some((each) => context.is(each, "Decorator"));
  const isPlain = (member: Node): boolean =>
    isPublic(context, member) &&
    !context.isStandard(member) &&
    !isDecorated(member) &&
    !isDecorated(member.parent);
  const isData = ({ flags, declarations }: Property): boolean =>
    !(flags & (SymbolFlags.Method | SymbolFlags.Accessor)) && declarations.every(isPlain);
  const properties = propertiesOf(type);
  return (
    properties.length > 0 && properties.every(isData) && !symbol.declarations.some(isDecorated)
  );
}

/** Whether a result sends this property. It goes by declarations, which a mapped type keeps. */
export function isPublicData(context: Context, property: Property): boolean {
  const { name, declarations, hasSymbolKey } = property;
  const isData = (member: Node): boolean =>
    isPublic(context, member) &&
    !context.is(member, "MethodDeclaration", "MethodSignature") &&
    !(context.is(member, "PropertyDeclaration") && context.compiler.isCallable(property.type())) &&
    !(name === "stack" && context.isStandard(member));
  const isWriteOnly = declarations.length === 1 && context.is(declarations[0], "SetAccessor");
  return !hasSymbolKey && !isWriteOnly && declarations.every(isData);
}

/** It goes by the declaration too, since a mapped type may have made the method optional or mangled it. */
export function toJsonOf(context: Context, type: Type): Signature | undefined {
  const { propertyOf, callSignaturesOf, typeAt } = context.compiler;
  const property = propertyOf(type, "toJSON");
  if (!property) return undefined;
  const name = property.declarations[0]?.name;
  const signaturesOf = (of: Type): Signature[] =>
    context.membersOf(of).flatMap((each) => callSignaturesOf(each));
  const own = signaturesOf(property.type());
  const signatures = own.length === 0 && name ? signaturesOf(typeAt(name)) : own;
  return signatures.find(({ firstParameter }) => !firstParameter) ?? signatures[0];
}

/** What to call an instance without `toJSON`, if a result could never send it. */
export function whyUnsendable(context: Context, type: Type, name: string): string | undefined {
  const { compiler } = context;
  function has(method: string): boolean {
    const property = compiler.propertyOf(type, method);
    if (!property || property.flags & compiler.SymbolFlags.Optional) return false;
    return compiler.callSignaturesOf(property.type()).length > 0;
  }
  const properties = compiler.propertiesOf(type);
  if (STREAM_METHODS.some(has)) return "a stream";
  if (has("next") && properties.some(({ hasSymbolKey }) => hasSymbolKey)) return "an iterator";
  const hasData =
    properties.length === 0 ||
    properties.some((each) => isPublicData(context, each)) ||
    compiler.indexSignaturesOf(type).length > 0;
  return hasData ? undefined : `an instance of ${name} with nothing public`;
}

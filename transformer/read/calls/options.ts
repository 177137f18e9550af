// Finds the options of a `tool` or `toolsOf` call, through spreads and variables.

import type { Node, Type } from "../../compiler/compiler.js";
import { nameOf, type Context } from "../context.js";
import { brandOf, recognize, type Call } from "./calls.js";
import { expressionOf, resolve, unwrap } from "./expressions.js";

export interface Option {
  /** The members of its type, less `undefined`. */
  types: readonly Type[];
  /** False if it may be absent or undefined. */
  isCertain: boolean;
  /** Its expression, where just one can be its value. */
  node?: Node;
  declarations: readonly Node[];
}

/** Each way gives undefined for an option that is not there. */
export interface CallOptions {
  /** As its declared type has it, which is what counts for a handler and for a schema. */
  declared(name: string): Option | undefined;
  /** As it is written, also in a constant whose type has forgotten that, or in a variant's base. */
  written(name: string): Option | undefined;
}

/** `all` are the members of its type, with `undefined` if it has that. */
function present(context: Context, all: readonly Type[], rest: Omit<Option, "types">) {
  const { Undefined, Never } = context.compiler.TypeFlags;
  const types = all.filter(({ flags }) => !(flags & (Undefined | Never)));
  const isCertain = rest.isCertain && types.length === all.length;
  return types.length > 0 ? { ...rest, types, isCertain } : undefined;
}

function byExpression(context: Context, value: Node, entry: Node): Option | undefined {
  const all = context.membersOf(context.compiler.typeAt(value));
  const node = unwrap(context, value);
  return present(context, all, { isCertain: true, node, declarations: [entry] });
}

function byType(context: Context, options: Node, name: string): Option | undefined {
  const { compiler } = context;
  const type = compiler.typeAt(options);
  if (type.flags & compiler.TypeFlags.Any)
    return { types: [type], isCertain: false, declarations: [] };
  const members = context.membersOf(type);
  const properties = members.flatMap((member) => compiler.propertyOf(member, name) ?? []);
  const all = new Set(properties.flatMap((property) => context.membersOf(property.type())));
  const declarations = properties.flatMap((property) => property.declarations);
  const isCertain = properties.length === members.length;
  return present(context, [...all], { isCertain, declarations });
}

/** `later` comes from a spread that stands after `earlier`. */
function either(earlier: Option | undefined, later: Option | undefined): Option | undefined {
  if (!earlier || !later || later.isCertain) return later ?? earlier;
  const types = [...new Set([...earlier.types, ...later.types])];
  const declarations = [...later.declarations, ...earlier.declarations];
  return { types, isCertain: earlier.isCertain, declarations };
}

/** Goes entry by entry, since the checker would work out a literal's type against all of `tool`. */
function byEntry(
  context: Context,
  literal: Node,
  name: string,
  inSpread: (expression: Node) => Option | undefined,
): Option | undefined {
  let found: Option | undefined;
  for (const entry of literal.properties ?? []) {
    if (context.is(entry, "SpreadAssignment"))
      found = either(found, inSpread(entry.expression as Node));
    else if (context.is(entry, "GetAccessor") || context.is(entry.name, "ComputedPropertyName"))
      found = byType(context, literal, name);
    else if (nameOf(entry) === name)
      found = byExpression(context, expressionOf(context, entry), entry);
  }
  return found;
}

export function optionsAt(context: Context, options: Node): CallOptions {
  const { compiler } = context;
  function declared(name: string, node = options): Option | undefined {
    if (!context.is(node, "ObjectLiteralExpression")) return byType(context, node, name);
    return byEntry(context, node, name, (spread) => declared(name, spread));
  }
  function written(name: string, node = options, visited: Node[] = []): Option | undefined {
    const value = resolve(context, node);
    if (visited.includes(value)) return undefined;
    const within = (inner: Node): Option | undefined => written(name, inner, [...visited, value]);
    if (context.is(value, "ObjectLiteralExpression")) return byEntry(context, value, name, within);
    const base = context.is(value, "CallExpression") && recognize(compiler, value);
    if (base && base.kind === "tool") return within(base.given[0] as Node);
    // The runtime carries a definition's options into its variants.
    const isDefinition = brandOf(compiler, compiler.typeAt(node)) === "definition";
    return isDefinition ? undefined : byType(context, node, name);
  }
  return { declared, written };
}

/** A function is short for `tool`'s `execute`, and a list for `toolsOf`'s `only`. */
export function optionsOf(context: Context, { kind, given }: Call): CallOptions {
  const { typeAt, isCallable, listOf } = context.compiler;
  const argument = given[kind === "tool" ? 0 : 1];
  if (!argument || (kind === "tool" && context.is(argument, "SpreadElement")))
    return { declared: () => undefined, written: () => undefined };
  const isShort =
    !context.is(argument, "ObjectLiteralExpression") &&
    context.membersOf(typeAt(argument)).some(kind === "tool" ? isCallable : listOf);
  if (!isShort) return optionsAt(context, argument);
  const shortFor = kind === "tool" ? "execute" : "only";
  const find = (name: string): Option | undefined =>
    name === shortFor ? byExpression(context, argument, argument) : undefined;
  return { declared: find, written: find };
}

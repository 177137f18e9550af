// Finds one option of a `tool` or `toolsOf` call, through spreads and variables.

import type ts from "typescript";
import type { Node, Type } from "../../compiler/compiler.js";
import type { Literal } from "../../model/shape.js";
import { nameNodeOf, nameOf, type Context } from "../context.js";
import { brandOf, recognize } from "./calls.js";
import { expressionOf, resolve, unwrap } from "./expressions.js";

export interface Option {
  /** The members of its type, less `undefined`. */
  types: readonly Type[];
  /** False if it may be absent or undefined. */
  isCertain: boolean;
  /** Its expression, where just one can be its value. */
  node?: Node | undefined;
  declarations: readonly Node[];
}

function optionWith(
  context: Context,
  all: readonly Type[],
  declarations: readonly Node[],
): Option | undefined {
  const { Undefined, Never } = context.compiler.TypeFlags;
  const types = all.filter(({ flags }) => !(flags & (Undefined | Never)));
  if (types.length === 0) return undefined;
  return { types, isCertain: types.length === all.length, declarations };
}

/** An expression as an option's value. */
export function optionAt(context: Context, node: Node, entry = node): Option | undefined {
  const option = optionWith(context, context.membersOf(context.compiler.typeAt(node)), [entry]);
  return option && { ...option, node: unwrap(context.compiler, node) };
}

function byType(context: Context, options: Node, name: string): Option | undefined {
  const { compiler } = context;
  const type = compiler.typeAt(options);
  if (type.flags & compiler.TypeFlags.Any)
    return { types: [type], isCertain: false, declarations: [] };
  const members = context.membersOf(type);
  const properties = members.flatMap((member) => compiler.propertyOf(member, name) ?? []);
  const option = optionWith(
    context,
    [...new Set(properties.flatMap((property) => context.membersOf(property.type())))],
    properties.flatMap(({ declarations }) => declarations),
  );
  return (
    option && { ...option, isCertain: option.isCertain && properties.length === members.length }
  );
}

/** `later` stands after `earlier` in a literal, and may be absent. */
function either(earlier: Option | undefined, later: Option | undefined): Option | undefined {
  if (!earlier || !later) return earlier ?? later;
  return {
    types: [...new Set([...earlier.types, ...later.types])],
    isCertain: earlier.isCertain,
    declarations: [...later.declarations, ...earlier.declarations],
  };
}

/** It goes entry by entry, since the checker would work out a literal's type against all of `tool`'s signature. */
function inLiteral(
  context: Context,
  literal: Node,
  name: string,
  inSpread: (expression: Node) => Option | undefined,
): Option | undefined {
  const { compiler } = context;
  const { SpreadAssignment, ComputedPropertyName, GetAccessor } = compiler.SyntaxKind;
  let later: Option | undefined;
  for (const entry of [...(literal as ts.ObjectLiteralExpression).properties].reverse()) {
    if (entry.kind === SpreadAssignment) {
      later = either(inSpread((entry as ts.SpreadAssignment).expression), later);
      if (later?.isCertain) return later;
    } else if (entry.kind === GetAccessor || nameNodeOf(entry)?.kind === ComputedPropertyName) {
      return byType(context, literal, name);
    } else if (nameOf(entry) === name) {
      return either(optionAt(context, expressionOf(compiler, entry), entry), later);
    }
  }
  return later;
}

/** An option as its declared type has it, which is what counts for a handler and for a schema. */
export function declaredOption(context: Context, options: Node, name: string): Option | undefined {
  if (options.kind !== context.compiler.SyntaxKind.ObjectLiteralExpression)
    return byType(context, options, name);
  return inLiteral(context, options, name, (spread) => declaredOption(context, spread, name));
}

/** An option as it is written, also in a constant whose type has forgotten that, or in the tool that this is a variant of. */
export function writtenOption(
  context: Context,
  options: Node,
  name: string,
  visited: readonly Node[] = [],
): Option | undefined {
  const { compiler } = context;
  const { ObjectLiteralExpression, CallExpression } = compiler.SyntaxKind;
  const value = resolve(context, options);
  if (visited.includes(value)) return undefined;
  const within = (inner: Node): Option | undefined =>
    writtenOption(context, inner, name, [...visited, value]);

  if (value.kind === ObjectLiteralExpression) return inLiteral(context, value, name, within);
  const call = value.kind === CallExpression && recognize(compiler, value as ts.CallExpression);
  if (call && call.kind === "tool") return within(call.node.arguments[0] as Node);
  // The runtime carries a definition's options into its variants.
  if (brandOf(compiler, compiler.typeAt(options)) === "definition") return undefined;
  return byType(context, options, name);
}

/** An option's value, if it is a string or a boolean that is known at build time. */
export function literalOf({ compiler }: Context, option: Option | undefined): Literal | undefined {
  const { StringLiteral, BooleanLiteral } = compiler.TypeFlags;
  const [type, ...others] = option?.isCertain ? option.types : [];
  const isKnown = type && others.length === 0 && type.flags & (StringLiteral | BooleanLiteral);
  return isKnown ? compiler.valueOf(type) : undefined;
}

export function textOf(context: Context, option: Option | undefined): string | undefined {
  const value = literalOf(context, option);
  return typeof value === "string" ? value : undefined;
}

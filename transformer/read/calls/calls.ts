// Finds `tool`, `toolsOf` and `schemaOf` calls by the callee's type, whatever it is named.

import type ts from "typescript";
import { BRAND, membersOf, type Compiler, type Node, type Type } from "../../compiler/compiler.js";
import { forEachDescendant } from "../../compiler/syntax.js";
import { nameOf, type Context } from "../context.js";
import { holderOf } from "./expressions.js";

export interface Call {
  kind: "tool" | "toolsOf" | "schemaOf";
  node: Node;
  /** Its arguments. */
  given: readonly Node[];
}

/** Calls that could be ours, judged without the checker. */
export function candidateCalls({ SyntaxKind: kinds }: Compiler, file: Node): ts.CallExpression[] {
  const literals = [kinds.StringLiteral, kinds.NumericLiteral, kinds.TemplateExpression];
  const neverFirst = [...literals, kinds.ArrayLiteralExpression];
  const neverSecond = [...literals, kinds.ArrowFunction, kinds.FunctionExpression];
  const keywords = [kinds.ImportKeyword, kinds.SuperKeyword];
  function mayBeOurs({ expression, typeArguments, arguments: given = [] }: Node): boolean {
    const [first, second, third] = given;
    if (third || keywords.includes((expression as Node).kind)) return false;
    if (!first) return typeArguments !== undefined;
    return !neverFirst.includes(first.kind) && !(second && neverSecond.includes(second.kind));
  }

  const calls: ts.CallExpression[] = [];
  forEachDescendant(file, (node) => {
    if (node.kind === kinds.CallExpression && mayBeOurs(node))
      calls.push(node as ts.CallExpression);
    return node.kind !== kinds.InterfaceDeclaration && node.kind !== kinds.TypeAliasDeclaration;
  });
  return calls.sort((a, b) => a.end - b.end);
}

/** What the runtime's declarations say that a type is. */
export function brandOf(compiler: Compiler, type: Type): string | undefined {
  const { Object, Intersection, StringLiteral } = compiler.TypeFlags;
  const property = type.flags & (Object | Intersection) && compiler.propertyOf(type, BRAND);
  if (!property) return undefined;
  const brand = membersOf(compiler, property.type()).find(({ flags }) => flags & StringLiteral);
  return brand && String(compiler.valueOf(brand));
}

export function recognize(compiler: Compiler, node: Node): Call | undefined {
  const { Undefined, Null } = compiler.TypeFlags;
  const { expression, arguments: given = [] } = node;
  const callees = membersOf(compiler, compiler.typeAt(expression as Node));
  const [callee, ...others] = callees.filter(({ flags }) => !(flags & (Undefined | Null)));
  const kind = callee && others.length === 0 && brandOf(compiler, callee);
  const isOurs =
    (kind === "schemaOf" && given.length === 0) ||
    (kind === "tool" && given.length === 1) ||
    (kind === "toolsOf" && given.length > 0);
  return isOurs ? { kind, node, given } : undefined;
}

/** What messages call it: the name that holds the call, or else its handler's own. */
export function nameOfCall(context: Context, { node }: Call, handler?: Node): string {
  const holder = holderOf(context, node);
  const own = context.is(handler, "Identifier") ? handler.text : handler && nameOf(handler);
  const fallback = holder ? "default" : "(unnamed)";
  return (holder && nameOf(holder)) ?? (own && own !== "execute" ? own : fallback);
}

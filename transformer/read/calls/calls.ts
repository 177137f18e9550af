// Finds `tool`, `toolsOf` and `schemaOf` calls by the callee's type, whatever it is named.

import type ts from "typescript";
import { BRAND, membersOf, type Compiler, type Node, type Type } from "../../compiler/compiler.js";
import { forEachDescendant } from "../../compiler/syntax.js";
import { nameOf } from "../context.js";
import { holderOf } from "./expressions.js";

export interface Call {
  kind: "tool" | "toolsOf" | "schemaOf";
  node: ts.CallExpression;
}

/** Calls that could be ours, judged without the checker. */
export function candidateCalls({ SyntaxKind: kinds }: Compiler, file: Node): ts.CallExpression[] {
  const literals = [kinds.StringLiteral, kinds.NumericLiteral, kinds.TemplateExpression];
  const neverFirst = [...literals, kinds.ArrayLiteralExpression];
  const neverSecond = [...literals, kinds.ArrowFunction, kinds.FunctionExpression];
  function mayBeOurs({ expression, typeArguments, arguments: given }: ts.CallExpression): boolean {
    const [first, second, third] = given;
    if (third || [kinds.ImportKeyword, kinds.SuperKeyword].includes(expression.kind)) return false;
    if (!first) return typeArguments !== undefined;
    return !neverFirst.includes(first.kind) && !(second && neverSecond.includes(second.kind));
  }

  const calls: ts.CallExpression[] = [];
  forEachDescendant(file, (node) => {
    const call = node as ts.CallExpression;
    if (node.kind === kinds.CallExpression && mayBeOurs(call)) calls.push(call);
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

export function recognize(compiler: Compiler, node: ts.CallExpression): Call | undefined {
  const { Undefined, Null } = compiler.TypeFlags;
  const [callee, ...others] = membersOf(compiler, compiler.typeAt(node.expression)).filter(
    ({ flags }) => !(flags & (Undefined | Null)),
  );
  const kind = callee && others.length === 0 && brandOf(compiler, callee);
  const count = node.arguments.length;
  const isOurs =
    (kind === "schemaOf" && count === 0) ||
    (kind === "tool" && count === 1) ||
    (kind === "toolsOf" && count > 0);
  return isOurs ? { kind, node } : undefined;
}

/** What messages call it: the name that holds the call, or else its handler's own. */
export function nameOfCall(compiler: Compiler, { node }: Call, handler?: Node): string {
  const holder = holderOf(compiler, node);
  const isName = handler?.kind === compiler.SyntaxKind.Identifier;
  const own = isName ? (handler as ts.Identifier).text : handler && nameOf(handler);
  const fallback = holder ? "default" : "(unnamed)";
  return (holder && nameOf(holder)) ?? (own && own !== "execute" ? own : fallback);
}

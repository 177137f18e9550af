// Finds `tool`, `toolsOf` and `schemaOf` calls by the callee's type, whatever it is named.

import type ts from "typescript";
import {
  BRAND,
  membersOf,
  type Compiler,
  type Node,
  type SourceFile,
  type Type,
} from "../../compiler/compiler.js";
import { nameOf } from "../context.js";
import { holderOf } from "./expressions.js";

export interface Call {
  kind: "tool" | "toolsOf" | "schemaOf";
  node: ts.CallExpression;
}

/** The options of `toolsOf`. */
const OPTION_NAMES = [
  "only",
  "prefix",
  "omit",
  "fill",
  "schemas",
  "confirm",
  "scopes",
  "timeoutMs",
];

function isLiteral({ SyntaxKind }: Compiler, { kind }: Node): boolean {
  const { StringLiteral, NumericLiteral, TemplateExpression } = SyntaxKind;
  return kind === StringLiteral || kind === NumericLiteral || kind === TemplateExpression;
}

/** Whether it could be the second argument of `toolsOf`. The one that is added to `tool` could not. */
function mayBeOptions(compiler: Compiler, node: Node): boolean {
  const { ObjectLiteralExpression, ArrowFunction, FunctionExpression } = compiler.SyntaxKind;
  if (node.kind !== ObjectLiteralExpression)
    return !isLiteral(compiler, node) && ![ArrowFunction, FunctionExpression].includes(node.kind);
  const names = (node as ts.ObjectLiteralExpression).properties.map(nameOf);
  return names.length === 0 || names.some((name) => !name || OPTION_NAMES.includes(name));
}

function mayBeOurs(compiler: Compiler, call: ts.CallExpression): boolean {
  const { ImportKeyword, SuperKeyword, ArrayLiteralExpression } = compiler.SyntaxKind;
  const [first, second, third] = call.arguments;
  if (third || [ImportKeyword, SuperKeyword].includes(call.expression.kind)) return false;
  if (!first) return call.typeArguments !== undefined;
  if (isLiteral(compiler, first) || first.kind === ArrayLiteralExpression) return false;
  return !second || mayBeOptions(compiler, second);
}

/** Calls that could be ours, judged without the checker. */
export function candidateCalls(compiler: Compiler, file: SourceFile): ts.CallExpression[] {
  const { InterfaceDeclaration, TypeAliasDeclaration, CallExpression } = compiler.SyntaxKind;
  const calls: ts.CallExpression[] = [];
  // A loop, since generated code can nest deeper than the stack.
  const pending: Node[] = [file];
  function enqueue(child: Node): void {
    pending.push(child);
  }
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.kind === InterfaceDeclaration || node.kind === TypeAliasDeclaration) continue;
    node.forEachChild(enqueue);
    if (node.kind === CallExpression && mayBeOurs(compiler, node as ts.CallExpression))
      calls.push(node as ts.CallExpression);
  }
  return calls.sort((a, b) => a.end - b.end);
}

/** What the runtime's declarations say that a type is. */
export function brandOf(compiler: Compiler, type: Type): string | undefined {
  const { TypeFlags } = compiler;
  const isObject = type.flags & (TypeFlags.Object | TypeFlags.Intersection);
  const own = isObject ? compiler.propertyOf(type, BRAND)?.type() : undefined;
  const brand =
    own && membersOf(compiler, own).find(({ flags }) => flags & TypeFlags.StringLiteral);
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

export function nameOfCall(compiler: Compiler, { node }: Call, handler: Node | undefined): string {
  const holder = holderOf(compiler, node);
  const own =
    handler &&
    (handler.kind === compiler.SyntaxKind.Identifier
      ? (handler as ts.Identifier).text
      : nameOf(handler));
  return (
    (holder && nameOf(holder)) ??
    (own === "execute" ? undefined : own) ??
    (holder ? "default" : "(unnamed)")
  );
}

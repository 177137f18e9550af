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

export interface Call {
  kind: "tool" | "toolsOf" | "schemaOf";
  node: ts.CallExpression;
}

/** Calls that could be ours, judged without the checker. One that has our argument already is not. */
export function candidateCalls({ SyntaxKind }: Compiler, file: SourceFile): ts.CallExpression[] {
  const literals = [
    SyntaxKind.StringLiteral,
    SyntaxKind.NumericLiteral,
    SyntaxKind.TemplateExpression,
    SyntaxKind.ArrayLiteralExpression,
  ];
  const notNames = [
    ...literals.slice(0, -1),
    SyntaxKind.ObjectLiteralExpression,
    SyntaxKind.ArrowFunction,
    SyntaxKind.FunctionExpression,
  ];
  const calls: ts.CallExpression[] = [];
  // A loop, since generated code can nest deeper than the stack.
  const pending: Node[] = [file];
  const enqueue = (child: Node): void => void pending.push(child);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (
      node.kind === SyntaxKind.InterfaceDeclaration ||
      node.kind === SyntaxKind.TypeAliasDeclaration
    )
      continue;
    node.forEachChild(enqueue);
    if (node.kind !== SyntaxKind.CallExpression) continue;
    const { arguments: given, typeArguments, expression } = node as ts.CallExpression;
    const isKeyword =
      expression.kind === SyntaxKind.ImportKeyword || expression.kind === SyntaxKind.SuperKeyword;
    const fits = given[0]
      ? given.length <= 2 &&
        !literals.includes(given[0].kind) &&
        !(given[1] && notNames.includes(given[1].kind))
      : typeArguments !== undefined;
    if (fits && !isKeyword) calls.push(node as ts.CallExpression);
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

/** Parentheses, `as`, `satisfies` and `!`, none of which changes a value. */
function isTransparent({ SyntaxKind }: Compiler, { kind }: Node): boolean {
  const { ParenthesizedExpression, AsExpression, SatisfiesExpression, NonNullExpression } =
    SyntaxKind;
  return [ParenthesizedExpression, AsExpression, SatisfiesExpression, NonNullExpression].includes(
    kind,
  );
}

export function unwrap(compiler: Compiler, node: Node): Node {
  return isTransparent(compiler, node)
    ? unwrap(compiler, (node as ts.AsExpression).expression)
    : node;
}

/** The variable, property or export that an expression is the value of. */
export function holderOf(compiler: Compiler, node: Node): Node | undefined {
  const { parent } = node;
  if (isTransparent(compiler, parent)) return holderOf(compiler, parent);
  const { VariableDeclaration, PropertyAssignment, PropertyDeclaration, ExportAssignment } =
    compiler.SyntaxKind;
  return [VariableDeclaration, PropertyAssignment, PropertyDeclaration, ExportAssignment].includes(
    parent.kind,
  )
    ? parent
    : undefined;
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

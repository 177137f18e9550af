// Finds `tool` and `schemaOf` calls by the callee's type, whatever it is named.

import type ts from "typescript";
import { BRAND, type Compiler, type Node, type SourceFile } from "../compiler/compiler.js";
import { nameOf } from "./context.js";

export interface Call {
  kind: "tool" | "schemaOf";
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
      ? given.length === 1 && !literals.includes(given[0].kind)
      : typeArguments !== undefined;
    if (fits && !isKeyword) calls.push(node as ts.CallExpression);
  }
  return calls.sort((a, b) => a.end - b.end);
}

export function recognize(compiler: Compiler, node: ts.CallExpression): Call | undefined {
  const { TypeFlags } = compiler;
  const callee = compiler.typeAt(node.expression);
  const members = callee.flags & TypeFlags.Union ? compiler.partsOf(callee) : [callee];
  const [only, ...others] = members.filter(
    (member) => !(member.flags & (TypeFlags.Undefined | TypeFlags.Null)),
  );
  const isObject =
    only && others.length === 0 && only.flags & (TypeFlags.Object | TypeFlags.Intersection);
  const brand = isObject ? compiler.propertyOf(only, BRAND)?.type() : undefined;
  const kind = brand && brand.flags & TypeFlags.StringLiteral && compiler.valueOf(brand);
  return kind === (node.arguments.length > 0 ? "tool" : "schemaOf") ? { kind, node } : undefined;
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

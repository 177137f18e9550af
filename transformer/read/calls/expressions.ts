// What the syntax alone shows of an expression's value.

import type ts from "typescript";
import type { Compiler, Node } from "../../compiler/compiler.js";
import { isInJavaScript, valueNodeOf } from "../../compiler/syntax.js";
import { nameNodeOf, type Context } from "../context.js";

/** `NodeFlags.Const`, which is the same on every compiler. */
const CONST = 2;

/** Parentheses, `as`, `satisfies` and `!`, none of which changes a value. */
function isTransparent({ SyntaxKind: kinds }: Compiler, { kind }: Node): boolean {
  const isAssertion = kind === kinds.AsExpression || kind === kinds.NonNullExpression;
  return (
    isAssertion || kind === kinds.SatisfiesExpression || kind === kinds.ParenthesizedExpression
  );
}

export function unwrap(compiler: Compiler, node: Node): Node {
  if (!isTransparent(compiler, node)) return node;
  return unwrap(compiler, (node as ts.AsExpression).expression);
}

/** Whether it gives a name to an expression: a variable, a property or a default export. */
export function isHolder({ SyntaxKind: kinds }: Compiler, { kind }: Node): boolean {
  const isProperty = kind === kinds.PropertyAssignment || kind === kinds.PropertyDeclaration;
  return isProperty || kind === kinds.VariableDeclaration || kind === kinds.ExportAssignment;
}

export function holderOf(compiler: Compiler, { parent }: Node): Node | undefined {
  if (isTransparent(compiler, parent)) return holderOf(compiler, parent);
  return isHolder(compiler, parent) ? parent : undefined;
}

/** The expression that a declaration holds. A function or a method is its own. */
export function expressionOf({ SyntaxKind }: Compiler, node: Node): Node {
  if (node.kind === SyntaxKind.ShorthandPropertyAssignment) return nameNodeOf(node) as Node;
  if (node.kind === SyntaxKind.ExportAssignment) return (node as ts.ExportAssignment).expression;
  return valueNodeOf(node);
}

export function hasModifier(node: Node, ...kinds: number[]): boolean {
  const { modifiers = [] } = node as ts.MethodDeclaration;
  return [...modifiers].some(({ kind }) => kinds.includes(kind));
}

/** What a name declares, or a member of a module's namespace. Other objects' members can change. */
function bindingsOf(compiler: Compiler, node: Node): readonly Node[] {
  const { Identifier, PropertyAccessExpression, SourceFile } = compiler.SyntaxKind;
  if (node.kind === Identifier) return compiler.declarationsAt(node);
  if (node.kind !== PropertyAccessExpression) return [];
  const { expression, name } = node as ts.PropertyAccessExpression;
  const isModule = bindingsOf(compiler, expression).some(({ kind }) => kind === SourceFile);
  return isModule ? compiler.declarationsAt(name) : [];
}

/** Whether a declaration gives its name a value for good. */
function isFixed({ SyntaxKind }: Compiler, node: Node): boolean {
  const { initializer, body } = node as { initializer?: Node; body?: Node };
  if (node.kind === SyntaxKind.VariableDeclaration)
    return Boolean(initializer && node.parent.flags & CONST);
  // TypeScript refuses an assignment to a function's name, and JavaScript does not.
  if (node.kind === SyntaxKind.FunctionDeclaration) return Boolean(body) && !isInJavaScript(node);
  return node.kind === SyntaxKind.ExportAssignment;
}

/** Follows constants and imports to the expression or the function that they stand for. */
export function resolve(context: Context, start: Node, seen: readonly Node[] = []): Node {
  const { compiler } = context;
  const node = unwrap(compiler, start);
  const fixed = bindingsOf(compiler, node).find((each) => isFixed(compiler, each));
  if (!fixed || seen.includes(fixed) || context.ownerOf(fixed) === "standard library") return node;
  return resolve(context, expressionOf(compiler, fixed), [...seen, fixed]);
}

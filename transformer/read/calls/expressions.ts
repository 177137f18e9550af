// What the syntax alone shows of an expression's value.

import type ts from "typescript";
import type { Compiler, Node } from "../../compiler/compiler.js";
import { isInJavaScript } from "../../compiler/syntax.js";
import { nameNodeOf, type Context } from "../context.js";

/** `NodeFlags.Const`, which is the same on every compiler. */
const CONST = 2;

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

/** The expression of an object literal's entry or a class's field. A method is its own. */
export function expressionOf({ SyntaxKind }: Compiler, entry: Node): Node {
  if (entry.kind === SyntaxKind.ShorthandPropertyAssignment) return nameNodeOf(entry) as Node;
  return (entry as ts.PropertyAssignment).initializer ?? entry;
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

/** The value that a declaration gives its name for good. */
export function fixedValueOf({ SyntaxKind }: Compiler, declaration: Node): Node | undefined {
  switch (declaration.kind) {
    case SyntaxKind.VariableDeclaration:
      return declaration.parent.flags & CONST
        ? (declaration as ts.VariableDeclaration).initializer
        : undefined;
    case SyntaxKind.ExportAssignment:
      return (declaration as ts.ExportAssignment).expression;
    case SyntaxKind.FunctionDeclaration:
      // TypeScript refuses an assignment to a function's name, and JavaScript does not.
      return (declaration as ts.FunctionDeclaration).body && !isInJavaScript(declaration)
        ? declaration
        : undefined;
    default:
      return undefined;
  }
}

/** Follows constants and imports to the expression or the function that they stand for. */
export function resolve(context: Context, start: Node): Node {
  const { compiler } = context;
  const seen = new Set<Node>();
  let node = unwrap(compiler, start);
  while (!seen.has(node)) {
    seen.add(node);
    const [value] = bindingsOf(compiler, node).flatMap(
      (declaration) => fixedValueOf(compiler, declaration) ?? [],
    );
    if (value && context.ownerOf(value) !== "standard library") node = unwrap(compiler, value);
  }
  return node;
}

export function sourceTextOf(node: Node): string {
  const file = node.getSourceFile();
  return file.text.slice(node.getStart(file), node.end);
}

// Questions about syntax that both reading and prefetching ask.

import type ts from "typescript";
import type { Compiler, Node } from "./compiler.js";

/** The last identifier of the name in a type reference, a base or an import type. */
export function referencedName(node: Node): Node | undefined {
  const { typeName, expression, qualifier } = node as Partial<
    Pick<ts.TypeReferenceNode, "typeName"> &
      Pick<ts.ExpressionWithTypeArguments, "expression"> &
      Pick<ts.ImportTypeNode, "qualifier">
  >;
  const name = (typeName ?? qualifier ?? expression) as
    (Node & { right?: Node; name?: Node }) | undefined;
  return name?.right ?? name?.name ?? name;
}

/** An object literal's entries by name, unless it has one that its syntax does not name. */
export function plainEntriesOf(
  { SyntaxKind }: Compiler,
  node: Node,
): Map<string, Node> | undefined {
  if (node.kind !== SyntaxKind.ObjectLiteralExpression) return undefined;
  const entries = new Map<string, Node>();
  for (const entry of (node as ts.ObjectLiteralExpression).properties) {
    const isPlain =
      entry.kind === SyntaxKind.PropertyAssignment || entry.kind === SyntaxKind.MethodDeclaration;
    if (!isPlain || entry.name?.kind !== SyntaxKind.Identifier) return undefined;
    entries.set((entry.name as ts.Identifier).text, entry);
  }
  return entries;
}

export function valueNodeOf(entry: Node): Node {
  return (entry as ts.PropertyAssignment).initializer ?? entry;
}

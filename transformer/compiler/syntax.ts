// Questions about syntax that both reading and prefetching ask.

import type ts from "typescript";
import type { Compiler, Node } from "./compiler.js";

export const JAVASCRIPT = /\.[cm]?jsx?$/;

/** The last identifier of the name in a type reference, a base or an import type. */
export function referencedName(node: Node): Node | undefined {
  const name = node.typeName ?? node.qualifier ?? node.expression;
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

/** TypeScript 7 keeps a property's `?` and `!` in one field. */
export function hasQuestionMark({ SyntaxKind }: Compiler, declaration: Node): boolean {
  const { questionToken, postfixToken } = declaration as {
    questionToken?: Node;
    postfixToken?: Node;
  };
  return (questionToken ?? postfixToken)?.kind === SyntaxKind.QuestionToken;
}

export function valueNodeOf(entry: Node): Node {
  return (entry as ts.PropertyAssignment).initializer ?? entry;
}

export function isInJavaScript(node: Node): boolean {
  return JAVASCRIPT.test(node.getSourceFile().fileName);
}

/** Visits the nodes below a root, in no set order. A loop, since generated code nests deeper than the stack. */
export function forEachDescendant(root: Node, shouldEnter: (node: Node) => boolean): void {
  // TypeScript 5 and 6 keep the declarations in JavaScript's comments beside the tree.
  const hasJsDoc = isInJavaScript(root);
  const pending = [root];
  const enqueue = (child: Node): void => {
    pending.push(child);
  };
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!shouldEnter(node)) continue;
    if (hasJsDoc) (node as { jsDoc?: Node[] }).jsDoc?.forEach(enqueue);
    node.forEachChild(enqueue);
  }
}

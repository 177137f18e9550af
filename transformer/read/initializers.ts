// No constructor runs for an input, so the initialiser of an optional field has to be read.

import type ts from "typescript";
import type { Node } from "../compiler/compiler.js";
import type { Json } from "../model/shape.js";
import { nameOf } from "./context.js";
import type { Tools } from "./position.js";

/** What a class gives this member when nothing else does. */
export function initializerOf({ context, classify }: Tools, member: Node): Node | undefined {
  const { SyntaxKind, typeAt } = context.compiler;
  const isField =
    member.kind === SyntaxKind.PropertyDeclaration || member.kind === SyntaxKind.Parameter;
  const initializer = isField ? (member as ts.PropertyDeclaration).initializer : undefined;
  return initializer && classify(typeAt(initializer)).kind !== "undefined"
    ? initializer
    : undefined;
}

/** Undefined unless it is a literal, a constant, or an array or object written of those. */
export function constantAt(tools: Tools, node: Node): Json | undefined {
  const { SyntaxKind, typeAt } = tools.context.compiler;
  if (node.kind === SyntaxKind.ArrayLiteralExpression) {
    const items = (node as ts.ArrayLiteralExpression).elements.map((each) =>
      each.kind === SyntaxKind.SpreadElement ? undefined : constantAt(tools, each),
    );
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (node.kind === SyntaxKind.ObjectLiteralExpression) {
    const entries = (node as ts.ObjectLiteralExpression).properties.map((each) => {
      const { initializer } = each as Partial<ts.PropertyAssignment>;
      return [nameOf(each), initializer && constantAt(tools, initializer)] as const;
    });
    const isConstant = entries.every((entry) => !entry.includes(undefined));
    return isConstant ? (Object.fromEntries(entries) as Json) : undefined;
  }
  const view = tools.classify(typeAt(node));
  if (view.kind === "null") return null;
  return view.kind === "literal" ? view.value : undefined;
}

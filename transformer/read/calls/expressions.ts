// What the syntax alone shows of an expression's value.

import type { Node } from "../../compiler/compiler.js";
import { isInJavaScript } from "../../compiler/syntax.js";
import type { Context } from "../context.js";
import { initializerOf } from "../written/sources.js";

/** `NodeFlags.Const`, which is the same on every compiler. */
const CONST = 2;

/** Parentheses, `as`, `satisfies` and `!`, none of which changes a value. */
function isTransparent(context: Context, node: Node): boolean {
  const isAssertion = context.is(node, "AsExpression", "SatisfiesExpression", "NonNullExpression");
  return isAssertion || context.is(node, "ParenthesizedExpression");
}

export function unwrap(context: Context, node: Node): Node {
  return isTransparent(context, node) ? unwrap(context, node.expression as Node) : node;
}

/** Whether it gives a name to an expression: a variable, a property or a default export. */
export function isHolder(context: Context, node: Node): boolean {
  const isProperty = context.is(node, "PropertyAssignment", "PropertyDeclaration");
  return isProperty || context.is(node, "VariableDeclaration", "ExportAssignment");
}

export function holderOf(context: Context, { parent }: Node): Node | undefined {
  if (isTransparent(context, parent)) return holderOf(context, parent);
  return isHolder(context, parent) ? parent : undefined;
}

/** The expression that a declaration holds. A function or a method is its own. */
export function expressionOf(context: Context, node: Node): Node {
  if (context.is(node, "ExportAssignment")) return node.expression as Node;
  return initializerOf(context, node) ?? node;
}

/** What a name declares, or a member of a module's namespace. Other objects' members can change. */
function bindingsOf(context: Context, node: Node): readonly Node[] {
  if (context.is(node, "Identifier")) return context.compiler.declarationsAt(node);
  if (!context.is(node, "PropertyAccessExpression")) return [];
  const owners = bindingsOf(context, node.expression as Node);
  const isModule = owners.some((owner) => context.is(owner, "SourceFile"));
  return isModule ? context.compiler.declarationsAt(node.name as Node) : [];
}

/** Whether a declaration gives its name a value for good. */
function isFixed(context: Context, node: Node): boolean {
  if (context.is(node, "VariableDeclaration"))
    return Boolean(node.initializer && node.parent.flags & CONST);
  // TypeScript refuses an assignment to a function's name, and JavaScript does not.
  if (context.is(node, "FunctionDeclaration")) return Boolean(node.body) && !isInJavaScript(node);
  return context.is(node, "ExportAssignment");
}

/** Follows constants and imports to the expression or the function that they stand for. */
export function resolve(context: Context, start: Node, seen: readonly Node[] = []): Node {
  const node = unwrap(context, start);
  const fixed = bindingsOf(context, node).find((each) => isFixed(context, each));
  if (!fixed || seen.includes(fixed) || context.isStandard(fixed)) return node;
  return resolve(context, expressionOf(context, fixed), [...seen, fixed]);
}

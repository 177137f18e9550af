// Where a value comes from, as far as its syntax shows.

import type { Node } from "../../compiler/compiler.js";
import { forEachDescendant } from "../../compiler/syntax.js";
import { nameOf, type Context } from "../context.js";

export function isName(context: Context, node: Node): boolean {
  return context.is(node, "Identifier", "QualifiedName", "PropertyAccessExpression");
}

/** The declarations of what an expression names. For `const { hash } = users`, `users.hash` is first. */
export function declarationsOf(context: Context, value: Node | undefined): readonly Node[] {
  if (!value || !isName(context, value)) return [];
  const { declarationsAt, propertyOf, typeAt } = context.compiler;
  return declarationsAt(value.right ?? value.name ?? value).flatMap((each) => {
    if (!context.is(each.parent, "ObjectBindingPattern")) return each;
    const member = propertyOf(typeAt(each.parent), each.propertyName?.text ?? nameOf(each) ?? "");
    return [...(member?.declarations ?? []), each];
  });
}

/** The expression that a variable or a member starts as. */
export function initializerOf(context: Context, declaration: Node): Node | undefined {
  const isShorthand = context.is(declaration, "ShorthandPropertyAssignment");
  return isShorthand ? declaration.name : declaration.initializer;
}

/** The operands of `?:`, `??`, `||` or parentheses, any of which may be its value. */
export function branchesOf(context: Context, node: Node): Node[] {
  const { whenTrue, whenFalse, expression, left, right, operatorToken } = node;
  if (whenTrue && whenFalse) return [whenTrue, whenFalse];
  if (expression && context.is(node, "ParenthesizedExpression")) return [expression];
  const isFallback = context.is(operatorToken, "QuestionQuestionToken", "BarBarToken");
  return isFallback && left && right ? [left, right] : [];
}

/** What a function returns, in the order written. */
export function returnedBy(context: Context, { body }: Node): Node[] {
  if (!context.is(body, "Block")) return body ? [body] : [];
  const returned: Node[] = [];
  forEachDescendant(body, (node: Node) => {
    if (context.is(node, "ReturnStatement") && node.expression) returned.push(node.expression);
    return !node.parameters;
  });
  return returned.sort((a, b) => a.pos - b.pos);
}

/** What the compiler infers a declaration's type from. Nothing, if it has an annotation. */
export function inferredFrom(context: Context, declaration: Node): Node[] {
  if (context.compiler.typeNodeOf(declaration)) return [];
  if (declaration.parameters) return returnedBy(context, declaration);
  if (context.is(declaration, "BindingElement"))
    return inferredFrom(context, declaration.parent.parent);
  const value = initializerOf(context, declaration);
  return value ? [value] : [];
}

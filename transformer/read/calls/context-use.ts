// Proves that a handler cannot read its second argument. A type is no proof, since a function may
// take more than its type declares.

import type { Node, Property } from "../../compiler/compiler.js";
import { nameOf, type Context } from "../context.js";
import { expressionOf, resolve } from "./expressions.js";

const REACHES_ARGUMENTS = /\b(?:arguments|eval)\b/;

export function ignoresContext(context: Context, handler: Node): boolean {
  const node = resolve(context, handler);
  if (!node.body || !node.parameters || context.is(node, "GetAccessor", "SetAccessor"))
    return false;
  const parameters = node.parameters.filter((each) => nameOf(each) !== "this");
  if (parameters.length > 1 || parameters[0]?.dotDotDotToken) return false;
  // An arrow function has no `arguments` of its own.
  if (context.is(node, "ArrowFunction")) return true;
  const text = node.getSourceFile().text.slice((parameters[0] ?? node.body).pos, node.end);
  return !REACHES_ARGUMENTS.test(text);
}

/** As the member is declared, since the runtime then passes no context to what it finds there. */
export function memberIgnoresContext(context: Context, { declarations }: Property): boolean {
  const [node, ...others] = declarations;
  if (!node || others.length > 0) return false;
  if (node.modifiers?.some((each) => context.is(each, "Decorator"))) return false;
  // A variable goes by its name, which is followed only if it is a constant.
  const isVariable = context.is(node, "VariableDeclaration");
  return ignoresContext(context, isVariable ? (node.name as Node) : expressionOf(context, node));
}

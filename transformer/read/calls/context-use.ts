// Proves that a handler cannot read its second argument. A type is no proof, since a function may
// take more than its type declares.

import type ts from "typescript";
import type { Node, Property } from "../../compiler/compiler.js";
import { nameNodeOf, nameOf, type Context } from "../context.js";
import { expressionOf, hasModifier, resolve } from "./expressions.js";

const REACHES_ARGUMENTS = /\b(?:arguments|eval)\b/;

export function ignoresContext(context: Context, handler: Node): boolean {
  const { ArrowFunction, GetAccessor, SetAccessor } = context.compiler.SyntaxKind;
  const node = resolve(context, handler) as ts.FunctionLikeDeclaration;
  if (!node.body || !node.parameters) return false;
  if (node.kind === GetAccessor || node.kind === SetAccessor) return false;

  const parameters = [...node.parameters].filter((each) => nameOf(each) !== "this");
  if (parameters.length > 1 || parameters[0]?.dotDotDotToken) return false;
  // An arrow function has no `arguments` of its own.
  if (node.kind === ArrowFunction) return true;
  const text = node.getSourceFile().text.slice((parameters[0] ?? node.body).pos, node.end);
  return !REACHES_ARGUMENTS.test(text);
}

/** As the member is declared, since the runtime then passes no context to what it finds there. */
export function memberIgnoresContext(context: Context, { declarations }: Property): boolean {
  const { Decorator, VariableDeclaration } = context.compiler.SyntaxKind;
  const [node, ...others] = declarations;
  if (!node || others.length > 0 || hasModifier(node, Decorator)) return false;
  // A variable goes by its name, which is followed only if it is a constant.
  if (node.kind === VariableDeclaration) return ignoresContext(context, nameNodeOf(node) as Node);
  return ignoresContext(context, expressionOf(context.compiler, node));
}

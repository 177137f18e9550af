// Proves that a handler cannot read its second argument. A type is no proof, since a function may
// take more than its type declares.

import type ts from "typescript";
import type { Node, Property } from "../../compiler/compiler.js";
import { nameOf, type Context } from "../context.js";
import { expressionOf, fixedValueOf, resolve } from "./expressions.js";

const REACHES_ARGUMENTS = /\b(?:arguments|eval)\b/;

function isDecorated({ compiler }: Context, node: Node): boolean {
  const { modifiers = [] } = node as ts.MethodDeclaration;
  return [...modifiers].some(({ kind }) => kind === compiler.SyntaxKind.Decorator);
}

export function ignoresContext(context: Context, handler: Node): boolean {
  const { ArrowFunction, FunctionExpression, FunctionDeclaration, MethodDeclaration } =
    context.compiler.SyntaxKind;
  const node = resolve(context, handler) as ts.FunctionLikeDeclaration;
  const kinds: number[] = [
    ArrowFunction,
    FunctionExpression,
    FunctionDeclaration,
    MethodDeclaration,
  ];
  if (!kinds.includes(node.kind) || !node.body) return false;

  const parameters = [...node.parameters].filter((each) => nameOf(each) !== "this");
  if (parameters.length > 1 || parameters[0]?.dotDotDotToken) return false;
  // An arrow function has no `arguments` of its own.
  if (node.kind === ArrowFunction) return true;
  const text = node.getSourceFile().text.slice((parameters[0] ?? node.body).pos, node.end);
  return !REACHES_ARGUMENTS.test(text);
}

/** As the member is declared. The runtime checks that the function it finds there takes no more. */
export function memberIgnoresContext(context: Context, { declarations }: Property): boolean {
  const { compiler } = context;
  const [declaration, ...others] = declarations;
  if (!declaration || others.length > 0 || isDecorated(context, declaration)) return false;
  const isVariable = declaration.kind === compiler.SyntaxKind.VariableDeclaration;
  const value = isVariable
    ? fixedValueOf(compiler, declaration)
    : expressionOf(compiler, declaration);
  return value !== undefined && ignoresContext(context, value);
}

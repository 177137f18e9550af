// What code puts into a variable after its declaration. The type that the compiler infers for the
// variable may stand for all of it.

import type { Node } from "../../compiler/compiler.js";
import { forEachDescendant } from "../../compiler/syntax.js";
import { append, memoize, nameOf, type Context } from "../context.js";

export interface Write {
  target: Node;
  value: Node;
  /** It goes into the target's list or record, and does not replace or extend the target. */
  isElement: boolean;
}

/** By `=`, `??=`, `||=`, `push`, `unshift` or `Object.assign`. */
function writesBy(context: Context, node: Node): Write[] {
  const { left, right, operatorToken, expression: callee, arguments: given = [] } = node;
  if (
    context.is(operatorToken, "EqualsToken", "QuestionQuestionEqualsToken", "BarBarEqualsToken")
  ) {
    const list = context.is(left, "ElementAccessExpression") ? left.expression : undefined;
    return [
      { target: (list ?? left) as Node, value: right as Node, isElement: list !== undefined },
    ];
  }
  const [first, ...others] = given;
  const receiver = callee?.expression;
  if (!first || !receiver) return [];
  const method = nameOf(callee);
  if (method === "push" || method === "unshift")
    return given.map((value) => ({ target: receiver, value, isElement: true }));
  const isAssign = method === "assign" && receiver.text === "Object";
  return isAssign ? others.map((value) => ({ target: first, value, isElement: false })) : [];
}

/** Gives nothing for any declaration but that of a variable with no annotation. */
export function createWritesTo(context: Context): (declaration: Node) => readonly Write[] {
  const { declarationsAt, typeNodeOf } = context.compiler;
  const byNameIn = memoize((scope: Node) => {
    const writes = new Map<string | undefined, Write[]>();
    forEachDescendant(scope, (node) => {
      for (const write of writesBy(context, node))
        if (context.is(write.target, "Identifier")) append(writes, write.target.text, write);
      return true;
    });
    return writes;
  });

  return memoize((declaration: Node) => {
    if (!context.is(declaration, "VariableDeclaration") || typeNodeOf(declaration)) return [];
    let scope: Node = declaration;
    while (scope.parent && !scope.parameters) scope = scope.parent;
    const namesakes = byNameIn(scope).get(nameOf(declaration)) ?? [];
    return namesakes
      .filter(({ target }) => declarationsAt(target).includes(declaration))
      .sort((a, b) => a.value.pos - b.value.pos);
  });
}

// A type that the compiler infers can say less than the code does. A result that went by it alone
// would lose data, or send a hidden key, in silence.

import type ts from "typescript";
import type { Node, Type } from "../compiler/compiler.js";
import { forEachDescendant } from "../compiler/syntax.js";
import { emptyObject, type Shape } from "../model/shape.js";
import type { Context } from "./context.js";
import type { Member, ValueReader } from "./position.js";
import { computed } from "./written/constituent.js";

function literalOf({ compiler }: Context, type: Type): ts.ObjectLiteralExpression | undefined {
  const node =
    type.flags & compiler.TypeFlags.Object ? compiler.symbolOf(type)?.declarations[0] : undefined;
  const isLiteral = node?.kind === compiler.SyntaxKind.ObjectLiteralExpression;
  return isLiteral ? (node as ts.ObjectLiteralExpression) : undefined;
}

function isEmptyLiteral(context: Context, type: Type): boolean {
  return (
    literalOf(context, type)?.properties.length === 0 &&
    context.compiler.propertiesOf(type).length === 0
  );
}

const isFunction = (node: Node): boolean =>
  (node as ts.SignatureDeclaration).parameters !== undefined;

/** The operands of `?:`, `??`, `||` or parentheses, any of which may be its value. */
function branchesOf({ compiler: { SyntaxKind } }: Context, node: Node): Node[] {
  const { left, right, operatorToken, whenTrue, whenFalse, expression } =
    node as ts.BinaryExpression &
      Pick<ts.ConditionalExpression, "whenTrue" | "whenFalse"> &
      Pick<ts.ParenthesizedExpression, "expression">;
  if (node.kind === SyntaxKind.ConditionalExpression) return [whenTrue, whenFalse];
  if (node.kind === SyntaxKind.ParenthesizedExpression) return [expression];
  const isFallback =
    operatorToken?.kind === SyntaxKind.QuestionQuestionToken ||
    operatorToken?.kind === SyntaxKind.BarBarToken;
  return isFallback ? [left, right] : [];
}

function leavesOf(context: Context, expression: Node): Node[] {
  const branches = branchesOf(context, expression);
  return branches.length > 0 ? branches.flatMap((each) => leavesOf(context, each)) : [expression];
}

/** Each expression that a function may return. */
export function returnedBy(context: Context, owner: Node): Node[] {
  const { Block, ReturnStatement } = context.compiler.SyntaxKind;
  const { body } = owner as ts.FunctionLikeDeclaration;
  if (body?.kind !== Block) return body ? leavesOf(context, body) : [];
  const returned: Node[] = [];
  forEachDescendant(body, (node) => {
    const value = node.kind === ReturnStatement && (node as ts.ReturnStatement).expression;
    if (value) returned.push(...leavesOf(context, value));
    return !isFunction(node);
  });
  return returned.sort((a, b) => a.pos - b.pos);
}

/** The expressions that may give the value instead: other branches, and other returns. */
function alternativesTo(context: Context, expression: Node): Node[] {
  let outer = expression;
  while (branchesOf(context, outer.parent).includes(outer)) outer = outer.parent;
  if (outer.parent.kind !== context.compiler.SyntaxKind.ReturnStatement)
    return leavesOf(context, outer);
  while (outer.parent && !isFunction(outer)) outer = outer.parent;
  return returnedBy(context, outer);
}

/**
 * `{}` absorbs the types beside it, as in `user ?? {}`, so those are read too. With none beside it,
 * as at the start of a `reduce`, it may gain any key. Undefined for any other type.
 */
export function readEmptyLiteral(reader: ValueReader, member: Member): Shape[] | undefined {
  const { context, classify } = reader;
  const { typeAt, awaited } = context.compiler;
  if (reader.direction === "input" || !isEmptyLiteral(context, member.type)) return undefined;
  const absorbed = alternativesTo(context, literalOf(context, member.type) as Node).flatMap(
    (node) => {
      const members = context
        .membersOf(awaited(typeAt(node)))
        .filter((each) => !["null", "undefined"].includes(classify(each).kind))
        .filter((each) => !isEmptyLiteral(context, each));
      if (members.length === 0) return [];
      return reader.value({
        members,
        written: computed(),
        counterpart: (program) =>
          program
            .membersAt(node)
            ?.flatMap((each) => program.membersOf(program.compiler.awaited(each)) ?? []),
        role: "element",
        inLibrary: member.inLibrary,
      });
    },
  );
  return absorbed.length > 0
    ? [...absorbed, emptyObject()]
    : [{ ...emptyObject(), rest: { kind: "unknown" } }];
}

/** A record that an object literal spreads. Its index signature is not in the literal's type. */
export function spreadRecordOf(reader: ValueReader, member: Member): Member | undefined {
  const { context, classify } = reader;
  const { SyntaxKind, typeAt, indexSignaturesOf } = context.compiler;
  if (reader.direction === "input" || indexSignaturesOf(member.type).length > 0) return undefined;
  for (const entry of literalOf(context, member.type)?.properties ?? []) {
    if (entry.kind !== SyntaxKind.SpreadAssignment) continue;
    const { expression } = entry as ts.SpreadAssignment;
    const isRecord = (type: Type): boolean =>
      classify(type).kind === "object" && indexSignaturesOf(type).length > 0;
    const type = context.membersOf(typeAt(expression)).find(isRecord);
    if (!type) continue;
    const counterpart: Member["counterpart"] = (program) =>
      program.membersAt(expression)?.find((each) => program.classify(each).kind === "object");
    return { ...member, type, view: classify(type), counterpart };
  }
  return undefined;
}

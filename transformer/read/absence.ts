// When a key may be missing on the wire, and what the handler gets then.

import type { Node, Type } from "../compiler/compiler.js";
import { hasQuestionMark } from "../compiler/syntax.js";
import { faults, type Fault } from "../model/problems.js";
import type { Field, Json } from "../model/shape.js";
import { nameOf, type Context } from "./context.js";
import type { Environment } from "./position.js";
import { operandsOf, type Constituent } from "./written/constituent.js";

/**
 * Whether a key without a `?` is optional all the same, as JSON has no `undefined`. `written` tells
 * of one that has no declaration.
 */
export function mayBeAbsent(
  { context, direction }: Environment,
  type: Type,
  declarations: readonly Node[],
  written: () => readonly Constituent[],
): boolean {
  const { Undefined, Void, Unknown, Any } = context.compiler.TypeFlags;
  if (direction !== "input") return context.has(type, Undefined | Void | Unknown | Any);
  if (!context.has(type, Undefined | Void) || context.options.types === "basic") return false;

  // Only where the user wrote it so. A helper such as Prisma's `AtLeast` means it to be required.
  const isUsers = (node: Node): boolean => !context.isInstalled(node.getSourceFile().fileName);
  const isOptional = (node: Node): boolean => hasQuestionMark(context.compiler, node);
  if (declarations.length > 0) return declarations.some(isUsers) && !declarations.some(isOptional);
  return operandsOf(written()).some(
    ({ node }) => context.is(node, "UndefinedKeyword") && isUsers(node),
  );
}

/**
 * Gives an optional field of an input what its class would, since no constructor runs, or says why
 * it cannot. `isMapped` says that a mapped type stands between the class and the input.
 */
export function readInitializer(
  environment: Environment,
  field: Field,
  declarations: readonly Node[],
  isMapped: boolean,
): Fault | undefined {
  const { context } = environment;
  const { TypeFlags, typeAt } = context.compiler;
  const declaration = declarations.find((each) => each.initializer);
  if (!declaration && declarations.some((each) => getsDefaultInConstructor(context, each)))
    return faults.lostInitializer("in its class's constructor");
  const isField = context.is(declaration, "PropertyDeclaration", "Parameter");
  const initializer = isField && declaration.initializer;
  if (!initializer || typeAt(initializer).flags & TypeFlags.Undefined) return undefined;
  if (!isMapped) {
    field.initial = constantAt(environment, initializer);
    return field.initial === undefined
      ? faults.lostInitializer("that is not a constant")
      : undefined;
  }
  if (context.has(typeAt(declaration.name as Node), TypeFlags.Undefined))
    return faults.lostInitializer("that a mapped type does not keep");
  // `Partial` of a class is a patch, in which a default would overwrite what is stored.
  field.remark =
    "stays absent when it is not sent, as only a mapped type made it optional; its class's initialiser is not applied";
  return undefined;
}

/** `this.key = true`, or `this.key = given ?? true`. A plain copy of an argument is no default. */
function getsDefaultInConstructor(context: Context, field: Node): boolean {
  if (!context.is(field, "PropertyDeclaration")) return false;
  const constructor = field.parent.members?.findLast((each) => context.is(each, "Constructor"));
  return (constructor?.body?.statements ?? []).some(
    ({ expression }) =>
      context.is(expression?.left?.expression, "ThisKeyword") &&
      nameOf(expression.left) === nameOf(field) &&
      !context.is(expression.right, "Identifier", "PropertyAccessExpression"),
  );
}

/** Undefined unless it is a literal, a constant, or an array or object written of those. */
function constantAt(environment: Environment, node: Node | undefined): Json | undefined {
  const { context, classify } = environment;
  if (!node || context.is(node, "SpreadElement")) return undefined;
  if (node.elements) {
    const items = node.elements.map((each) => constantAt(environment, each));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (node.properties) {
    const entries = node.properties.map((each) => [
      nameOf(each),
      constantAt(environment, each.initializer),
    ]);
    const isConstant = entries.every((entry) => !entry.includes(undefined));
    return isConstant ? (Object.fromEntries(entries) as Json) : undefined;
  }
  const view = classify(context.compiler.typeAt(node));
  if (view.kind === "null") return null;
  return view.kind === "literal" ? view.value : undefined;
}

// When a key may be missing on the wire, and what the handler gets then.

import type ts from "typescript";
import type { Node, Property } from "../compiler/compiler.js";
import { hasQuestionMark } from "../compiler/syntax.js";
import { faults, type Fault } from "../model/problems.js";
import type { Json } from "../model/shape.js";
import { nameOf } from "./context.js";
import type { Environment } from "./position.js";
import { operandsOf, type Constituent } from "./written/constituent.js";

/**
 * Whether a key without a `?` is optional all the same, as JSON has no `undefined`. `written` tells
 * of one that has no declaration.
 */
export function mayBeAbsent(
  { context, direction }: Environment,
  { type, declarations }: Pick<Property, "type" | "declarations">,
  written: () => readonly Constituent[],
): boolean {
  const { SyntaxKind, TypeFlags } = context.compiler;
  const has = (flag: number): boolean =>
    context.membersOf(type()).some(({ flags }) => flags & flag);
  const hasUndefined = has(TypeFlags.Undefined | TypeFlags.Void);
  if (direction !== "input") return hasUndefined || has(TypeFlags.Unknown | TypeFlags.Any);
  if (!hasUndefined || context.options.types === "basic") return false;

  // Only where the user wrote it so. A helper such as Prisma's `AtLeast` means it to be required.
  const isUsers = (node: Node): boolean => !context.isInstalled(node.getSourceFile().fileName);
  const isOptional = (node: Node): boolean => hasQuestionMark(context.compiler, node);
  if (declarations.length > 0) return declarations.some(isUsers) && !declarations.some(isOptional);
  return operandsOf(written()).some(
    ({ kind, node }) =>
      kind === "nullish" && node.kind === SyntaxKind.UndefinedKeyword && isUsers(node),
  );
}

/**
 * What a class gives an optional field of an input. No constructor runs, so it has to be read here.
 * `isMapped` says that a mapped type stands between the class and the input.
 */
export function initialValueOf(
  environment: Environment,
  declarations: readonly Node[],
  isMapped: boolean,
): { value?: Json; fault?: Fault } {
  const { SyntaxKind, TypeFlags, typeAt } = environment.context.compiler;
  const declaration = declarations.find((each) => (each as ts.PropertyDeclaration).initializer);
  if (!declaration && declarations.some((each) => getsDefaultInConstructor(environment, each)))
    return { fault: faults.lostInitializer("in its class's constructor") };
  const isField =
    declaration?.kind === SyntaxKind.PropertyDeclaration ||
    declaration?.kind === SyntaxKind.Parameter;
  if (!isField) return {};
  const { initializer, name } = declaration as ts.PropertyDeclaration;
  if (!initializer || typeAt(initializer).flags & TypeFlags.Undefined) return {};
  if (isMapped) {
    // `Partial` of a class is a patch, in which a key that is absent must stay so.
    const types = environment.context.membersOf(typeAt(name));
    const isOptionalInClass = types.some(({ flags }) => flags & TypeFlags.Undefined);
    return isOptionalInClass
      ? { fault: faults.lostInitializer("that a mapped type does not keep") }
      : {};
  }
  const value = constantAt(environment, initializer);
  return value === undefined
    ? { fault: faults.lostInitializer("that is not a constant") }
    : { value };
}

/** `this.key = true`, or `this.key = given ?? true`. A plain copy of an argument is no default. */
function getsDefaultInConstructor({ context }: Environment, field: Node): boolean {
  const { SyntaxKind } = context.compiler;
  if (field.kind !== SyntaxKind.PropertyDeclaration) return false;
  const { members } = field.parent as ts.ClassDeclaration;
  const constructor = [...members].findLast(({ kind }) => kind === SyntaxKind.Constructor);
  const { body } = (constructor ?? {}) as Partial<ts.ConstructorDeclaration>;
  const copyKinds = [SyntaxKind.Identifier, SyntaxKind.PropertyAccessExpression];

  return [...(body?.statements ?? [])].some((statement) => {
    const { expression } = statement as Partial<ts.ExpressionStatement>;
    const { left, right } = (expression ?? {}) as Partial<ts.BinaryExpression>;
    const target = left as ts.PropertyAccessExpression | undefined;
    if (!right || target?.expression?.kind !== SyntaxKind.ThisKeyword) return false;
    return nameOf(target) === nameOf(field) && !copyKinds.includes(right.kind);
  });
}

/** Undefined unless it is a literal, a constant, or an array or object written of those. */
function constantAt(environment: Environment, node: Node): Json | undefined {
  const { SyntaxKind, typeAt } = environment.context.compiler;
  if (node.kind === SyntaxKind.ArrayLiteralExpression) {
    const items = (node as ts.ArrayLiteralExpression).elements.map((each) =>
      each.kind === SyntaxKind.SpreadElement ? undefined : constantAt(environment, each),
    );
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (node.kind === SyntaxKind.ObjectLiteralExpression) {
    const entries = (node as ts.ObjectLiteralExpression).properties.map((each) => {
      const { initializer } = each as Partial<ts.PropertyAssignment>;
      return [nameOf(each), initializer && constantAt(environment, initializer)] as const;
    });
    const isConstant = entries.every((entry) => !entry.includes(undefined));
    return isConstant ? (Object.fromEntries(entries) as Json) : undefined;
  }
  const view = environment.classify(typeAt(node));
  if (view.kind === "null") return null;
  return view.kind === "literal" ? view.value : undefined;
}

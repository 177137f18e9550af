// A type as its author wrote it. The checker forgets the aliases on the way, whose comments have
// tags and prose, and the order of a union.

import type { Node, Type } from "../../compiler/compiler.js";
import type { Literal } from "../../model/shape.js";
import type { View } from "../classify.js";

/**
 * One side of an intersection. "computed" is whatever only the checker can work out: where it
 * occurs, the syntax around it is a hint for order and prose, and is not trusted for tags.
 */
export type Operand = { node: Node } & (
  | { kind: "string" | "number" | "boolean" | "template" | "nullish" | "computed" }
  | { kind: "other"; resolvesTo?: Node }
  | { kind: "literal"; value: Literal }
  | { kind: "list"; elements: readonly Node[] }
  | { kind: "object"; declarations: readonly Node[] }
  | { kind: "derived"; types: readonly Type[] }
);

/** One member of a union. */
export interface Constituent {
  operands: readonly Operand[];
  /** What it was reached through, innermost first: aliases, indexed properties, commented nodes. */
  aliases: readonly Node[];
  /** Its own node in the innermost union. */
  member: Node | undefined;
  /** The concrete type arguments on the way. They are hints for whatever is generic in it. */
  typeArguments: readonly Node[];
}

/** An intersection of unions multiplies out. */
const MAX_PRODUCT = 4096;

export function only(operand: Operand): Constituent[] {
  return [{ operands: [operand], aliases: [], member: undefined, typeArguments: [] }];
}

/** It stands for no node in particular. */
const COMPUTED = only({ kind: "computed" } as Operand);

export function computed(hints: readonly Constituent[] = []): Constituent[] {
  return [...hints, ...COMPUTED];
}

export function literalAt(node: Node, value: Literal): Constituent[] {
  return only({ node, kind: "literal", value });
}

export function isComputed({ operands }: Constituent): boolean {
  return operands.some(({ kind }) => kind === "computed");
}

export function through(alias: Node, constituents: readonly Constituent[]): Constituent[] {
  return constituents.map((each) => ({ ...each, aliases: [...each.aliases, alias] }));
}

export function withArguments(nodes: readonly Node[], constituents: Constituent[]): Constituent[] {
  if (nodes.length === 0) return constituents;
  return constituents.map((each) => ({
    ...each,
    typeArguments: [...nodes, ...each.typeArguments],
  }));
}

export function operandsOf(constituents: readonly Constituent[]): Operand[] {
  const operands: Operand[] = [];
  for (const constituent of constituents) operands.push(...constituent.operands);
  return operands;
}

export function intersect(a: Constituent[], b: Constituent[]): Constituent[] {
  if (a.length * b.length > MAX_PRODUCT) return computed(a);
  return a.flatMap((left) =>
    b.map((right) => ({
      operands: [...left.operands, ...right.operands],
      aliases: [...new Set([...left.aliases, ...right.aliases])],
      member: left.member ?? right.member,
      typeArguments: [...new Set([...left.typeArguments, ...right.typeArguments])],
    })),
  );
}

/** Whether an operand could be one side of an intersection that makes this type. */
function allows(operand: Operand, view: View): boolean {
  if (operand.kind === "computed" || operand.kind === "object") return true;
  switch (view.kind) {
    case "literal":
      if (operand.kind === "literal") return operand.value === view.value;
      return (operand.kind === "template" ? "string" : operand.kind) === typeof view.value;
    case "string":
    case "number":
      return (
        operand.kind === view.kind || (operand.kind === "template" && view.templates.length > 0)
      );
    case "list":
      return operand.kind === "list";
    case "null":
      return operand.kind === "nullish";
    default:
      return operand.kind === "other";
  }
}

/** Whether an operand is what makes it this type, and not a mere brand on it. */
function makes(operand: Operand, view: View): boolean {
  if (operand.kind === "object")
    return operand.declarations.some((each) => view.declarations?.includes(each));
  if (view.kind === "list") return operand.kind === "list";
  const isTemplate = view.kind === "string" && view.templates.length > 0;
  return operand.kind !== "computed" && (!isTemplate || operand.kind !== "string");
}

/** Whether this is how that member of the checker's union may have been written. */
export function fits({ operands }: Constituent, type: Type, view: View): boolean {
  const [first] = operands;
  if (first?.kind === "derived" && operands.length === 1) return first.types.includes(type);
  if (!operands.every((operand) => allows(operand, view))) return false;
  if (view.kind !== "object") return operands.some((operand) => makes(operand, view));
  const isWritten = (declaration: Node): boolean =>
    operands.some((each) => each.kind === "object" && each.declarations.includes(declaration));
  return view.declarations.length > 0 && view.declarations.every(isWritten);
}

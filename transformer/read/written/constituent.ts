// A type as its author wrote it. The checker forgets the aliases on the way, whose comments have
// tags and prose, and the order of a union.

import type { Node, Type } from "../../compiler/compiler.js";
import { flatMapEach, mapEach } from "../../model/map-each.js";
import type { Literal } from "../../model/shape.js";
import { isTemplate, type View } from "../classify.js";

/**
 * One side of an intersection. "computed" is whatever only the checker can work out: where it
 * occurs, the syntax around it is a hint for order and prose, and is not trusted for tags.
 */
export type Operand = { node: Node } & (
  | { kind: "string" | "number" | "boolean" | "template" | "nullish" | "computed" }
  | { kind: "other"; resolvesTo?: Node | undefined }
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

export function isComputed({ operands }: Constituent): boolean {
  return operands.some(({ kind }) => kind === "computed");
}

/** These, as reached through some further aliases and given some further type arguments. */
export function through(
  constituents: Constituent[],
  outer: readonly Node[],
  given: readonly Node[] = [],
): Constituent[] {
  if (outer.length + given.length === 0) return constituents;
  return mapEach(constituents, ({ operands, aliases, member, typeArguments }) => ({
    operands,
    aliases: [...aliases, ...outer],
    member,
    typeArguments: [...given, ...typeArguments],
  }));
}

/** The aliases that all of these were reached through, innermost first. */
export function sharedAliases(all: readonly { aliases: readonly Node[] }[]): Node[] {
  const aliases = all[0]?.aliases ?? [];
  return aliases.filter((alias) => all.every((each) => each.aliases.includes(alias)));
}

export function operandsOf(constituents: readonly Constituent[]): Operand[] {
  return flatMapEach(constituents, ({ operands }) => operands);
}

/** The declarations of the object types among them. */
export function holdersIn(constituents: readonly Constituent[]): Node[] {
  return operandsOf(constituents).flatMap((each) =>
    each.kind === "object" ? each.declarations : [],
  );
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
  const { kind } = operand;
  if (kind === "computed" || kind === "object") return true;
  if (view.kind === "literal")
    return kind === "literal"
      ? operand.value === view.value
      : (kind === "template" ? "string" : kind) === typeof view.value;
  if (view.kind === "string" || view.kind === "number")
    return kind === view.kind || (kind === "template" && view.templates.length > 0);
  if (view.kind === "list") return kind === "list";
  return kind === (view.kind === "null" ? "nullish" : "other");
}

/** Whether an operand is what makes it this type, and not a mere brand on it. */
function makes(operand: Operand, view: View): boolean {
  if (operand.kind === "object")
    return operand.declarations.some((each) => view.declarations?.includes(each));

  return operand.kind !== "computed" && (!isTemplate(view) || operand.kind !== "string");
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

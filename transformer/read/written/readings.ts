// A type as it was written: what `syntax.ts` finds, and `match.ts` pairs with the checker's types.

import type { Node } from "../../compiler/compiler.js";
import type { Literal } from "../../model/shape.js";

/** What each type parameter in force stands for. */
export type Scope = ReadonlyMap<Node, Written>;

export interface Written {
  node: Node;
  scope: Scope;
  /** In place of the node's own, for a type that was worked out and not written anywhere. */
  readings?: Reading[];
}

export interface Key {
  name: string;
  /** Its name before a mapped type's `as` clause changed it. */
  origin?: string | undefined;
}

/** "nothing" is null, undefined or never; "other" is known but of no interest; "opaque" is unknown. */
type SimpleKind = "string" | "number" | "boolean" | "template" | "nothing" | "other" | "opaque";

export type Leaf = Written &
  (
    | { kind: SimpleKind }
    | { kind: "function" }
    | { kind: "literal"; value: Literal; origin?: Key["origin"] }
    | { kind: "list"; elements: Written[] }
    | { kind: "object"; declarations: readonly Node[] }
  );

/** One member of a union, as written: an intersection of leaves, reached through these aliases. */
export interface Reading {
  leaves: readonly Leaf[];
  /** Innermost first. A property counts, when it is reached as `Order["count"]`. */
  aliases: readonly Node[];
  /** Its own node in the innermost union. */
  member: Written | undefined;
  /** From one branch of a conditional type, so perhaps not in the type at all. */
  isUncertain: boolean;
}

export const NO_SCOPE: Scope = new Map();

/** An intersection of unions multiplies out; beyond this it is only listed. */
export const MAX_READINGS = 4096;

export function intersect(a: readonly Reading[], b: readonly Reading[]): Reading[] {
  if (a.length === 0 || b.length === 0 || a.length * b.length > MAX_READINGS) return [...a, ...b];
  return a.flatMap((left) =>
    b.map((right) => ({
      leaves: [...left.leaves, ...right.leaves],
      aliases: [...new Set([...left.aliases, ...right.aliases])],
      member: left.member ?? right.member,
      isUncertain: left.isUncertain || right.isUncertain,
    })),
  );
}

export function bind(node: Node, scope: Scope): Written {
  return { node, scope };
}

export function settled(node: Node, readings: Reading[]): Written {
  return { node, scope: NO_SCOPE, readings };
}

/** The scope, with a mapped type's key parameter standing for one key. */
export function withKey(scope: Scope, node: Node, { name: value, origin }: Key): Scope {
  const literal = leaf({ node, scope: NO_SCOPE, kind: "literal", value, origin });
  return new Map(scope).set(node, settled(node, literal));
}

export function isPrimitive({ kind }: Leaf): boolean {
  return ["string", "number", "boolean", "literal", "template", "nothing"].includes(kind);
}

export function leaf(only: Leaf): Reading[] {
  return [readingOf([only], [], undefined, false)];
}

export function simple({ node, scope }: Written, kind: SimpleKind): Reading[] {
  return leaf({ node, scope, kind });
}

export function literalAt({ node, scope }: Written, value: Literal): Reading[] {
  return leaf({ node, scope, kind: "literal", value });
}

/** One is made for each type that is written, and spreading would take several times as long. */
export function readingOf(
  leaves: readonly Leaf[],
  aliases: readonly Node[],
  member: Written | undefined,
  isUncertain: boolean,
): Reading {
  return { leaves, aliases, member, isUncertain };
}

export function uncertain({ leaves, aliases, member }: Reading): Reading {
  return readingOf(leaves, aliases, member, true);
}

export function through(alias: Node, readings: readonly Reading[]): Reading[] {
  return readings.map((reading) =>
    readingOf(reading.leaves, [...reading.aliases, alias], reading.member, reading.isUncertain),
  );
}

export function leavesOf(readings: readonly Reading[]): Leaf[] {
  const leaves: Leaf[] = [];
  for (const reading of readings) leaves.push(...reading.leaves);
  return leaves;
}

export function literalsOf(readings: readonly Reading[]): string[] | undefined {
  const values = leavesOf(readings).map((each) =>
    each.kind === "literal" ? String(each.value) : undefined,
  );
  return values.includes(undefined) ? undefined : (values as string[]);
}

// A strict form is a tree of closed objects, plain lists, unions, names and scalars. Some of its
// nodes stand for a value that the provider's subset cannot say, and are marked for the way back.

import type { Node } from "../schema/node.js";
import type { Path } from "./tree.js";

export type Encoding = "entries" | "tuple" | "json" | "null";

export interface Marks {
  /** How a value of this node stands for another. */
  readonly encoding?: Encoding;
  /** On an object: the keys for which `null` means absent. */
  readonly nullIsAbsent?: ReadonlySet<string>;
  /** On a union: where it stands in the arguments. */
  readonly path?: Path;
}

export function marksOf(node: Node): Marks {
  return node as Marks;
}

/** Why a tool is not strict. */
export class NotStrict extends Error {
  constructor(
    message: string,
    readonly path: Path = [],
  ) {
    super(message);
  }
}

/** The JSON type of a leaf's values. In a strict form, a literal has values of one type. */
export function typeOfLeaf(leaf: Node): string {
  if (leaf.kind === "literal") return typeof leaf.values.values().next().value;
  return leaf.kind === "list" ? "array" : leaf.kind;
}

// A tree as a client sees it: through names, conversions and users' schemas.

import { typeOf } from "../base/json.js";
import { leavesOf, perNode, resolve, type Literal, type Node } from "./node.js";

export const wireLeavesOf = perNode((node: Node): Node[] =>
  leavesOf(node).flatMap((leaf) => ("wire" in leaf ? wireLeavesOf(leaf.wire) : [leaf])),
);

/** Whether a value is of a JSON type, or is a literal, that the node has. Rules are not asked. */
export function mayTake(node: Node, value: unknown): boolean {
  switch (node.kind) {
    case "string":
    case "number":
    case "boolean":
    case "null":
    case "object":
      return typeOf(value) === node.kind;
    case "list":
      return Array.isArray(value);
    case "literal":
      return node.values.has(value as Literal);
    case "unknown":
    case "opaque":
      return true;
    case "never":
      return false;
    case "optional":
      return mayTake(node.inner, value);
    case "nullable":
      return value === null || mayTake(node.inner, value);
    case "union":
      return node.members.some((member) => mayTake(member, value));
    case "named":
      return mayTake(resolve(node), value);
    case "conversion":
    case "foreign":
      return mayTake(node.wire, value);
  }
}

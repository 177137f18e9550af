// A tree as a client sees it: through names, conversions and users' schemas.

import { typeOf } from "../base/json.js";
import { leavesOf, perNode, resolve, type Literal, type Node } from "./node.js";

export const wireLeavesOf = perNode((node: Node): Node[] =>
  leavesOf(node).flatMap((leaf) => ("wire" in leaf ? wireLeavesOf(leaf.wire) : leaf)),
);

/** Whether a value is of a JSON type, or is a literal, that the node has. Rules are not asked. */
export function mayTake(given: Node, value: unknown): boolean {
  const node = resolve(given);
  const { kind } = node;
  if ("wire" in node) return mayTake(node.wire, value);
  if ("inner" in node) return (kind === "nullable" && value === null) || mayTake(node.inner, value);
  if (kind === "union") return node.members.some((member) => mayTake(member, value));
  if (kind === "literal") return node.values.has(value as Literal);
  if (kind === "list") return Array.isArray(value);
  if (kind === "unknown" || kind === "opaque") return true;
  return typeOf(value) === (kind satisfies JsonType | "never" | "named");
}

type JsonType = "string" | "number" | "boolean" | "null" | "object";

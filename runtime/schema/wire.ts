// A tree as a client sees it: through names, conversions and users' schemas.

import { typeOf } from "../base/json.js";
import { leavesOf, perNode, resolve, type Literal, type Node } from "./node.js";

export const wireLeavesOf = perNode((node: Node): Node[] =>
  leavesOf(node).flatMap((leaf) => ("wire" in leaf ? wireLeavesOf(leaf.wire) : leaf)),
);

/** Whether a value is of a JSON type, or is a literal, that the node has. Rules are not asked. */
export function mayTake(given: Node, value: unknown): boolean {
  const node = resolve(given);
  if ("wire" in node) return mayTake(node.wire, value);
  const { kind } = node;
  if (kind === "nullable" && value === null) return true;
  if ("inner" in node) return mayTake(node.inner, value);
  if (node.kind === "union") return node.members.some((member) => mayTake(member, value));
  if (node.kind === "literal") return node.values.has(value as Literal);
  if (node.kind === "list") return Array.isArray(value);
  node.kind satisfies JsonType | "unknown" | "opaque" | "never" | "named";
  return kind === typeOf(value) || kind === "unknown" || kind === "opaque";
}

type JsonType = "string" | "number" | "boolean" | "null" | "object";

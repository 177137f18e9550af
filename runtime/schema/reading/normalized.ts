// The core models no more of a user's schema than it needs, and only notes the rest. A fold that
// must understand every constraint has such a tree read again.

import { toDocument } from "../json-schema.js";
import { constrains } from "../keywords.js";
import { isOptional, perNode, resolve, type Node } from "../node.js";
import { childrenOf, requiredIf } from "../rewrite.js";
import { fromAnySchema } from "./any-schema.js";

/** Whether a second reading could say more about a node. */
function isHalfRead(node: Node): boolean {
  if (node.kind === "never") return false;
  // A user's scalar that has an id, and further checks where it is used.
  if (node.kind === "named" && node.rules && resolve(node).kind !== "list") return true;
  const constraints = Object.keys(node.notes ?? {}).filter(constrains);
  // A noted format or pattern is one that no rule can check, so it would only be noted again.
  return constraints.some((keyword) => keyword !== "format" && keyword !== "pattern");
}

export const normalized = perNode((tree: Node): Node => {
  const reached = new Set([tree]);
  for (const node of reached) {
    if (isHalfRead(node)) return requiredIf(!isOptional(tree), fromAnySchema(toDocument(tree)));
    for (const next of node.kind === "named" ? [node.target()] : childrenOf(node))
      reached.add(next);
  }
  return tree;
});

// The core models no more of a user's schema than it needs, and only notes the rest. A fold that
// must understand every constraint has such a tree read again.

import { toDocument } from "../json-schema.js";
import { constrains } from "../keywords.js";
import { perNode, type Node } from "../node.js";
import { childrenOf } from "../rewrite.js";
import { fromAnySchema } from "./any-schema.js";

/** A noted format or pattern is one that no rule can check, so it would only be noted again. */
function mayBeModelled(keyword: string): boolean {
  return constrains(keyword) && keyword !== "format" && keyword !== "pattern";
}

export const normalized = perNode((tree: Node): Node => {
  const reached = new Set([tree]);
  for (const node of reached) {
    const isNoted = node.kind !== "never" && Object.keys(node.notes ?? {}).some(mayBeModelled);
    if (isNoted) return fromAnySchema(toDocument(tree));
    for (const next of node.kind === "named" ? [node.target()] : childrenOf(node))
      reached.add(next);
  }
  return tree;
});

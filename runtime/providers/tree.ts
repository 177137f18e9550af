// Walking and rewriting a tool's input, as a model sends it: conversions are their wire forms.

import { lazy } from "../base/lazy.js";
import { entryOf } from "../schema/maps.js";
import type { NamedNode, Node } from "../schema/node.js";
import { childrenOf, mapChildren, unwrap } from "../schema/rewrite.js";
import { edited } from "../schema/subschemas.js";

/** Keys from the root. `*` stands for any key of a record. */
export type Path = readonly string[];
export type Report = (path: Path, message: string) => void;

/** The definitions that a node's unmodelled keywords refer to. */
export function mentionedBy(node: Node): NamedNode[] {
  const { definitionAt, notes } = node;
  const mentioned: NamedNode[] = [];
  if (!definitionAt) return mentioned;
  edited({ ...(node.kind === "opaque" && node.json), ...notes }, ({ $ref }) => {
    const definition = typeof $ref === "string" && definitionAt($ref);
    if (definition) mentioned.push(definition);
  });
  return mentioned;
}

/** Every node as it is written out: a definition once, and any other node at each of its uses. */
export function nodesOf(root: Node): Node[] {
  const nodes = [root];
  const definitions = new Set<Node>();
  for (const node of nodes) {
    for (const child of childrenOf(node)) nodes.push(child);
    for (const { target } of node.kind === "named" ? [node] : mentionedBy(node)) {
      if (!definitions.has(target())) nodes.push(target());
      definitions.add(target());
    }
  }
  return nodes;
}

/** Makes references to converted definitions. Each is converted once, under its first use's path. */
export function referrer(
  convert: (definition: Node, path: Path) => Node,
): (reference: NamedNode, path: Path) => NamedNode {
  const targets = new Map<Node, () => Node>();
  return (reference, path) => {
    const target = entryOf(targets, reference.target(), (given) =>
      lazy(() => convert(given, path)),
    );
    return { ...reference, target };
  };
}

/** Replaces every node, from the root down. The new tree has no conversion and no foreign node. */
export function rewrite(root: Node, replace: (node: Node, path: Path) => Node): Node {
  const refer = referrer(visit);

  function visit(given: Node, path: Path): Node {
    if ("wire" in given) return visit(unwrap(given, given.wire), path);
    const node = replace(given, path);
    if (node.kind === "named") return refer(node, path);
    const copy = mapChildren(node, (child, key) =>
      visit(child, key === undefined ? path : [...path, key]),
    );
    if (!node.definitionAt) return copy;
    const definitionAt = (reference: string): NamedNode | undefined => {
      const definition = node.definitionAt!(reference);
      return definition && refer(definition, path);
    };
    return { ...copy, definitionAt };
  }

  const tree = visit(root, []);
  // Definitions are converted on first use, and `replace` may have something to report.
  nodesOf(tree);
  return tree;
}

// Changed copies of nodes and trees.

import { lazy } from "../base/lazy.js";
import type { NamedNode, Node } from "./node.js";

/** The node that a wrapper holds, with the wrapper's rules and notes added. */
export function unwrap(wrapper: Node, inner: Node): Node {
  if (!wrapper.rules && !wrapper.notes) return inner;
  const rules = [...(inner.rules ?? []), ...(wrapper.rules ?? [])];
  return { ...inner, rules, notes: { ...inner.notes, ...wrapper.notes } };
}

/** A copy of the node, with each node directly below it replaced. No name is followed. */
export function mapChildren(node: Node, map: (child: Node, ...steps: string[]) => Node): Node {
  switch (node.kind) {
    case "string":
    case "number":
    case "boolean":
    case "null":
    case "literal":
    case "unknown":
    case "never":
    case "opaque":
    case "named":
      return node;
    case "conversion":
    case "foreign":
      return { ...node, wire: map(node.wire) };
    case "optional":
    case "nullable":
      return { ...node, inner: map(node.inner) };
    case "union":
      return { ...node, members: node.members.map((member) => map(member)) };
    case "list":
      return {
        ...node,
        head: node.head.map((item) => map(item)),
        rest: node.rest && map(node.rest),
        tail: node.tail.map((item) => map(item)),
      };
    case "object":
      return {
        ...node,
        fields: new Map([...node.fields].map(([key, field]) => [key, map(field, key)])),
        patterns: node.patterns?.map(([pattern, value]) => [pattern, map(value, "*")] as const),
        rest: node.rest && map(node.rest, "*"),
        keys: node.keys && map(node.keys),
      };
  }
}

/** Makes a node's replacement. `below` gives a copy of a node whose children have been replaced. */
type Change = (node: Node, below: (node: Node) => Node) => Node;

/** Makes changed copies of trees. Each definition is changed once, when it is first asked for. */
export function createRewriter(change: Change): (root: Node) => Node {
  const targets = new WeakMap<NamedNode["target"], NamedNode["target"]>();
  const visit = (node: Node): Node => change(node, below);

  function below(node: Node): Node {
    if (node.kind !== "named") return mapChildren(node, visit);
    const target = targets.get(node.target) ?? lazy(() => visit(node.target()));
    targets.set(node.target, target);
    return { ...node, target };
  }
  return visit;
}

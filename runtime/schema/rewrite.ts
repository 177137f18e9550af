import { lazy } from "../base/lazy.js";
import type { NamedNode, Node } from "./node.js";

/** Makes a node's replacement. `below` gives a copy of a node whose children have been replaced. */
export type Change = (node: Node, below: (node: Node) => Node) => Node;

/** Makes changed copies of trees. Each definition is changed once, when it is first asked for. */
export function createRewriter(change: Change): (root: Node) => Node {
  const targets = new WeakMap<NamedNode["target"], NamedNode["target"]>();
  const visit = (node: Node): Node => change(node, below);

  function below(node: Node): Node {
    switch (node.kind) {
      case "string":
      case "number":
      case "boolean":
      case "null":
      case "unknown":
      case "never":
      case "literal":
      case "opaque":
        return node;
      case "optional":
      case "nullable":
        return { ...node, inner: visit(node.inner) };
      case "conversion":
      case "foreign":
        return { ...node, wire: visit(node.wire) };
      case "union":
        return { ...node, members: node.members.map(visit) };
      case "list": {
        const rest = node.rest && visit(node.rest);
        return { ...node, head: node.head.map(visit), rest, tail: node.tail.map(visit) };
      }
      case "object":
        return {
          ...node,
          fields: new Map([...node.fields].map(([key, field]) => [key, visit(field)])),
          patterns: node.patterns?.map(([pattern, value]) => [pattern, visit(value)]),
          rest: node.rest && visit(node.rest),
        };
      case "named": {
        const target = targets.get(node.target) ?? lazy(() => visit(node.target()));
        targets.set(node.target, target);
        return { ...node, target };
      }
    }
  }
  return visit;
}

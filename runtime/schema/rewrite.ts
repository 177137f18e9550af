// Changed copies of nodes and trees.

import { lazy } from "../base/lazy.js";
import { entryOf } from "./maps.js";
import type { NamedNode, Node } from "./node.js";

export function requiredIf(isRequired: boolean, inner: Node): Node {
  return isRequired ? inner : { kind: "optional", inner };
}

/** The node that a wrapper holds, with the wrapper's rules and notes added. */
export function unwrap(wrapper: Node, inner: Node): Node {
  if (!wrapper.rules && !wrapper.notes) return inner;
  const rules = [...(inner.rules ?? []), ...(wrapper.rules ?? [])];
  const definitionAt = inner.definitionAt ?? wrapper.definitionAt;
  return { ...inner, rules, notes: { ...inner.notes, ...wrapper.notes }, definitionAt };
}

type Scalar = "string" | "number" | "boolean" | "null" | "literal";
type Childless = { kind: Scalar | "unknown" | "never" | "opaque" | "named" };

/** `key` is that of an object's field, or `*` for the keys that it does not name. */
type MapChild = (child: Node, key?: string) => Node;

/** A copy of the node, with each node directly below it replaced. No name is followed. */
export function mapChildren(node: Node, map: MapChild): Node {
  const mapAll = (nodes: readonly Node[]): Node[] => nodes.map((child) => map(child));
  if ("wire" in node) return { ...node, wire: map(node.wire) };
  if ("inner" in node) return { ...node, inner: map(node.inner) };
  if (node.kind === "union") return { ...node, members: mapAll(node.members) };
  if (node.kind === "list") {
    const { head, rest, tail } = node;
    return { ...node, head: mapAll(head), rest: rest && map(rest), tail: mapAll(tail) };
  }
  if (node.kind !== "object") return node satisfies Childless;
  const { fields, patterns, rest, keys } = node;
  return {
    ...node,
    fields: new Map([...fields].map(([key, field]) => [key, map(field, key)])),
    patterns: patterns?.map(([pattern, value]) => [pattern, map(value, "*")] as const),
    rest: rest && map(rest, "*"),
    keys: keys && map(keys),
  };
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  mapChildren(node, (child) => {
    children.push(child);
    return child;
  });
  return children;
}

/** Makes a node's replacement. `below` gives a copy of a node whose children have been replaced. */
type Change = (node: Node, below: (node: Node) => Node) => Node;

/** Makes changed copies of trees. Each definition is changed once, when it is first asked for. */
export function createRewriter(change: Change): (root: Node) => Node {
  const targets = new WeakMap<NamedNode["target"], NamedNode["target"]>();
  const visit = (node: Node): Node => change(node, below);

  function below(node: Node): Node {
    if (node.kind !== "named") return mapChildren(node, visit);
    const target = entryOf(targets, node.target, (given) => lazy(() => visit(given())));
    return { ...node, target };
  }
  return visit;
}

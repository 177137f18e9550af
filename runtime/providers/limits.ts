// Holds strict forms to a provider's limits, since one tool past a limit fails the whole request.

import { isOptional, leavesOf, type Node } from "../schema/node.js";
import { childrenOf } from "../schema/rewrite.js";
import type { Limits, Measure, StrictSubset } from "./dialects.js";
import { NotStrict } from "./encoding.js";
import { nodesOf } from "./tree.js";

const sum = (counts: number[]): number => counts.reduce((a, b) => a + b, 0);
const largest = (counts: number[]): number => counts.reduce((a, b) => Math.max(a, b), 0);
const characters = (texts: string[]): number => sum(texts.map((text) => text.length));

const keysOf = (node: Node): string[] => (node.kind === "object" ? [...node.fields.keys()] : []);
const fieldsOf = (node: Node): Node[] => (node.kind === "object" ? [...node.fields.values()] : []);
const valuesOf = (node: Node): string[] =>
  node.kind === "literal" ? [...node.values].map(String) : [];
const wordsOf = (node: Node): string[] => [...keysOf(node), ...valuesOf(node)];

/** Objects within objects. OpenAI's own Java validator follows no reference either. */
function levels(node: Node): number {
  return (node.kind === "object" ? 1 : 0) + largest(childrenOf(node).map(levels));
}

/** Counts a definition at each of its uses. How the provider counts is not known, so this is safe. */
function atEachUse(root: Node, own: (node: Node) => number): number {
  const counts = new Map<Node, number>();
  function count(node: Node): number {
    if (!counts.has(node)) {
      // A node that is met within itself has no end.
      counts.set(node, Infinity);
      const below = node.kind === "named" ? [node.target()] : childrenOf(node);
      counts.set(node, own(node) + sum(below.map(count)));
    }
    return counts.get(node)!;
  }
  return count(root);
}

function measuresOf(root: Node): Record<Measure, () => number> {
  const nodes = nodesOf(root);
  const references = nodes.filter((node) => node.kind === "named");
  const definitions = new Map(references.map(({ name, target }) => [target(), name]));
  const enums = nodes.map(valuesOf).filter((values) => values.length > 1);
  const words = nodes.flatMap(wordsOf);
  const isUnion = (node: Node): boolean => leavesOf(node).length > 1;
  return {
    "strict tools": () => 1,
    properties: () => nodes.flatMap(keysOf).length,
    "levels of nesting": () =>
      Math.max(levels(root), 1 + largest([...definitions.keys()].map(levels))),
    "enum values": () => enums.flat().length,
    "characters in names and values": () => characters([...definitions.values(), ...words]),
    "characters in an enum of over 250 values": () =>
      largest(enums.filter((values) => values.length > 250).map(characters)),
    "keys and literals with a line break or a quote": () =>
      words.filter((word) => /["\n]/.test(word)).length,
    "optional keys": () => atEachUse(root, (node) => fieldsOf(node).filter(isOptional).length),
    "keys with a union type": () =>
      atEachUse(root, (node) => fieldsOf(node).filter(isUnion).length),
  };
}

/** What a request has spent once it has this form too. Throws `NotStrict` past a limit. */
export function spend(spent: Limits, root: Node, subset: StrictSubset): Limits {
  const { provider, recursion, perSchema, perRequest } = subset;
  const measures = measuresOf(root);
  const isRecursive = (): boolean => atEachUse(root, () => 0) === Infinity;
  if (recursion === "none" && isRecursive())
    throw new NotStrict(`${provider} takes no recursive schema`);

  function add(before: Limits, limits: Limits, scope: string): Limits {
    const after: Limits = {};
    for (const [name, limit] of Object.entries(limits) as [Measure, number][]) {
      const count = (before[name] ?? 0) + measures[name]();
      if (count > limit)
        throw new NotStrict(
          `${provider} allows ${limit} ${name} in a ${scope}, and this makes ${count}`,
        );
      after[name] = count;
    }
    return after;
  }
  add({}, perSchema, "schema");
  return add(spent, perRequest, "request");
}

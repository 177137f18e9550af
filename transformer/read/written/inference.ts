// What `infer U`, or a call's type parameter, stands for: found by laying a pattern over a type.

import type { Node } from "../../compiler/compiler.js";
import {
  isPrimitive,
  leavesOf,
  NO_SCOPE,
  settled,
  simple,
  type Leaf,
  type Reading,
  type Scope,
  type Written,
} from "./readings.js";
import type { Syntax } from "./syntax.js";

const MAX_DEPTH = 5;

/** A pattern, given the scope in which to read it, and what it is laid over. */
export type Pair = [pattern: (scope: Scope) => Reading[], source: Reading[]];

/** True of `T extends Promise<infer U>` and the like, where `T` is a primitive. */
export function cannotMatch(pattern: readonly Reading[], source: readonly Reading[]): boolean {
  const isContainer = ({ kind }: Leaf): boolean => ["object", "list", "function"].includes(kind);
  return leavesOf(pattern).every(isContainer) && leavesOf(source).every(isPrimitive);
}

/** The scope, with each of these type parameters bound to what stands in its place. */
export function inferInto(
  syntax: Syntax,
  scope: Scope,
  parameters: readonly Node[],
  pairs: readonly Pair[],
): Scope {
  if (parameters.length === 0) return scope;
  const { members, values } = syntax;
  const found = new Map<Node, Reading[]>(parameters.map((node) => [node, []]));
  const read = (written: Written | undefined): Reading[] =>
    written ? syntax.readingsOf(written) : [];

  function pairsInside(pattern: Leaf, source: Leaf): [Reading[], Reading[]][] {
    if (pattern.kind === "list" && source.kind === "list") {
      const isUniform = (list: typeof pattern): boolean => list.elements.length === 1;
      const count = Math.max(pattern.elements.length, source.elements.length);
      return Array.from({ length: count }, (_, index) => [
        read(pattern.elements[isUniform(pattern) ? 0 : index]),
        read(source.elements[isUniform(source) ? 0 : index]),
      ]);
    }
    if (pattern.kind === "function" && source.kind === "function") {
      return [
        [values.parametersOf(pattern), values.parametersOf(source)],
        [values.resultOf(pattern), values.resultOf(source)],
      ];
    }
    if (pattern.kind !== "object" || source.kind !== "object" || pattern.scope.size === 0)
      return [];
    const twin = members.lendersOf([source]).find(({ node }) => node === pattern.node);
    if (twin)
      return [...pattern.scope].map(([key, value]) => [read(value), read(twin.scope.get(key))]);
    return [
      [members.unnamedValuesOf([pattern]), members.unnamedValuesOf([source])],
      ...members
        .namesOf([pattern])
        .map((name): [Reading[], Reading[]] => [
          members.valuesAt([pattern], { name }),
          members.valuesAt([source], { name }),
        ]),
    ];
  }

  function lay(pattern: readonly Reading[], source: readonly Reading[], depth: number): void {
    for (const part of leavesOf(pattern)) {
      found.get(part.node)?.push(...source);
      if (depth === MAX_DEPTH) continue;
      for (const other of leavesOf(source))
        for (const inner of pairsInside(part, other)) lay(...inner, depth + 1);
    }
  }

  const open = new Map(scope);
  for (const node of parameters)
    open.set(node, settled(node, simple({ node, scope: NO_SCOPE }, "opaque")));
  for (const [pattern, source] of pairs) lay(pattern(open), source, 0);

  const bound = new Map(open);
  for (const [node, readings] of found)
    if (readings.length > 0) bound.set(node, settled(node, syntax.keys.distinct(readings)));
  return bound;
}

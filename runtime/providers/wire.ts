// A strict schema, as it is sent. What the way back must know hangs on symbols, which JSON omits.

import { literalsOf } from "../schema/root.js";

/** How a value of this schema stands for another. */
export const ENCODING = Symbol("encoding");
/** On an object: the keys for which `null` means absent. */
export const NULL_IS_ABSENT = Symbol("null is absent");
/** On a `$ref`: its definition. */
export const TARGET = Symbol("target");
/** On a union: where it stands in the arguments. */
export const PATH = Symbol("path");

export type Encoding = "entries" | "tuple" | "json" | "null";

/** It has one `type`, or `anyOf`, or `$ref`. An empty `anyOf` allows nothing. */
export type Wire = {
  [keyword: string]: unknown;
  type?: string;
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Wire>;
  required?: string[];
  items?: Wire;
  anyOf?: Wire[];
  $defs?: Record<string, Wire>;
  [ENCODING]?: Encoding;
  [NULL_IS_ABSENT]?: ReadonlySet<string>;
  [TARGET]?: () => Wire;
  [PATH]?: readonly string[];
};

/** Why a tool is sent as it was published. */
export class NotStrict extends Error {
  constructor(
    message: string,
    readonly path: readonly string[] = [],
  ) {
    super(message);
  }
}

export function kindOf({ type }: Wire): string | undefined {
  return type === "integer" ? "number" : type;
}

export function propertyOf({ properties }: Wire, key: string): Wire | undefined {
  return properties && Object.hasOwn(properties, key) ? properties[key] : undefined;
}

/** The alternatives, with unions opened and references followed. */
export function leavesOf(wire: Wire): Wire[] {
  if (wire.type) return [wire];
  const found = new Set([wire]);
  for (const each of found)
    for (const next of each[TARGET] ? [each[TARGET]()] : (each.anyOf ?? [])) found.add(next);
  return [...found].filter((each) => each.type);
}

export function takesNull(wire: Wire): boolean {
  return leavesOf(wire).some(({ type }) => type === "null");
}

export function childrenOf({ properties = {}, items, anyOf = [] }: Wire): Wire[] {
  return [...Object.values(properties), ...(items ? [items] : []), ...anyOf];
}

/** Every schema that is written out, each definition once. */
export function nodesOf(root: Wire): Wire[] {
  const nodes = [root, ...Object.values(root.$defs ?? {})];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

/** As plain JSON, with a scalar or `null` in its short form. */
export function toJson(root: Wire): Record<string, unknown> {
  const copy = JSON.parse(JSON.stringify(root)) as Wire;
  for (const node of nodesOf(copy)) {
    const [first, second, third] = node.anyOf ?? [];
    if (!first?.type || childrenOf(first).length > 0 || first.properties || literalsOf(first))
      continue;
    if (third || first.type === "null" || second?.type !== "null" || Object.keys(second).length > 1)
      continue;
    if (Object.keys(first).some((keyword) => keyword in node)) continue;
    delete node.anyOf;
    Object.assign(node, first, { type: [first.type, "null"] });
  }
  return copy;
}

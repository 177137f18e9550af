// A tree has no intersection, so schemas that apply together are written as one, where that is exact.

import type { JsonSchema } from "../base/descriptor.js";
import { keywordsOf, listOf, targetOf } from "./subschemas.js";

/** A recursive type can be merged without end, so merging stops at this nesting. */
export const MAX_NESTED_MERGES = 4;

/** These change the meaning of keywords beside them. */
const UNMERGEABLE = /^(patternProperties|prefixItems)$/;
/** An object's keys are pooled, and of prose the first is kept. */
const MAY_DIFFER =
  /^(properties|additionalProperties|required|title|description|default|examples)$/;

const both = (a: unknown, b: unknown): unknown =>
  a === undefined || b === undefined ? (a ?? b) : { allOf: [a, b] };

/** What two schemas say together, unless one schema cannot say it. */
function sumOf(a: JsonSchema, b: JsonSchema, poolsKeys?: boolean): JsonSchema | undefined {
  const sum = { ...b, ...a };
  for (const name in b)
    if (UNMERGEABLE.test(name) || (sum[name] !== b[name] && !MAY_DIFFER.test(name))) return;

  const restOf = ({ additionalProperties: rest }: JsonSchema): unknown =>
    poolsKeys && rest === false ? undefined : rest;
  const schemaAt = (side: JsonSchema, key: string): unknown =>
    Object.hasOwn(side.properties ?? {}, key) ? (side.properties as JsonSchema)[key] : restOf(side);
  if (sum.required) sum.required = [...new Set([a.required, b.required].flatMap(listOf))];
  if (sum.properties) {
    const keys = Object.keys({ ...(a.properties as object), ...(b.properties as object) });
    const entries = keys.map((key) => [key, both(schemaAt(a, key), schemaAt(b, key))]);
    sum.properties = Object.fromEntries(entries);
  }
  if ("additionalProperties" in sum) sum.additionalProperties = both(restOf(a), restOf(b)) ?? false;
  return sum;
}

/** The keywords of a schema, of its `$ref` and of the parts of its `allOf`, which all apply. */
export function flattened(schema: JsonSchema, document: JsonSchema): JsonSchema[] {
  const parts: JsonSchema[] = [];
  const reached = new Set<unknown>([schema]);
  for (const each of reached) {
    const { $ref, allOf, ...keywords } = keywordsOf(each);
    const target = targetOf(document, $ref);
    if (target !== undefined) reached.add(target);
    else if ($ref) keywords.$ref = $ref;
    for (const part of listOf(allOf)) reached.add(part);
    parts.push(keywords);
  }
  return parts;
}

/** With `poolsKeys`, a closed part still takes the keys that another part takes. */
export function merged(parts: JsonSchema[], poolsKeys?: boolean): JsonSchema | undefined {
  let sum: JsonSchema | undefined = {};
  for (const part of parts) sum &&= sumOf(sum, part, poolsKeys);
  return sum;
}

/** An object that is also a union, as a union of objects. */
export function distributed(schema: JsonSchema): JsonSchema | undefined {
  const keyword = schema.anyOf ? "anyOf" : "oneOf";
  if (schema.type !== "object" || !schema[keyword]) return undefined;
  const { [keyword]: held, description, ...shared } = keywordsOf(schema);
  const members = listOf(held).map(keywordsOf);
  // An object stays one, where the members only add to what it says of its keys.
  if (shared.properties && !members.some(({ type, $ref }) => type ?? $ref)) return undefined;
  const union = { [keyword]: members.map((member) => ({ allOf: [shared, member] })) };
  return description ? { ...union, description } : union;
}

// A tree has no intersection, so schemas that apply together are written as one, where that is exact.

import type { JsonSchema } from "../base/descriptor.js";
import { keywordsOf, listOf, targetOf } from "./subschemas.js";

/** A recursive type can be merged without end, so merging stops at this nesting. */
export const MAX_NESTED_MERGES = 3;

/** These change the meaning of keywords beside them. */
const UNMERGEABLE = /^(patternProperties|prefixItems)$/;
/** An object's keys are pooled, and of prose the first is kept. */
const MAY_DIFFER =
  /^(properties|additionalProperties|required|title|description|default|examples)$/;

const both = (a: unknown, b: unknown): unknown =>
  a === undefined || b === undefined ? (a ?? b) : { allOf: [a, b] };

function schemaAt({ properties, additionalProperties }: JsonSchema, key: string): unknown {
  const isNamed = Object.hasOwn(properties ?? {}, key);
  return isNamed ? (properties as JsonSchema)[key] : additionalProperties;
}

/** What two schemas say together, unless one schema cannot say it. */
function sumOf(a: JsonSchema, b: JsonSchema): JsonSchema | undefined {
  const sum = { ...b, ...a };
  for (const name in b)
    if (UNMERGEABLE.test(name) || (sum[name] !== b[name] && !MAY_DIFFER.test(name))) return;
  if (sum.required) sum.required = [...new Set([a.required, b.required].flatMap(listOf))];
  if (sum.properties) {
    const keys = Object.keys({ ...(a.properties as object), ...(b.properties as object) });
    const entries = keys.map((key) => [key, both(schemaAt(a, key), schemaAt(b, key))]);
    sum.properties = Object.fromEntries(entries);
  }
  if ("additionalProperties" in sum)
    sum.additionalProperties = both(a.additionalProperties, b.additionalProperties);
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

export function merged(parts: JsonSchema[]): JsonSchema | undefined {
  return parts.reduce<JsonSchema | undefined>((sum, part) => sum && sumOf(sum, part), {});
}

/** A union with what stands beside it inside each member. Any other schema stays as it is. */
export function distributed(schema: JsonSchema): JsonSchema {
  const keyword = schema.anyOf ? "anyOf" : "oneOf";
  const { [keyword]: held, description, ...shared } = schema;
  const members = listOf(held).map(keywordsOf);
  // An object stays one, where the members only add to what it says of its keys.
  if (!members.some(({ type, $ref }) => type ?? $ref)) return schema;
  const union = { [keyword]: members.map((member) => ({ allOf: [shared, member] })) };
  return description ? { ...union, description } : union;
}

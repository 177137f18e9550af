// What cannot be reasoned about can still be unchanged, but for its prose, order and names.

import type { JsonSchema } from "../base/descriptor.js";
import { isRecord } from "../base/json.js";
import { toDocument } from "../schema/json-schema.js";
import { constrains } from "../schema/keywords.js";
import { perNode, type Node } from "../schema/node.js";
import { subschemasOf, targetOf, withReferences } from "../schema/subschemas.js";

/** The lists whose order means nothing. */
const UNORDERED = /^(required|enum|type|anyOf|oneOf|allOf)$/;
/** What these point at depends on more than the schema that holds them. */
const DYNAMIC = /^\$(dynamic|recursive)Ref$/;

/** JSON in which each object's keys are sorted. */
function sortedText(value: unknown): string {
  return JSON.stringify(value, (_, each: unknown) => {
    if (!isRecord(each)) return each;
    return Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** Drops the prose of a schema and sorts its lists, in place. False if it has a dynamic part. */
function normalize(schema: JsonSchema): boolean {
  for (const keyword of Object.keys(schema)) if (!constrains(keyword)) delete schema[keyword];
  if (!subschemasOf(schema).every(([below]) => normalize(below))) return false;
  for (const [keyword, value] of Object.entries(schema)) {
    if (DYNAMIC.test(keyword)) return false;
    if (UNORDERED.test(keyword) && Array.isArray(value))
      schema[keyword] = JSON.parse(`[${value.map(sortedText).sort().join()}]`);
  }
  return true;
}

/** Null if some part cannot be seen. Definitions go by the order in which they are met. */
const fingerprintOf = perNode((node: Node): string | null => {
  const document = toDocument(node);
  const numbers = new Map<unknown, number>([[document, 0]]);

  function numbered(reference: string): string {
    const definition = targetOf(document, reference);
    if (!numbers.has(definition)) numbers.set(definition, numbers.size);
    return String(numbers.get(definition));
  }

  const parts: JsonSchema[] = [];
  for (const part of numbers.keys()) {
    if (part === undefined) return null;
    const copy = JSON.parse(JSON.stringify(part)) as JsonSchema;
    if (!normalize(copy)) return null;
    parts.push(withReferences(JSON.parse(sortedText(copy)) as JsonSchema, numbered));
  }
  return JSON.stringify(parts);
});

export function isSame(a: Node, b: Node): boolean {
  return fingerprintOf(a) !== null && fingerprintOf(a) === fingerprintOf(b);
}

// What cannot be reasoned about can still be unchanged.

import type { JsonSchema } from "../base/descriptor.js";
import { referenceTo, toJsonSchema } from "../schema/json-schema.js";
import { constrains, subschemasOf, withReferences } from "../schema/keywords.js";
import { perNode, type Node } from "../schema/node.js";

/** The lists whose order means nothing. */
const UNORDERED = /^(required|enum|type|anyOf|oneOf|allOf)$/;
/** What these point at depends on more than the schema that holds them. */
const DYNAMIC = /^\$(dynamic|recursive)Ref$/;

function sortKeys(object: JsonSchema): void {
  for (const key of Object.keys(object).sort()) {
    const value = object[key];
    delete object[key];
    Object.defineProperty(object, key, { value, enumerable: true, configurable: true });
  }
}

/** Drops the prose of a schema and puts it in order, in place. False if it has a dynamic part. */
function normalize(schema: JsonSchema): boolean {
  if (!subschemasOf(schema).every(([below]) => normalize(below))) return false;
  for (const [keyword, value] of Object.entries(schema)) {
    if (DYNAMIC.test(keyword)) return false;
    if (!constrains(keyword)) {
      delete schema[keyword];
    } else if (keyword === "properties") {
      sortKeys(value as JsonSchema);
    } else if (UNORDERED.test(keyword) && Array.isArray(value)) {
      const texts = value.map((each) => JSON.stringify(each)).sort();
      schema[keyword] = texts.map((text) => JSON.parse(text) as unknown);
    }
  }
  sortKeys(schema);
  return true;
}

/** A text that depends on neither prose, order nor names. Null if some part cannot be seen. */
const fingerprintOf = perNode((node: Node): string | null => {
  const { schema, defs } = toJsonSchema(node);
  const byReference = new Map(Object.entries(defs).map(([name, def]) => [referenceTo(name), def]));
  const numbers = new Map([[schema, 0]]);
  const parts: JsonSchema[] = [];
  let isWhole = true;

  function numbered(reference: string): string {
    const definition = byReference.get(reference);
    if (!definition) isWhole = false;
    else if (!numbers.has(definition)) numbers.set(definition, numbers.size);
    return String(numbers.get(definition!));
  }

  for (const part of numbers.keys()) {
    const copy = JSON.parse(JSON.stringify(part)) as JsonSchema;
    if (!normalize(copy)) return null;
    parts.push(withReferences(copy, numbered));
  }
  return isWhole ? JSON.stringify(parts) : null;
});

export function isSame(a: Node, b: Node): boolean {
  return fingerprintOf(a) !== null && fingerprintOf(a) === fingerprintOf(b);
}

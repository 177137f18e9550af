// How the schemas of one JSON Schema document hold each other, and point at each other.

import type { JsonSchema } from "../base/descriptor.js";
import { isRecord } from "../base/json.js";

const HOLDS_DATA = /^(const|enum|default|examples?)$/;
const HOLDS_BY_KEY = /^(properties|patternProperties|dependen\w+|\$defs)$/;

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** A copy of a schema's keywords, less those that are about the whole document. */
export function keywordsOf(schema: unknown): JsonSchema {
  if (!isRecord(schema)) return schema === false ? { not: {} } : {};
  const { $schema: _, $id: _id, $defs: _defs, definitions: _definitions, ...keywords } = schema;
  return keywords;
}

/** The schemas directly below one, each with the keyword that holds it. */
export function subschemasOf(schema: JsonSchema): [JsonSchema, string][] {
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (HOLDS_DATA.test(keyword)) return [];
    const held = HOLDS_BY_KEY.test(keyword) ? Object.values(value ?? {}) : [value].flat();
    return held.filter(isRecord).map((each): [JsonSchema, string] => [each, keyword]);
  });
}

/** The schema with each `$ref` replaced, if `replace` has something for it. */
export function withReferences(
  schema: JsonSchema,
  replace: (reference: string) => string | undefined,
): JsonSchema {
  const text = JSON.stringify(schema);
  if (!text.includes("$ref")) return schema;
  const pending = [JSON.parse(text) as JsonSchema];
  for (const each of pending) {
    if (typeof each.$ref === "string") each.$ref = replace(each.$ref) ?? each.$ref;
    for (const [below] of subschemasOf(each)) pending.push(below);
  }
  return pending[0]!;
}

export function referenceTo(name: string): string {
  return `#/$defs/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** The keys in a reference such as `#/$defs/Page`. */
export function stepsOf(reference: string): string[] {
  const steps = reference.split("/").slice(1);
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** What a reference points at in its own document. No other document is looked at. */
export function targetOf(document: JsonSchema, reference: unknown): unknown {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
  return stepsOf(reference).reduce<unknown>((holder, step) => {
    // Some writers escape a name as in a URL, and others do not.
    const spellings = [step, step.replace(/%[2-7][\da-f]/gi, decodeURIComponent)];
    const key = spellings.find((each) => Object.hasOwn(Object(holder), each));
    return key === undefined ? undefined : (holder as JsonSchema)[key];
  }, document);
}

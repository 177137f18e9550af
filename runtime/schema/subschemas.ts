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
  const found: [JsonSchema, string][] = [];
  for (const [keyword, value] of Object.entries(schema)) {
    if (value !== Object(value) || HOLDS_DATA.test(keyword)) continue;
    const holdsMany = Array.isArray(value) || HOLDS_BY_KEY.test(keyword);
    for (const each of holdsMany ? Object.values(value as object) : [value])
      if (isRecord(each)) found.push([each, keyword]);
  }
  return found;
}

/** A copy of a schema, in which `edit` has changed it and each schema below it. */
export function edited(schema: JsonSchema, edit: (each: JsonSchema) => void): JsonSchema {
  const pending = [JSON.parse(JSON.stringify(schema)) as JsonSchema];
  for (const each of pending) {
    for (const [below] of subschemasOf(each)) pending.push(below);
    edit(each);
  }
  return pending[0]!;
}

/** The schema with each `$ref` replaced, if `replace` has something for it. */
export function withReferences(
  schema: JsonSchema,
  replace: (reference: string) => string | undefined,
): JsonSchema {
  if (!JSON.stringify(schema).includes("$ref")) return schema;
  return edited(schema, (each) => {
    if (typeof each.$ref === "string") each.$ref = replace(each.$ref) ?? each.$ref;
  });
}

export function referenceTo(name: string): string {
  return `#/$defs/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** The keys in a reference such as `#/$defs/Page`. Some writers escape them as in a URL. */
export function stepsOf(reference: string): string[] {
  const steps = reference
    .replace(/%[2-7][\da-f]/gi, decodeURIComponent)
    .split("/")
    .slice(1);
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** What a reference points at in its own document. No other document is looked at. */
export function targetOf(document: JsonSchema, reference: unknown): unknown {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
  let target: JsonSchema | undefined = document;
  for (const step of stepsOf(reference)) target = target?.[step] as JsonSchema | undefined;
  return target;
}

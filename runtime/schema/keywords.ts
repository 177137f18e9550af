// JSON Schema's keywords: which of them bear on validity, and which hold other schemas.

import type { JsonSchema } from "../base/descriptor.js";
import { isRecord } from "../base/json.js";

const words = (text: string): string[] => text.split(/\s+/);

const OF_NUMBERS = words("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf format");

/** The keywords that say nothing about a value of any other type. */
export const KEYWORDS_OF_TYPE: Record<string, string[]> = {
  null: [],
  boolean: [],
  number: OF_NUMBERS,
  integer: OF_NUMBERS,
  string: words("minLength maxLength pattern format"),
  array: words(`minItems maxItems uniqueItems prefixItems items additionalItems unevaluatedItems
    contains minContains maxContains`),
  object: words(`properties patternProperties additionalProperties unevaluatedProperties required
    propertyNames minProperties maxProperties dependencies dependentRequired dependentSchemas`),
};

export const TYPED_KEYWORDS = new Set(Object.values(KEYWORDS_OF_TYPE).flat());

const CONSTRAINTS = new Set([
  ...TYPED_KEYWORDS,
  ...words("type nullable const enum anyOf oneOf allOf not if then else"),
  ...words("$ref $dynamicRef $recursiveRef"),
]);

/** Whether a keyword can get a value refused. Any other is prose, known or not. */
export function constrains(keyword: string): boolean {
  return CONSTRAINTS.has(keyword);
}

const HOLDS_DATA = /^(const|enum|dependentRequired)$/;
const BY_KEY = /^(properties|patternProperties|dependencies|dependentSchemas|\$defs)$/;

/** The schemas directly below one, each with the keyword that holds it. */
export function subschemasOf(schema: JsonSchema): [JsonSchema, string][] {
  const found: [JsonSchema, string][] = [];
  for (const [keyword, value] of Object.entries(schema)) {
    let held: unknown[] = [];
    if (BY_KEY.test(keyword)) held = Object.values(value ?? {});
    else if (constrains(keyword) && !HOLDS_DATA.test(keyword)) held = [value].flat();
    for (const each of held) if (isRecord(each)) found.push([each, keyword]);
  }
  return found;
}

/** A copy of a schema in which each `$ref` is replaced, if `replace` has something for it. */
export function withReferences(
  schema: JsonSchema,
  replace: (reference: string) => string | undefined,
): JsonSchema {
  const copy = JSON.parse(JSON.stringify(schema)) as JsonSchema;
  const pending = [copy];
  for (const each of pending) {
    if (typeof each.$ref === "string") each.$ref = replace(each.$ref) ?? each.$ref;
    for (const [below] of subschemasOf(each)) pending.push(below);
  }
  return copy;
}

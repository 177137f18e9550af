// JSON Schema's keywords: which of them bear on validity, and on which type.

import type { JsonSchema } from "../base/descriptor.js";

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

/** Removes a keyword, and gives its value. */
export function take(keywords: JsonSchema, name: string): unknown {
  const value = keywords[name];
  delete keywords[name];
  return value;
}

/** Removes the constraints, so that only the prose is left, and gives them. */
export function takeConstraints(keywords: JsonSchema): JsonSchema {
  const constraints: JsonSchema = {};
  for (const name of Object.keys(keywords).filter(constrains))
    constraints[name] = take(keywords, name);
  return constraints;
}

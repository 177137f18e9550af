// Keywords that say nothing of a value's structure: each is kept, or put into the description.

import type { JsonSchema } from "../base/descriptor.js";
import type { Dialect } from "./dialects.js";

export type Path = readonly string[];
export type Report = (path: Path, message: string) => void;

/** Keywords whose values are schemas, by how they hold them. */
export const NESTING = {
  one: ["items", "additionalProperties", "propertyNames"],
  list: ["anyOf", "oneOf", "allOf", "prefixItems"],
  map: ["properties", "patternProperties"],
};
const STRUCTURE = ["type", "enum", "const", "required", "$ref", ...Object.values(NESTING).flat()];

/** By the type of value that they bear on. */
const CONSTRAINTS: Record<string, string[]> = {
  string: ["minLength", "maxLength", "pattern", "format", "contentEncoding", "contentMediaType"],
  number: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "format"],
  array: ["minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains"],
  object: ["minProperties", "maxProperties", "dependentRequired"],
  any: ["not"],
};
const ALL_CONSTRAINTS = Object.values(CONSTRAINTS).flat();
/** Meant for programs, not for the model. */
const UNSPOKEN = /^(\$|_|x-|id$)/;

type Parts = Record<"structure" | "constraints" | "annotations", JsonSchema>;

export function split(schema: JsonSchema): Parts {
  const parts: Parts = { structure: {}, constraints: {}, annotations: {} };
  for (const [keyword, value] of Object.entries(schema)) {
    if (STRUCTURE.includes(keyword)) parts.structure[keyword] = value;
    else if (ALL_CONSTRAINTS.includes(keyword)) parts.constraints[keyword] = value;
    else if (!UNSPOKEN.test(keyword)) parts.annotations[keyword] = value;
  }
  return parts;
}

export function constraintsOn(type: string, schema: JsonSchema): JsonSchema {
  const keywords = [...(CONSTRAINTS[type === "integer" ? "number" : type] ?? []), "not"];
  return Object.fromEntries(Object.entries(schema).filter(([name]) => keywords.includes(name)));
}

/** Adds keywords to a schema, as far as the dialect has them, and the others as prose. */
export function restate<Schema extends JsonSchema>(
  schema: Schema,
  { description, ...keywords }: JsonSchema,
  dialect: Dialect,
  report: (message: string) => void,
): Schema {
  const kept: JsonSchema = {};
  const prose: string[] = [];
  for (const [keyword, value] of Object.entries(keywords)) {
    // Zod gives every integer these bounds, which tell a model nothing.
    const isImplied = value === Number.MAX_SAFE_INTEGER || value === Number.MIN_SAFE_INTEGER;
    if (isImplied || value === schema[keyword]) continue;
    const keeps = Object.hasOwn(dialect.keeps, keyword) && dialect.keeps[keyword]!(value as never);
    if (keeps && !(keyword in schema)) {
      kept[keyword] = value;
      continue;
    }
    const text = `${keyword}: ${keyword === "pattern" ? `/${value}/` : JSON.stringify(value)}`;
    prose.push(text);
    if (ALL_CONSTRAINTS.includes(keyword))
      report(`${dialect.provider} cannot take ${text}. It is described, and still enforced.`);
  }
  const lines = [description, schema.description, prose.length > 0 && `(${prose.join(", ")})`];
  if (lines.some(Boolean)) kept.description = lines.filter(Boolean).join("\n");
  const needsHolder = dialect.bareRefs && "$ref" in schema && Object.keys(kept).length > 0;
  return { ...(needsHolder ? { anyOf: [schema] } : schema), ...kept } as Schema;
}

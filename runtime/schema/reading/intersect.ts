// Merges schemas that apply together, in a document that may use any keyword, at any size.

import type { JsonSchema } from "../../base/descriptor.js";
import { merged, flattened } from "../all-of.js";
import { takeConstraints } from "../keywords.js";
import { listOf } from "../subschemas.js";
import type { Links } from "./links.js";

/** Keywords whose meaning depends on others beside them, in ways that `merged` does not follow. */
const UNMERGEABLE = /^(nullable|additionalItems|unevaluated.*|if|then|else|m..Contains)$/;

/** One schema that says what the parts of an `allOf`, a `$ref` and the rest say together. */
function sumOf(schema: JsonSchema, document: JsonSchema, links: Links): JsonSchema | undefined {
  // Even to list the parts has a cost.
  if (!links.mayCopy(null, links.widthOf(schema))) return undefined;
  const parts = flattened(schema, document);
  // The sum so far is copied for each part.
  if (!parts.every((part, at) => links.mayCopy(part, parts.length - at))) return undefined;
  if (parts.flatMap(Object.keys).some((name) => UNMERGEABLE.test(name))) return undefined;
  const sum = merged(parts.map(takeConstraints));
  // What is left of the parts is prose, of which the first is kept.
  return sum && parts.reduce((kept, prose) => ({ ...prose, ...kept }), sum);
}

/** The same schema with one level less, or with what stood beside a union inside each member. */
export function intersected(
  schema: JsonSchema,
  document: JsonSchema,
  links: Links,
): JsonSchema | undefined {
  if ("$ref" in schema || "allOf" in schema) return sumOf(schema, document, links);
  // An object stays one, where the alternatives only add to what it says of its keys.
  if (schema.properties && !links.impliesType(schema, "object")) return undefined;
  const keyword = "anyOf" in schema ? "anyOf" : "oneOf";
  const { [keyword]: members, ...shared } = schema;
  const sums = listOf(members).map((member) => sumOf({ allOf: [shared, member] }, document, links));
  return sums.includes(undefined) ? undefined : { [keyword]: sums };
}

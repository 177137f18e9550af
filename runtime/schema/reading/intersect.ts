// A tree has no intersection, so schemas that apply together are written as one, where that is exact.

import type { JsonSchema } from "../../base/descriptor.js";
import { constrains } from "../keywords.js";
import type { Links } from "./links.js";
import { listOf, take, takeConstraints, toKeywords } from "./take.js";

const both = (a: unknown, b: unknown): unknown =>
  a === undefined || b === undefined ? (a ?? b) : { allOf: [a, b] };

/** Keywords whose meaning depends on others beside them, in ways that `addPart` does not follow. */
const UNMERGEABLE = /^(nullable|patternProperties|unevaluated.*|if|then|else|m..Contains)$/;

/** Adds a part of an `allOf` to the sum of the others, unless that would change what either means. */
function addPart(sum: JsonSchema, part: JsonSchema): boolean {
  const { properties, additionalProperties, required, ...others } = part;
  if ([sum, part].every((side) => "items" in side || "prefixItems" in side)) return false;
  for (const [name, value] of Object.entries(others)) {
    if (UNMERGEABLE.test(name)) return false;
    if (!(name in sum)) sum[name] = value;
    else if (constrains(name) && sum[name] !== value) return false;
  }
  if (required) sum.required = [...listOf(sum.required), ...listOf(required)];
  if (sum.properties ?? properties) {
    const ours = new Map(Object.entries(sum.properties ?? {}));
    const theirs = new Map(Object.entries(properties ?? {}));
    const fields = [...ours.keys(), ...theirs.keys()].map((key) => [
      key,
      both(ours.get(key) ?? sum.additionalProperties, theirs.get(key) ?? additionalProperties),
    ]);
    sum.properties = Object.fromEntries(fields);
  }
  if (additionalProperties !== undefined)
    sum.additionalProperties = both(sum.additionalProperties, additionalProperties);
  return true;
}

/** One schema that says what the parts of an `allOf`, a `$ref` and the rest say together. */
function merged(schema: JsonSchema, links: Links): JsonSchema | undefined {
  const sum: JsonSchema = {};
  const parts: unknown[] = [schema];
  for (const part of parts) {
    const { $ref, allOf, ...own } = toKeywords(part);
    if ($ref !== undefined) parts.push(links.targetOf($ref));
    for (const each of listOf(allOf)) parts.push(each);
    if (part === undefined || !addPart(sum, own) || !links.mayCopy(sum)) return undefined;
  }
  return sum;
}

/** The same schema with one level less, or with what stood beside a union inside each member. */
export function intersected(schema: JsonSchema, links: Links): JsonSchema | undefined {
  if ("$ref" in schema || "allOf" in schema) return merged(schema, links);
  // An object stays one, where the alternatives only add to what it says of its keys.
  if (schema.properties && !links.impliesType(schema, "object")) return undefined;
  const keyword = "anyOf" in schema ? "anyOf" : "oneOf";
  const prose = { ...schema };
  const members = listOf(take(prose, keyword));
  const shared = takeConstraints(prose);
  const sums = members.map((member) => merged({ allOf: [shared, member] }, links));
  return sums.includes(undefined) ? undefined : { ...prose, [keyword]: sums };
}

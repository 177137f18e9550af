// What clients make of a published schema.

import type { JsonSchema } from "../base/descriptor.js";
import { isRecord } from "../base/json.js";
import { anyOf } from "./json-schema.js";
import { edited, listOf, subschemasOf } from "./subschemas.js";

function relax(schema: JsonSchema): void {
  const { multipleOf, prefixItems, items, maxItems, required } = schema;
  // They divide, and 0.07 / 0.01 is not 7.
  if (multipleOf && !Number.isInteger(multipleOf)) delete schema.multipleOf;

  // The 1.x client reads draft 7, where `items` covers a tuple's first elements too.
  const head = listOf(prefixItems);
  if (head.length > 0 && maxItems !== head.length && isRecord(items))
    schema.items = anyOf([...head, items] as JsonSchema[]);

  // They take an inherited `toString` for a key that was sent, unless a pattern names it.
  const properties = schema.properties as JsonSchema;
  for (const key in properties) {
    if (!(key in Object.prototype) || listOf(required).includes(key)) continue;
    const patterns = schema.patternProperties as JsonSchema;
    schema.patternProperties = { ...patterns, [`^${key}$`]: properties[key] };
    delete properties[key];
  }
}

/** Clients check results against the output schema, so it loses what they would misjudge. */
export function relaxOutput(document: JsonSchema): JsonSchema {
  return edited(document, relax);
}

/** A client drops a tool whose `x-mcp-header` breaks the protocol's rules. */
export function checkHeaders(document: JsonSchema): void {
  // Few schemas name one, and this is much cheaper than the walk.
  if (!JSON.stringify(document).includes("x-mcp-header")) return;
  const names = new Set<string>();

  /** `isDirect` says that only `properties` led to the schema. */
  function check(schema: JsonSchema, isDirect: boolean): void {
    for (const [below, keyword] of subschemasOf(schema))
      check(below, isDirect && keyword === "properties");
    const { type, "x-mcp-header": name } = schema;
    if (name === undefined) return;
    const refuse = (rule: string): never => {
      throw new TypeError(`The x-mcp-header ${JSON.stringify(name)} ${rule}.`);
    };
    if (typeof name !== "string" || !/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      return refuse("is not the name of an HTTP header");
    if (!["string", "integer", "boolean"].includes(type as string))
      refuse("must be on a string, an integer or a boolean");
    if (!isDirect) refuse("cannot be inside a list, a record, a union or a shared definition");
    if (names.has(name.toLowerCase())) refuse("is used twice");
    names.add(name.toLowerCase());
  }
  check(document, true);
}

// What clients make of a published schema.

import { isRecord } from "../base/json.js";
import type { JsonSchema } from "../base/descriptor.js";
import { anyOf, distinct } from "./root.js";

const MAPS = ["properties", "patternProperties", "$defs"];
const OTHERS = [
  "items",
  "prefixItems",
  "additionalProperties",
  "propertyNames",
  "anyOf",
  "oneOf",
  "allOf",
  "not",
];

/** Visits a schema and all below it. `isDirect` says that only `properties` led there. */
function walk(
  schema: unknown,
  visit: (schema: JsonSchema, isDirect: boolean) => void,
  isDirect = true,
): void {
  if (!isRecord(schema)) return;
  for (const key of [...MAPS, ...OTHERS]) {
    if (!schema[key]) continue;
    const children = MAPS.includes(key) ? Object.values(schema[key]) : [schema[key]].flat();
    for (const child of children) walk(child, visit, isDirect && key === "properties");
  }
  visit(schema, isDirect);
}

/** Some model APIs refuse a list with no `items`, and a tuple of one type can have it for free. */
export function withItems(root: JsonSchema): JsonSchema {
  walk(root, (schema) => {
    const head = schema.prefixItems as JsonSchema[] | undefined;
    if (
      head &&
      !schema.items &&
      (schema.maxItems as number) <= head.length &&
      distinct(head).length === 1
    )
      schema.items = structuredClone(head[0]);
  });
  return root;
}

/** Clients check results against the output schema, so it loses what they would misjudge. */
export function relaxOutput(root: JsonSchema): JsonSchema {
  walk(root, (schema) => {
    // They divide, and 0.07 / 0.01 is not 7.
    if (!Number.isInteger(schema.multipleOf ?? 0)) delete schema.multipleOf;
    // The 1.x client reads draft 7, where `items` covers a tuple's first elements too.
    const { prefixItems, items, properties } = schema;
    if (Array.isArray(prefixItems) && items !== undefined) {
      if (items === false) delete schema.items;
      else schema.items = anyOf(distinct([...prefixItems, items]));
    }
    // They take an inherited `toString` for a key that was sent.
    for (const [key, field] of Object.entries(properties ?? {})) {
      if (!(key in Object.prototype) || (schema.required as string[])?.includes(key)) continue;
      schema.patternProperties = { ...(schema.patternProperties as object), [`^${key}$`]: field };
      delete (properties as JsonSchema)[key];
    }
  });
  return root;
}

/** A client drops a tool whose `x-mcp-header` breaks the protocol's rules. */
export function checkHeaders(root: JsonSchema): void {
  const names = new Set<string>();
  walk(root, ({ type, "x-mcp-header": name }, isDirect) => {
    if (name === undefined) return;
    const refuse = (rule: string): never => {
      throw new TypeError(`The x-mcp-header ${JSON.stringify(name)} ${rule}.`);
    };
    if (typeof name !== "string" || !/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      return refuse("is not the name of an HTTP header");
    if (!["string", "integer", "boolean"].includes(type as string))
      refuse("must be on a string, an integer or a boolean");
    if (!isDirect) refuse("cannot be inside a list, a record, a union or a shared definition");
    if (names.size === names.add(name.toLowerCase()).size) refuse("is used twice");
  });
}

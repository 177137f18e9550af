// What clients make of a published schema.

import type { JsonSchema } from "../base/descriptor.js";
import { isOptional, type ObjectNode } from "./node.js";
import { createRewriter } from "./rewrite.js";
import { subschemasOf } from "./subschemas.js";

/** Clients take an inherited `toString` for a key that was sent, unless a pattern names it. */
function withoutInherited(node: ObjectNode): ObjectNode {
  const fields = new Map(node.fields);
  const patterns = [...(node.patterns ?? [])];
  for (const [key, field] of node.fields) {
    if (!(key in Object.prototype) || !isOptional(field)) continue;
    fields.delete(key);
    patterns.push([new RegExp(`^${key}$`), field]);
  }
  return { ...node, fields, patterns };
}

/** Clients check results against the output schema, so it loses what they would misjudge. */
export const relaxOutput = createRewriter((given, below) => {
  // They divide, and 0.07 / 0.01 is not 7.
  const rules = given.rules?.filter(
    ({ name, value }) => name !== "multipleOf" || Number.isInteger(value),
  );
  const node = { ...below(given), rules };
  if (node.kind === "object") return withoutInherited(node);
  if (node.kind !== "list" || !node.rest || node.head.length === 0) return node;
  // The 1.x client reads draft 7, where `items` covers a tuple's first elements too.
  return { ...node, rest: { kind: "union", members: [...node.head, node.rest] } };
});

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

import { isRecord } from "../base/json.js";
import { toJsonSchema } from "../schema/json-schema.js";
import { fromJsonSchema } from "../schema/from-json-schema.js";
import { withoutKeys, type Direction, type Node } from "../schema/node.js";
import type { Source } from "./source.js";
import type { JsonSchema, ToolDescriptor } from "../base/descriptor.js";
import { zodToJsonSchema } from "../zod/json-schema.js";
import { checkHeaders, relaxOutput, withItems } from "../schema/clients.js";
import { inlineRoot, objectRoot, resolve, type Described } from "../schema/root.js";

const DIALECT = "https://json-schema.org/draft/2020-12/schema";

function withoutProperties(schema: JsonSchema, keys: readonly string[]): JsonSchema {
  const required = keys.find((key) => (schema.required as string[] | undefined)?.includes(key));
  if (required !== undefined)
    throw new TypeError(`"${required}" is required, so it cannot be omitted.`);
  if (keys.length === 0 || !isRecord(schema.properties)) return schema;
  const kept = Object.entries(schema.properties).filter(([key]) => !keys.includes(key));
  return { ...schema, properties: Object.fromEntries(kept) };
}

function treeOf(source: Source, direction: Direction): Node {
  if (source.tree) return source.tree();
  const { schema, defs } = zodToJsonSchema(source.schema(), direction);
  return fromJsonSchema({ ...schema, $defs: defs });
}

/** Describes a tool's input, inferred or explicit. A union at the root is still a union. */
export function inputTree(source: Source, omit: readonly string[]): Node {
  return withoutKeys(treeOf(source, "input"), omit);
}

export function outputTree(source: Source): Node {
  return treeOf(source, "output");
}

export function publishOutput(source: Source): JsonSchema {
  const { schema, defs } = source.tree
    ? toJsonSchema(source.tree())
    : zodToJsonSchema(source.schema(), "output");
  const root = inlineRoot(objectRoot(schema, defs, "output"), defs);
  return relaxOutput({ $schema: DIALECT, ...withItems(root) });
}

/** With a union at the root still a union. */
export function describeInput(source: Source, omit: readonly string[]): Described {
  if (source.tree) return toJsonSchema(withoutKeys(source.tree(), omit));
  const { schema, defs } = zodToJsonSchema(source.schema(), "input");
  return { schema: withoutProperties(resolve(schema, defs), omit), defs };
}

export function publishInput(
  source: Source,
  omit: readonly string[],
): ToolDescriptor["inputSchema"] {
  const { schema, defs } = describeInput(source, omit);
  const root = inlineRoot(source.tree ? objectRoot(schema, defs, "input") : schema, defs);
  if (!source.tree) checkHeaders(root);
  if (root.type !== "object")
    throw new TypeError("Its root must be one object, such as z.object({ ... }).");
  // Some model APIs refuse a root without `properties`, even a record's.
  return { $schema: DIALECT, type: "object", properties: {}, ...withItems(root) };
}

// A tool's schemas as they are published. Inferred or explicit, each is written from a tree.

import type { JsonSchema, ToolDescriptor } from "../base/descriptor.js";
import { checkHeaders, relaxOutput } from "../schema/clients.js";
import { toDocument } from "../schema/json-schema.js";
import { withoutKeys, type Direction, type Node } from "../schema/node.js";
import { createRewriter } from "../schema/rewrite.js";
import { inlined, objectRoot, objectsOf } from "../schema/root.js";
import { treeOfZod } from "../zod/json-schema.js";
import type { Source } from "./source.js";

const DIALECT = "https://json-schema.org/draft/2020-12/schema";

/** Closes each inferred object. A user's own schema says for itself what keys it takes. */
const closed = createRewriter((given, below) => {
  if (given.kind === "foreign") return given;
  const node = below(given);
  return node.kind === "object" ? { ...node, rest: node.rest ?? { kind: "never" } } : node;
});

/** Undefined for a schema that was written in Zod, though it may hold inferred ones. */
function inferredTree(source: Source): Node | undefined {
  return (source.tree ?? source.outline)?.();
}

function treeOf(source: Source, direction: Direction, adapt = (tree: Node): Node => tree): Node {
  const tree = inferredTree(source);
  return tree ? adapt(tree) : treeOfZod(source.schema(), direction, adapt);
}

/** Describes a tool's input. A union at the root is still a union. */
export function inputTree(source: Source, omit: readonly string[], unknownKeys?: string): Node {
  return withoutKeys(treeOf(source, "input", unknownKeys === "refuse" ? closed : undefined), omit);
}

export function outputTree(source: Source): Node {
  return treeOf(source, "output");
}

/** `tree` is the source's `inputTree`. A union of the user's own Zod schemas is no root. */
export function inputSchemaOf(tree: Node, source: Source): ToolDescriptor["inputSchema"] {
  const document = toDocument((inferredTree(source) && objectRoot(tree)) ?? inlined(tree));
  if (document.type !== "object")
    throw new TypeError("Its root must be one object, such as z.object({ ... }).");
  checkHeaders(document);
  // Some model APIs refuse a root without `properties`, even a record's.
  return { $schema: DIALECT, type: "object", properties: {}, ...document };
}

export function outputSchemaOf(tree: Node): JsonSchema {
  const root = inlined(tree);
  // Older clients take an output schema only if its root says that it is an object.
  const type = objectsOf(root) && { type: "object" };
  return { $schema: DIALECT, ...type, ...relaxOutput(toDocument(root)) };
}

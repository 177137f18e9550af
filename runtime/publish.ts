import * as z from "zod";
import type { $ZodType } from "zod/v4/core";
import { publishInferred } from "./inferred/json-kit.js";
import type { Direction } from "./inferred/kit.js";
import { inlineRoot } from "./inferred/root.js";
import { isRecord } from "./json.js";
import { isZodSchema, type Source } from "./source.js";
import type { JsonSchema } from "./types.js";

const DIALECT = "https://json-schema.org/draft/2020-12/schema";

function publishExplicit(schema: $ZodType, io: Direction): JsonSchema {
  if (!isZodSchema(schema)) {
    throw new TypeError("It must be a Zod 4 schema (Classic or Mini) or a record of them.");
  }
  // Inside a wrapper, a recursive root gets a definition instead of a bare "#".
  // Making a Classic schema also loads Zod's English messages, which Mini lacks.
  const { items, $defs } = z.toJSONSchema(z.array(schema), {
    io,
    override({ zodSchema, jsonSchema }) {
      if (!("discriminator" in zodSchema._zod.def) || !jsonSchema.oneOf) return;
      jsonSchema.anyOf = jsonSchema.oneOf;
      delete jsonSchema.oneOf;
    },
  });
  return inlineRoot(items as JsonSchema, ($defs ?? {}) as Record<string, JsonSchema>);
}

function withoutKeys(schema: JsonSchema, keys: readonly string[]): JsonSchema {
  const required = keys.find((key) => (schema.required as string[] | undefined)?.includes(key));
  if (required !== undefined)
    throw new TypeError(`"${required}" is required, so it cannot be omitted.`);
  if (keys.length === 0 || !isRecord(schema.properties)) return schema;
  const kept = Object.entries(schema.properties).filter(([key]) => !keys.includes(key));
  return { ...schema, properties: Object.fromEntries(kept) };
}

export function publishOutput(source: Source): JsonSchema {
  return { $schema: DIALECT, ...convert(source, "output") };
}

export function publishInput(source: Source, omit: readonly string[]): JsonSchema {
  const schema = convert(source, "input");
  if (schema.type !== "object") {
    throw new TypeError("Its root must be one object, such as z.object({ ... }).");
  }
  // Some model APIs refuse a root without `properties`, even a record's.
  return { $schema: DIALECT, type: "object", properties: {}, ...withoutKeys(schema, omit) };
}

function convert(source: Source, direction: Direction): JsonSchema {
  return source.kind === "inferred"
    ? publishInferred(source.build, direction)
    : publishExplicit(source.schema(), direction);
}

// A prompt's arguments arrive as strings, so a number or a boolean is read from its text.

import type {
  McpServer,
  RegisteredPrompt,
  StandardSchemaWithJSON,
} from "@modelcontextprotocol/server";
import type { ZodType } from "zod";
import { lazy } from "../base/lazy.js";
import { fromJsonSchema } from "../schema/from-json-schema.js";
import type { Node } from "../schema/node.js";
import { mayTake, wireLeavesOf } from "../schema/wire.js";

const NUMBER_OR_BOOLEAN = /^(?:true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?)$/;

/** Where a string would do as it is, it stays one. */
function read(root: Node, key: string, text: string): unknown {
  if (!NUMBER_OR_BOOLEAN.test(text)) return text;
  const value = JSON.parse(text) as number | boolean;
  const fields = wireLeavesOf(root).flatMap((member) =>
    member.kind === "object" ? (member.fields.get(key) ?? member.rest ?? []) : [],
  );
  const takes = (each: unknown): boolean => fields.some((field) => mayTake(field, each));
  return !takes(text) && takes(value) ? value : text;
}

type Verdict = ReturnType<StandardSchemaWithJSON["~standard"]["validate"]>;

/** Zod's standard way tries without waiting first, and leaves a refinement's rejection unhandled. */
async function verdictOf(schema: StandardSchemaWithJSON, args: unknown): Promise<Awaited<Verdict>> {
  if (schema["~standard"].vendor !== "zod") return schema["~standard"].validate(args);
  const { data, error } = await (schema as ZodType).safeParseAsync(args);
  return error ? { issues: error.issues } : { value: data };
}

function readingText(schema: StandardSchemaWithJSON): StandardSchemaWithJSON {
  const standard = schema["~standard"];
  const root = lazy(() => fromJsonSchema(standard.jsonSchema.input({ target: "draft-2020-12" })));
  function validate(args: unknown): Verdict {
    const texts = Object.entries(args as Record<string, string>);
    const values = texts.map(([key, text]) => [key, read(root(), key, text)]);
    return verdictOf(schema, Object.fromEntries(values));
  }
  // The SDK finds what can be completed in `shape`.
  const { shape } = schema as { shape?: unknown };
  const reading = { "~standard": { ...standard, validate }, shape };
  return reading;
}

// `extend` runs for each request, mostly with the same schemas.
const known = new WeakMap<object, StandardSchemaWithJSON>();

export function readPromptArguments(server: McpServer): void {
  const register = server.registerPrompt.bind(server) as (...args: unknown[]) => RegisteredPrompt;
  server.registerPrompt = (...args: unknown[]) => {
    const prompt = register(...args);
    const schema = prompt.argsSchema;
    // Zod Mini gives no JSON Schema of its own.
    if (!schema?.["~standard"].jsonSchema) return prompt;
    const argsSchema = known.get(schema) ?? readingText(schema);
    known.set(schema, argsSchema);
    prompt.update({ argsSchema });
    return prompt;
  };
}

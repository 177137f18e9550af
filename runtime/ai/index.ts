import { jsonSchema, type JSONSchema7, type Schema, type Tool } from "ai";
import type { CallOptions } from "../call/call.js";
import type { ToolResult } from "../define/mcp-result.js";
import { internalsOf, type Registry } from "../registry/registry.js";
import type { ToolDescriptor } from "../base/descriptor.js";
import type { LocalsArgument, PlainTools } from "../define/types.js";
import { Handover } from "./handover.js";
import { toModelOutput } from "./output.js";

type AnyAiTool = Tool<unknown, ToolResult>;

type Narrowed = "type" | "inputSchema" | "inputExamples" | "execute";

/** Hooks get an input's JSON form and `execute` takes anything, so only the schema has `Input`. */
export interface AiTool<Input> extends Omit<Extract<AnyAiTool, { type?: "function" }>, Narrowed> {
  type?: "function";
  inputSchema: Schema<Input>;
  inputExamples?: { input: Input }[];
  execute: NonNullable<AnyAiTool["execute"]>;
}

type AiToolOf<Definition> = Definition extends {
  execute: (input: infer Input, context: never) => unknown;
}
  ? [Input] extends [never]
    ? AnyAiTool
    : AiTool<Input>
  : never;

function toAiTool(registry: Registry, descriptor: ToolDescriptor, locals: unknown): AnyAiTool {
  const { name, title, description, inputSchema } = descriptor;
  // A user's wrapper of a registry cannot be asked ahead of the call.
  const { check, omit } = internalsOf(registry)?.entries.get(name) ?? {};
  const handover = new Handover(omit);
  const validate: Schema["validate"] =
    check &&
    (async (args) => {
      const checked = await check(args);
      if ("input" in checked) return { success: true, value: handover.put(checked.input, args) };
      return {
        success: false,
        error: new Error((toModelOutput(checked) as { value: string }).value),
      };
    });

  return {
    title,
    description,
    // A copy, as providers edit it.
    inputSchema: jsonSchema(structuredClone(inputSchema) as JSONSchema7, { validate }),
    execute(args, { abortSignal }) {
      const options: CallOptions = { signal: abortSignal, locals };
      const waiting = handover.take(args);
      if (waiting) options.parse = () => waiting.input;
      return registry.call(name, args, options);
    },
    toModelOutput: ({ output }) => toModelOutput(output),
  };
}

type AiTools<Tools> = { -readonly [Name in keyof Tools]: AiToolOf<Tools[Name]> };

// The second form is for passing this as a callback, as in `registries.map(toAiTools)`.

/** A registry's tools as a tool set for the AI SDK's `generateText` and `streamText`. */
export function toAiTools<Locals = unknown, Tools = PlainTools>(
  registry: Registry<Locals, Tools>,
  ...options: LocalsArgument<NoInfer<Locals>>
): AiTools<Tools>;
/** A registry's tools as a tool set for the AI SDK's `generateText` and `streamText`. */
export function toAiTools(registry: Registry): Record<string, AnyAiTool>;
export function toAiTools(registry: Registry, options?: { locals?: unknown }): object {
  const locals = options?.locals;
  const listed = registry.list({ locals });
  return Object.fromEntries(listed.map((each) => [each.name, toAiTool(registry, each, locals)]));
}

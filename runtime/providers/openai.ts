import { checkOptions, oneOf } from "../base/options.js";
import type { Registry } from "../registry/registry.js";
import type { LocalsArgument } from "../define/types.js";
import { IMAGES, isText, partsOf, PDF, textOf, type Part } from "./content.js";
import { OPENAI } from "./dialects.js";
import { createToolset, isFinished, rewriterFor } from "./toolset.js";
import type { ObjectSchema, ProviderTools, Toolset } from "./toolset.js";

interface Declaration {
  name: string;
  description?: string;
  parameters: ObjectSchema;
  strict: boolean;
}

type Caller = { type: "direct" } | { type: "program"; caller_id: string };

interface FunctionCall {
  type: "function_call";
  call_id: string;
  name: string;
  arguments: string;
  status?: string;
  namespace?: string;
  caller?: Caller | null;
}

type OutputPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string }
  | { type: "input_audio"; audio_url: string }
  | { type: "input_file"; file_data: string; filename: string };

export type OpenAIResponsesTools = ProviderTools<
  { type: "function" } & Declaration,
  { output: readonly (FunctionCall | { type: string })[]; status?: string },
  { type: "function_call_output"; call_id: string; output: string | OutputPart[]; caller?: Caller }
>;

interface ChatCall {
  type: "function";
  id: string;
  function: { name: string; arguments: string };
}

interface Choice {
  message: { tool_calls?: readonly (ChatCall | { type: string })[] | null };
  finish_reason?: string | null;
}

export type OpenAIChatTools = ProviderTools<
  { type: "function"; function: Declaration },
  { choices: readonly Choice[] },
  { role: "tool"; tool_call_id: string; content: string }
>;

const FINISHED_RESPONSE = ["completed"];
const FINISHED_CHAT = ["tool_calls", "function_call", "stop"];
const MEDIA = [...IMAGES, PDF, "audio/wav", "audio/mpeg"];

function outputPart(part: Part): OutputPart {
  if (isText(part)) return { type: "input_text", text: part };
  const url = `data:${part.mimeType};base64,${part.data}`;
  if (part.mimeType === PDF) return { type: "input_file", file_data: url, filename: "result.pdf" };
  if (part.mimeType.startsWith("audio/")) return { type: "input_audio", audio_url: url };
  return { type: "input_image", image_url: url };
}

function declarationsOf({ offers }: Toolset): Declaration[] {
  // Responses takes a tool that does not say `strict: false` for a strict one.
  return offers.map(({ label, schema, strict }) => ({ ...label, parameters: schema, strict }));
}

function forResponses(toolset: Toolset): OpenAIResponsesTools {
  return {
    tools: declarationsOf(toolset).map((declaration) => ({ type: "function", ...declaration })),
    notes: toolset.notes,
    async answer({ output, status }, options) {
      const calls = output
        .filter((item): item is FunctionCall => item.type === "function_call")
        .filter(({ namespace }) => !namespace)
        .map((item) => ({
          ...item,
          args: item.arguments,
          isFinished: [status, item.status].every((state) => isFinished(state, FINISHED_RESPONSE)),
        }));
      return (await toolset.run(calls, options)).map(([{ call_id, caller }, result]) => {
        const parts = partsOf(result, MEDIA);
        const output = parts.every(isText) ? textOf(parts) : parts.map(outputPart);
        return { type: "function_call_output", call_id, output, ...(caller && { caller }) };
      });
    },
  };
}

function forChat(toolset: Toolset): OpenAIChatTools {
  return {
    tools: declarationsOf(toolset).map((each) => ({ type: "function", function: each })),
    notes: toolset.notes,
    async answer({ choices: [choice] }, options) {
      const calls = (choice?.message.tool_calls ?? [])
        .filter((call): call is ChatCall => "function" in call)
        .map(({ id, function: { name, arguments: args } }) => {
          return { id, name, args, isFinished: isFinished(choice?.finish_reason, FINISHED_CHAT) };
        });
      return (await toolset.run(calls, options)).map(([{ id }, result]) => ({
        role: "tool",
        tool_call_id: id,
        content: textOf(partsOf(result, [])),
      }));
    },
  };
}

type Api = "responses" | "chat";

/** A registry's tools for OpenAI's Responses API, or with `api: "chat"` for Chat Completions. */
export function forOpenAI<Locals = unknown, Chosen extends Api = "responses">(
  registry: Registry<Locals>,
  ...options: LocalsArgument<
    NoInfer<Locals>,
    { api?: Chosen | undefined; strict?: boolean | undefined }
  >
): NoInfer<Chosen extends "chat" ? OpenAIChatTools : OpenAIResponsesTools>;
export function forOpenAI(
  registry: Registry,
  { api = "responses", strict, locals }: { api?: Api; strict?: boolean; locals?: unknown } = {},
): OpenAIChatTools | OpenAIResponsesTools {
  checkOptions({ api }, { api: oneOf("responses", "chat") });
  const toolset = createToolset(registry, locals, OPENAI, rewriterFor(OPENAI, strict));
  return api === "chat" ? forChat(toolset) : forResponses(toolset);
}

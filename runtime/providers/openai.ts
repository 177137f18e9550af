import { checkOptions, oneOf } from "../base/options.js";
import type { Registry } from "../registry/registry.js";
import type { LocalsArgument } from "../define/types.js";
import { IMAGES, isText, partsOf, PDF, textOf, type Part } from "./content.js";
import { OPENAI, OPENAI_STRICT } from "./dialects.js";
import type { ObjectSchema } from "./forms.js";
import { refuseDefer, type Defer, type IfDeferred } from "./listing.js";
import { createToolset, isFinished } from "./toolset.js";
import type { Offer, ProviderTools, StrictOptions, Toolset } from "./toolset.js";

interface Declaration {
  name: string;
  description?: string;
  parameters: ObjectSchema;
  strict: boolean;
}

type ResponsesTool = Declaration & { type: "function"; defer_loading?: true };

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

export type OpenAIResponsesTools<Deferred extends Defer = false> = ProviderTools<
  ResponsesTool | IfDeferred<Deferred, { type: "tool_search" }>,
  { output: readonly (FunctionCall | { type: string })[]; status?: string },
  { type: "function_call_output"; call_id: string; output: string | OutputPart[]; caller?: Caller }
>;

interface ChatCall {
  type: "function";
  id: string;
  function: { name: string; arguments: string };
}

interface Choice {
  message: {
    tool_calls?: readonly (ChatCall | { type: string })[] | null;
    refusal?: string | null;
  };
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

function declarationOf({ label, schema, isStrict }: Offer): Declaration {
  // Responses takes a tool that does not say `strict: false` for a strict one.
  return { ...label, parameters: schema, strict: isStrict };
}

function forResponses({ offers, notes, run }: Toolset): OpenAIResponsesTools<true> {
  const functions = offers.map((offer): ResponsesTool => ({
    type: "function",
    ...declarationOf(offer),
    ...(offer.isDeferred && { defer_loading: true }),
  }));
  const deferred = new Set(functions.filter((each) => each.defer_loading).map(({ name }) => name));

  function isOurs(item: FunctionCall | { type: string }): item is FunctionCall {
    if (item.type !== "function_call") return false;
    const { name, namespace } = item as FunctionCall;
    // Tool search loads a deferred function into a namespace of the function's own name.
    return !namespace || (namespace === name && deferred.has(name));
  }

  return {
    tools: deferred.size > 0 ? [...functions, { type: "tool_search" }] : functions,
    notes,
    async answer({ output, status }, options) {
      const calls = output.filter(isOurs).map((item) => ({
        ...item,
        args: item.arguments,
        isFinished: [status, item.status].every((state) => isFinished(state, FINISHED_RESPONSE)),
      }));
      return (await run(calls, options)).map(([{ call_id, caller }, result]) => {
        const parts = partsOf(result, MEDIA);
        const output = parts.every(isText) ? textOf(parts) : parts.map(outputPart);
        return { type: "function_call_output", call_id, output, ...(caller && { caller }) };
      });
    },
  };
}

function forChat({ offers, notes, run }: Toolset): OpenAIChatTools {
  return {
    tools: offers.map((offer) => ({ type: "function", function: declarationOf(offer) })),
    notes,
    async answer({ choices: [choice] }, options) {
      if (!choice) return [];
      const { message, finish_reason } = choice;
      const hasEnded = isFinished(finish_reason, FINISHED_CHAT) && !message.refusal;
      const calls = (message.tool_calls ?? [])
        .filter((call): call is ChatCall => "function" in call)
        .map(({ id, function: { name, arguments: args } }) => ({
          id,
          name,
          args,
          isFinished: hasEnded,
        }));
      return (await run(calls, options)).map(([{ id }, result]) => ({
        role: "tool",
        tool_call_id: id,
        content: textOf(partsOf(result, [])),
      }));
    },
  };
}

type Api = "responses" | "chat";

interface Options<Chosen extends Api, Deferred extends Defer> extends StrictOptions<Deferred> {
  api?: Chosen | undefined;
}

/** A registry's tools for OpenAI's Responses API, or with `api: "chat"` for Chat Completions. */
export function forOpenAI<
  Locals = unknown,
  Chosen extends Api = "responses",
  Deferred extends Defer = false,
>(
  registry: Registry<Locals>,
  ...options: LocalsArgument<NoInfer<Locals>, Options<Chosen, Deferred>>
): NoInfer<Chosen extends "chat" ? OpenAIChatTools : OpenAIResponsesTools<Deferred>>;
export function forOpenAI(
  registry: Registry,
  options: Options<Api, Defer> = {},
): OpenAIChatTools | OpenAIResponsesTools<true> {
  checkOptions(options, { api: oneOf("responses", "chat") });
  const isChat = options.api === "chat";
  if (isChat) refuseDefer(options, "Chat Completions");
  const toolset = createToolset(registry, options, { dialect: OPENAI, strict: OPENAI_STRICT });
  return isChat ? forChat(toolset) : forResponses(toolset);
}

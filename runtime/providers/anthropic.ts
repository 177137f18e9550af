import type { ToolResult } from "../define/mcp-result.js";
import type { Registry } from "../registry/registry.js";
import type { LocalsArgument } from "../define/types.js";
import { IMAGES, isText, partsOf, PDF, textOf, withoutBlanks } from "./content.js";
import { ANTHROPIC, ANTHROPIC_STRICT } from "./dialects.js";
import type { ObjectSchema } from "./forms.js";
import type { Defer, IfDeferred } from "./listing.js";
import { createToolset, isFinished, type ProviderTools, type StrictOptions } from "./toolset.js";

interface Declaration {
  name: string;
  description?: string;
  input_schema: ObjectSchema;
  strict?: true;
  defer_loading?: true;
}

const SEARCH = { type: "tool_search_tool_bm25_20251119", name: "tool_search_tool_bm25" } as const;

interface ToolUse {
  type: "tool_use";
  id: string;
  name: string;
  input: unknown;
  toolset_name?: string | null;
}

type Source<MimeType> = { type: "base64"; media_type: MimeType; data: string };

type Block =
  | { type: "text"; text: string }
  | { type: "image"; source: Source<(typeof IMAGES)[number]> }
  | { type: "document"; source: Source<typeof PDF> };

interface ResultBlock {
  type: "tool_result";
  tool_use_id: string;
  content: string | Block[];
  is_error?: true;
}

export type AnthropicTools<Deferred extends Defer = false> = ProviderTools<
  Declaration | IfDeferred<Deferred, typeof SEARCH>,
  { content: readonly (ToolUse | { type: string })[]; stop_reason?: string | null },
  { role: "user"; content: ResultBlock[] }
>;

const MEDIA = [...IMAGES, PDF] as const;
const FINISHED = ["tool_use", "end_turn"];

function isOurs(block: ToolUse | { type: string }): block is ToolUse {
  return block.type === "tool_use" && !(block as ToolUse).toolset_name;
}

function contentOf(result: ToolResult): string | Block[] {
  const parts = withoutBlanks(partsOf(result, result.isError ? [] : MEDIA));
  if (parts.every(isText)) return textOf(parts);
  return parts.map((part) => {
    if (isText(part)) return { type: "text", text: part };
    const { mimeType, data } = part;
    return mimeType === PDF
      ? { type: "document", source: { type: "base64", media_type: mimeType, data } }
      : { type: "image", source: { type: "base64", media_type: mimeType, data } };
  });
}

/** A registry's tools for Anthropic's Messages API. */
export function forAnthropic<Locals = unknown, Deferred extends Defer = false>(
  registry: Registry<Locals>,
  ...options: LocalsArgument<NoInfer<Locals>, StrictOptions<Deferred>>
): NoInfer<AnthropicTools<Deferred>>;
export function forAnthropic(
  registry: Registry,
  options: StrictOptions<Defer> = {},
): AnthropicTools<true> {
  const provider = { dialect: ANTHROPIC, strict: ANTHROPIC_STRICT, searchName: SEARCH.name };
  const { offers, notes, run } = createToolset(registry, options, provider);
  const declarations = offers.map(({ label, schema, isStrict, isDeferred }): Declaration => ({
    ...label,
    input_schema: schema,
    ...(isStrict && { strict: true }),
    ...(isDeferred && { defer_loading: true }),
  }));
  const search = offers.some(({ isDeferred }) => isDeferred) ? [{ ...SEARCH }] : [];
  return {
    tools: [...declarations, ...search],
    notes,
    async answer({ content, stop_reason }, answerOptions) {
      // What comes before a fallback is from a model that gave up, perhaps in mid-call.
      const fallback = content.findLastIndex((block) => block.type === "fallback");
      const calls = content.flatMap((block, index) => {
        if (!isOurs(block)) return [];
        const { id, name, input: args } = block;
        return {
          id,
          name,
          args,
          isFinished: isFinished(stop_reason, FINISHED) && index > fallback,
        };
      });
      const blocks = (await run(calls, answerOptions)).map(([{ id }, result]): ResultBlock => ({
        type: "tool_result",
        tool_use_id: id,
        content: contentOf(result),
        ...(result.isError && { is_error: true }),
      }));
      return blocks.length > 0 ? [{ role: "user", content: blocks }] : [];
    },
  };
}

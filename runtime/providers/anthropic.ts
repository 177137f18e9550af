import type { ToolResult } from "../define/mcp-result.js";
import type { Registry } from "../registry/registry.js";
import type { LocalsArgument } from "../define/types.js";
import { IMAGES, isText, orPlaceholder, partsOf, PDF, textOf } from "./content.js";
import { ANTHROPIC } from "./dialects.js";
import { createToolset, isFinished, rewriterFor } from "./toolset.js";
import type { ObjectSchema, ProviderTools } from "./toolset.js";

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

export type AnthropicTools = ProviderTools<
  { name: string; description?: string; input_schema: ObjectSchema; strict?: true },
  { content: readonly (ToolUse | { type: string })[]; stop_reason?: string | null },
  { role: "user"; content: ResultBlock[] }
>;

const FINISHED = ["tool_use", "end_turn"];

function isOurs(block: ToolUse | { type: string }): block is ToolUse {
  return block.type === "tool_use" && !(block as ToolUse).toolset_name;
}

function contentOf(result: ToolResult): string | Block[] {
  const parts = partsOf(result, result.isError ? [] : [...IMAGES, PDF]);
  if (parts.every(isText)) return orPlaceholder(textOf(parts));
  return parts.map((part) => {
    if (isText(part)) return { type: "text", text: part };
    const { mimeType, data } = part;
    return mimeType === PDF
      ? { type: "document", source: { type: "base64", media_type: mimeType, data } }
      : { type: "image", source: { type: "base64", media_type: mimeType, data } };
  });
}

/** A registry's tools for Anthropic's Messages API. */
export function forAnthropic<Locals = unknown>(
  registry: Registry<Locals>,
  ...[options]: LocalsArgument<NoInfer<Locals>, { strict?: boolean | undefined }>
): AnthropicTools {
  const rewrite = rewriterFor(ANTHROPIC, options?.strict);
  const { offers, notes, run } = createToolset(
    registry as Registry,
    options?.locals,
    ANTHROPIC,
    rewrite,
  );
  return {
    tools: offers.map(({ label, schema, strict }) => ({
      ...label,
      input_schema: schema,
      ...(strict && { strict }),
    })),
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

// A tool's result, as the AI SDK shows it to a model.

import * as ai from "ai";
import type { ContentBlock, ToolResult } from "../define/mcp-result.js";

type ModelOutput = ai.ToolResultPart["output"];
type ModelContent = Extract<ModelOutput, { type: "content" }>["value"][number];

function media(data: string, mediaType: string): ModelContent {
  // Version 7 deprecates the only forms that 6 has. It exports no version, but this is new in it.
  if ("isStepCount" in ai)
    return { type: "file", mediaType, data: { type: "data", data } } as unknown as ModelContent;
  return { type: mediaType.startsWith("image/") ? "image-data" : "file-data", data, mediaType };
}

function toModelContent(block: ContentBlock): ModelContent {
  if (block.type === "text") return { type: "text", text: block.text };
  if (block.type === "image" || block.type === "audio") return media(block.data, block.mimeType);
  if (block.type !== "resource") return { type: "text", text: JSON.stringify(block) };
  const { resource } = block;
  return "text" in resource
    ? { type: "text", text: resource.text }
    : media(resource.blob, resource.mimeType ?? "application/octet-stream");
}

export function toModelOutput({ content, structuredContent, isError }: ToolResult): ModelOutput {
  const json = JSON.stringify(structuredContent) as string | undefined;
  const parts = content.map(toModelContent);
  const texts = parts.flatMap((part) => (part.type === "text" ? [part.text] : []));
  if (json !== undefined && !texts.includes(json)) {
    parts.push({ type: "text", text: json });
    texts.push(json);
  }
  if (isError) return { type: "error-text", value: texts.join("\n") };
  if (texts.length < parts.length) return { type: "content", value: parts };
  if (json !== undefined && parts.length === 1)
    return { type: "json", value: structuredContent as ai.JSONValue };
  return { type: "text", value: texts.join("\n") };
}

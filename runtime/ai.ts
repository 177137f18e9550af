import { jsonSchema, type JSONSchema7, type JSONValue, type Tool, type ToolResultPart } from "ai";
import type { ContentBlock, ToolResult } from "./mcp-result.js";
import type { Registry } from "./registry.js";
import type { ToolDescriptor } from "./types.js";

type ModelOutput = ToolResultPart["output"];
type ModelContent = Extract<ModelOutput, { type: "content" }>["value"][number];

function textOf(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  return block.type === "resource" && "text" in block.resource
    ? block.resource.text
    : JSON.stringify(block);
}

function toModelContent(block: ContentBlock): ModelContent {
  if (block.type === "image")
    return { type: "image-data", data: block.data, mediaType: block.mimeType };
  if (block.type === "audio")
    return { type: "file-data", data: block.data, mediaType: block.mimeType };
  if (block.type === "resource" && "blob" in block.resource) {
    const { blob, mimeType = "application/octet-stream" } = block.resource;
    return { type: "file-data", data: blob, mediaType: mimeType };
  }
  return { type: "text", text: textOf(block) };
}

function toModelOutput({ content, structuredContent, isError }: ToolResult): ModelOutput {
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
    return { type: "json", value: structuredContent as JSONValue };
  return { type: "text", value: texts.join("\n") };
}

function toAiTool(
  registry: Registry,
  { name, title, description, inputSchema }: ToolDescriptor,
): Tool<unknown, ToolResult> {
  return {
    title,
    description,
    // No `validate`: the registry parses, so that transforms run once. A copy, as providers edit it.
    inputSchema: jsonSchema(structuredClone(inputSchema) as JSONSchema7),
    execute: (args, { abortSignal }) => registry.call(name, args, { signal: abortSignal }),
    toModelOutput: ({ output }) => toModelOutput(output),
  };
}

/** A registry's tools as a tool set for the AI SDK's `generateText` and `streamText`. */
export function toAiTools(registry: Registry): Record<string, Tool<unknown, ToolResult>> {
  return Object.fromEntries(
    registry.list().map((descriptor) => [descriptor.name, toAiTool(registry, descriptor)]),
  );
}

// A tool's result, as the AI SDK shows it to a model.

import type { JSONValue, ToolResultPart } from "ai";
import type { ToolResult } from "../define/mcp-result.js";
import { isText, partsOf, textOf, withoutBlanks, type Part } from "../providers/content.js";
import { IS_SEVEN } from "./version.js";

type ModelOutput = ToolResultPart["output"];
type ModelContent = Extract<ModelOutput, { type: "content" }>["value"][number];

function toModelContent(part: Part): ModelContent {
  if (isText(part)) return { type: "text", text: part };
  const { data, mimeType: mediaType } = part;
  // Version 7 deprecates the only forms that 6 has.
  if (IS_SEVEN)
    return { type: "file", mediaType, data: { type: "data", data } } as unknown as ModelContent;
  return { type: mediaType.startsWith("image/") ? "image-data" : "file-data", data, mediaType };
}

export function errorTextOf(result: ToolResult): string {
  return textOf(partsOf(result, []));
}

export function toModelOutput(result: ToolResult): ModelOutput {
  if (result.isError) return { type: "error-text", value: errorTextOf(result) };
  const parts = withoutBlanks(partsOf(result, "all"));
  if (!parts.every(isText)) return { type: "content", value: parts.map(toModelContent) };
  if (result.structuredContent !== undefined && parts.length === 1)
    return { type: "json", value: result.structuredContent as JSONValue };
  return { type: "text", value: textOf(parts) };
}

// A tool's result as text, and the media that a provider can carry.

import type { ContentBlock, ToolResult } from "../define/mcp-result.js";

export interface Media<MimeType = string> {
  readonly mimeType: MimeType;
  /** Base64. */
  readonly data: string;
}

export type Part<MimeType = string> = string | Media<MimeType>;

export const IMAGES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;
export const PDF = "application/pdf";

function partOf(block: ContentBlock): Part {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return JSON.stringify(block);
  if (block.type !== "resource") return block;
  const { resource } = block;
  if ("text" in resource) return resource.text;
  return { mimeType: resource.mimeType ?? "application/octet-stream", data: resource.blob };
}

/** In order, with no empty text. Media of a type that is not `carried` becomes a line of text. */
export function partsOf<MimeType extends string>(
  { content, structuredContent, isError }: ToolResult,
  carried: readonly MimeType[] | "all",
): Part<MimeType>[] {
  const parts = content.map(partOf).flatMap<Part<MimeType>>((part) => {
    if (typeof part === "string") return part ? part.toWellFormed() : [];
    if (carried === "all") return part as Media<MimeType>;
    const mimeType = carried.find((each) => each === part.mimeType.toLowerCase());
    if (mimeType) return { mimeType, data: part.data };
    return `[The result holds ${part.mimeType} data, which cannot be shown here.]`;
  });
  const json = JSON.stringify(structuredContent) as string | undefined;
  if (json !== undefined && !parts.includes(json)) parts.push(json);
  return isError && parts.every(isBlank) ? ["Tool execution failed"] : parts;
}

function isBlank(part: Part<unknown>): boolean {
  return isText(part) && !part.trim();
}

/** At least one part, and no blank text. Some APIs refuse a whole request otherwise. */
export function withoutBlanks<MimeType>(parts: readonly Part<MimeType>[]): Part<MimeType>[] {
  const kept = parts.filter((part) => !isBlank(part));
  return kept.length > 0 ? kept : ["[The result is empty.]"];
}

export function isText(part: Part<unknown>): part is string {
  return typeof part === "string";
}

export function textOf(parts: readonly Part[]): string {
  return parts.filter(isText).join("\n");
}

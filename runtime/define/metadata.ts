import * as z from "zod";
import { formatPath } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { toJson } from "../base/to-json.js";
import type { ToolMetadata } from "../base/descriptor.js";

export const iconSchema = lazy((): z.ZodType =>
  z.object({
    src: z.string(),
    mimeType: z.string().optional(),
    sizes: z.array(z.string()).optional(),
    theme: z.enum(["light", "dark"]).optional(),
  }),
);

const metadataSchema = lazy(() => {
  const text = z.string().optional();
  const hint = z.boolean().optional();
  // Loose, because each revision of the protocol may add hints.
  const annotations = z.looseObject({
    title: text,
    readOnlyHint: hint,
    destructiveHint: hint,
    idempotentHint: hint,
    openWorldHint: hint,
  });
  return z.object({
    title: text,
    description: text,
    annotations: annotations.optional(),
    icons: z.array(iconSchema()).optional(),
    _meta: z.looseObject({}).optional(),
  });
});

/** For values that the author wrote, where the first fault is enough to act on. */
export function parseOrThrow(schema: z.ZodType, value: unknown, subject: string): unknown {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (!issue) return data;
  const message = `${formatPath([subject, ...issue.path])}: ${issue.message}`;
  throw new TypeError(message, { cause: error });
}

/** A validated copy, so that later edits to the author's objects cannot reach a client. */
export function checkMetadata(metadata: ToolMetadata): ToolMetadata {
  const { title, description, annotations, icons, _meta } = metadata;
  const onlyDescribed = [title, annotations, icons, _meta].every((field) => field === undefined);
  // Most tools have no more, and Zod would slow their start.
  if (onlyDescribed && description === undefined) return {};
  if (onlyDescribed && typeof description === "string") return { description };
  return toJson(parseOrThrow(metadataSchema(), metadata, "tool"), "tool", "drop") as ToolMetadata;
}

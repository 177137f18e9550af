import * as z from "zod";
import { lazy } from "../base/lazy.js";
import { iconSchema, parseOrThrow } from "./metadata.js";
import { toJson } from "../base/to-json.js";
import type { Icon } from "../base/descriptor.js";

type Meta = Readonly<Record<string, unknown>>;

interface Annotated {
  annotations?: {
    audience?: readonly ("user" | "assistant")[];
    priority?: number;
    lastModified?: string;
  };
  _meta?: Meta;
}

interface ResourceLink {
  type: "resource_link";
  uri: string;
  name: string;
  title?: string;
  description?: string;
  mimeType?: string;
  size?: number;
  icons?: readonly Icon[];
}

type Resource = { uri: string; mimeType?: string; _meta?: Meta } & (
  { text: string } | { blob: string }
);

/** One piece of a result. `data` and `blob` are base64. */
export type ContentBlock = Annotated &
  (
    | { type: "text"; text: string }
    | { type: "image" | "audio"; data: string; mimeType: string }
    | { type: "resource"; resource: Resource }
    | ResourceLink
  );

/** What a call resolves to: an MCP tool result. */
export interface ToolResult {
  content: ContentBlock[];
  structuredContent?: unknown;
  isError?: boolean;
  _meta?: Meta;
}

interface ResultFields {
  content: readonly ContentBlock[];
  structuredContent?: unknown;
  isError?: boolean | undefined;
  _meta?: Meta | undefined;
}

/** What the MCP SDK's `inputRequired` returns: the client is asked for more, and calls again. */
export interface PendingResult {
  resultType: "input_required";
}

export type McpResult<Fields = ResultFields> = Fields & { readonly "~toolshape": "result" };

// It holds the check, so that a bundle which makes no such result can leave that out.
const BRAND = Symbol.for("toolshape.result");

/** Marks a value as a whole MCP result. Anything else that a handler returns is data. */
export function mcpResult<const Fields extends ResultFields | PendingResult>(
  fields: Fields,
): McpResult<Fields> {
  return { ...fields, [BRAND]: checkEnvelope } as unknown as McpResult<Fields>;
}

export function isMcpResult(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && BRAND in value;
}

const envelopeSchema = /* @__PURE__ */ lazy(() => {
  const text = z.string();
  const _meta = z.looseObject({}).optional();
  const annotations = z.object({
    audience: z.array(z.enum(["user", "assistant"])).optional(),
    priority: z.number().min(0).max(1).optional(),
    lastModified: z.iso.datetime({ offset: true }).optional(),
  });
  const annotated = { annotations: annotations.optional(), _meta };
  const located = { uri: text, mimeType: text.optional(), _meta };
  const block = z.discriminatedUnion("type", [
    z.object({ type: z.literal("text"), text, ...annotated }),
    z.object({ type: z.enum(["image", "audio"]), data: z.base64(), mimeType: text, ...annotated }),
    z.object({
      type: z.literal("resource"),
      resource: z.union([
        z.object({ ...located, text }),
        z.object({ ...located, blob: z.base64() }),
      ]),
      ...annotated,
    }),
    z.object({
      type: z.literal("resource_link"),
      ...located,
      name: text,
      title: text.optional(),
      description: text.optional(),
      size: z.number().optional(),
      icons: z.array(iconSchema()).optional(),
      ...annotated,
    }),
  ]);
  // Clients throw on a result whose reserved keys are not of their type.
  const reserved = z.looseObject({
    progressToken: z.union([text, z.int()]).optional(),
    "io.modelcontextprotocol/related-task": z.looseObject({ taskId: text }).optional(),
  });
  const isError = z.boolean().optional();
  return z.strictObject({ content: z.array(block), isError, _meta: reserved.optional() });
});

function checkEnvelope(result: Record<string, unknown>): ToolResult {
  const { structuredContent: _, resultType: __, ...fields } = result;
  const parsed = parseOrThrow(envelopeSchema(), fields, "mcpResult");
  return toJson(parsed, "mcpResult", "drop") as ToolResult;
}

/** A validated copy of all of an explicit result but its structured content. */
export function envelopeOf(result: Record<string, unknown>): ToolResult {
  return (Reflect.get(result, BRAND) as typeof checkEnvelope)(result);
}

import { andThen } from "../base/eventually.js";
import type { Icon } from "../base/descriptor.js";
import { wellFormed } from "../base/json.js";
import { toJson } from "../base/to-json.js";
import type { Writer } from "../schema/write.js";
import { envelopeSchema } from "./envelope.js";
import { parseOrThrow } from "./metadata.js";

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

export function isAsking(value: unknown): boolean {
  return (value as Partial<PendingResult> | undefined)?.resultType === "input_required";
}

/** A validated copy with its data written, or a promise of one. */
function checked(result: ResultFields & Partial<PendingResult>, write: Writer): unknown {
  const { structuredContent: data, resultType: _, ...fields } = result;
  const envelope = toJson(parseOrThrow(envelopeSchema(), fields, "mcpResult"), "mcpResult", "drop");
  return andThen(data === undefined ? data : write(data), (structuredContent) =>
    structuredContent === undefined ? envelope : { ...(envelope as object), structuredContent },
  );
}

/** Content that the author wrote stands as it is. Without any, the data is repeated as text. */
function withText(result: ToolResult): ToolResult {
  if (result.content.length > 0 || result.structuredContent === undefined) return result;
  return { ...result, content: [{ type: "text", text: wellFormed(result.structuredContent)[1] }] };
}

/** Each result carries these, so that a bundle which makes none can leave them out. */
const FORMS = {
  forMiddleware(result: ResultFields, write: Writer): unknown {
    if (isAsking(result)) return result;
    return andThen(checked(result, write), (copy) => ({ ...(copy as object), [BRAND]: FORMS }));
  },

  forClient(result: ResultFields, write: Writer, needsData: boolean, mcp: unknown): unknown {
    if (isAsking(result)) {
      if (!mcp) throw new TypeError("Only an MCP client can be asked for more input.");
      return toJson(result, "mcpResult", "drop");
    }
    if (needsData && !result.isError && result.structuredContent === undefined) {
      throw new TypeError(
        "The tool has an `output`, so a successful mcpResult needs structuredContent.",
      );
    }
    return andThen(checked(result, write), (copy) => withText(copy as ToolResult));
  },
};

export const BRAND = Symbol.for("toolshape.result");

/** Marks a value as a whole MCP result. Anything else that a handler returns is data. */
export function mcpResult<const Fields extends ResultFields | PendingResult>(
  fields: Fields,
): McpResult<Fields> {
  return { ...fields, [BRAND]: FORMS } as unknown as McpResult<Fields>;
}

export function isMcpResult(value: unknown): value is ResultFields & { [BRAND]: typeof FORMS } {
  return typeof value === "object" && value !== null && BRAND in value;
}

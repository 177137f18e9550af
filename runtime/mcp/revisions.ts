// What differs between a client on 2026-07-28 and an older one.

import { ProtocolError, ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";
import type { ToolDescriptor } from "../base/descriptor.js";
import { isRecord } from "../base/json.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { CatalogTool } from "../registry/catalog.js";

export const CURRENT_REVISION = "2026-07-28";

export function hasOlderClient(server: Server): boolean {
  return (server.getNegotiatedProtocolVersion() ?? "") < CURRENT_REVISION;
}

/** Older clients know structured output only as an object. */
export function hasObjectOutput({ outputSchema }: ToolDescriptor): boolean {
  return outputSchema === undefined || outputSchema.type === "object";
}

export function forOlderClient(descriptor: ToolDescriptor): ToolDescriptor {
  const { outputSchema: _, ...withoutOutput } = descriptor;
  return hasObjectOutput(descriptor) ? descriptor : withoutOutput;
}

export function resultForOlderClient(result: ToolResult, tool: CatalogTool): ToolResult {
  const data = result.structuredContent;
  if (data === undefined || (isRecord(data) && hasObjectOutput(tool.descriptor()))) return result;
  const { structuredContent: _, ...rest } = result;
  const text = JSON.stringify(data);
  const hasText = rest.content.some((block) => block.type === "text" && block.text === text);
  return hasText ? rest : { ...rest, content: [...rest.content, { type: "text", text }] };
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof ProtocolError && codes.includes(error.code);
}

const NO_URL_ERROR =
  `A client on ${CURRENT_REVISION} has no error for URL elicitation (-32042). ` +
  "Return inputRequired with inputRequired.elicitUrl instead, which serves both revisions.";

const { MissingRequiredClientCapability, UrlElicitationRequired } = ProtocolErrorCode;

/**
 * Throws the SDK's errors that ask something of the client. Any other may hold secrets, and is given
 * back as `onError` is to get it.
 */
export function screenFor(isOlderClient: boolean): (error: unknown) => unknown {
  return (error) => {
    if (hasCode(error, MissingRequiredClientCapability)) throw error;
    if (!hasCode(error, UrlElicitationRequired)) return error;
    if (isOlderClient) throw error;
    return new TypeError(NO_URL_ERROR, { cause: error });
  };
}

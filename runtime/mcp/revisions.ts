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

export interface ErrorRules {
  /** Picks the SDK's errors that ask something of the client. Its others may hold secrets. */
  readonly rethrows: (error: unknown) => boolean;
  /** Gives what `onError` gets for a private error. */
  readonly explain: (error: unknown) => unknown;
}

const NO_URL_ERROR =
  `A client on ${CURRENT_REVISION} has no error for URL elicitation (-32042). ` +
  "Return inputRequired with inputRequired.elicitUrl instead, which serves both revisions.";

const OLDER: ErrorRules = {
  rethrows: (error) =>
    CURRENT.rethrows(error) || hasCode(error, ProtocolErrorCode.UrlElicitationRequired),
  explain: (error) => error,
};

const CURRENT: ErrorRules = {
  rethrows: (error) => hasCode(error, ProtocolErrorCode.MissingRequiredClientCapability),
  explain: (error) =>
    hasCode(error, ProtocolErrorCode.UrlElicitationRequired)
      ? new TypeError(NO_URL_ERROR, { cause: error })
      : error,
};

export function errorRulesFor(isOlderClient: boolean): ErrorRules {
  return isOlderClient ? OLDER : CURRENT;
}

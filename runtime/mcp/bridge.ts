// Between a registry and one MCP request.

import {
  ProtocolError,
  ProtocolErrorCode,
  type CallToolResult,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { CallOptions } from "../call/call.js";
import { isRecord } from "../base/json.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { Registry } from "../registry/registry.js";
import type { ToolDescriptor } from "../base/descriptor.js";

/** Clients before 2026-07-28 know structured output only as an object. */
export function hasObjectOutput({ outputSchema }: ToolDescriptor): boolean {
  return outputSchema === undefined || outputSchema.type === "object";
}

export function forOlderClient(descriptor: ToolDescriptor): ToolDescriptor {
  const { outputSchema: _, ...withoutOutput } = descriptor;
  return hasObjectOutput(descriptor) ? descriptor : withoutOutput;
}

export function resultForOlderClient(
  result: ToolResult,
  descriptor: () => ToolDescriptor,
): ToolResult {
  const { structuredContent: data, ...rest } = result;
  if (data === undefined || (isRecord(data) && hasObjectOutput(descriptor()))) return result;
  const text = JSON.stringify(data);
  const hasText = rest.content.some((block) => block.type === "text" && block.text === text);
  return hasText ? rest : { ...rest, content: [...rest.content, { type: "text", text }] };
}

export function asCallToolResult(result: ToolResult): CallToolResult {
  return result as CallToolResult;
}

/** The SDK's errors that ask something of the client. Its others may hold an upstream's secrets. */
export function asksOfClient(error: unknown): boolean {
  const { UrlElicitationRequired, MissingRequiredClientCapability } = ProtocolErrorCode;
  const codes: number[] = [UrlElicitationRequired, MissingRequiredClientCapability];
  return error instanceof ProtocolError && codes.includes(error.code);
}

export function callOverMcp(
  registry: Registry,
  name: string,
  args: unknown,
  mcp: ServerContext,
  locals: unknown,
): Promise<ToolResult> {
  const { signal, notify, _meta } = mcp.mcpReq;
  const progressToken = _meta?.progressToken;
  const options: CallOptions = { signal, mcp, locals, rethrows: asksOfClient };
  if (progressToken !== undefined) {
    options.progress = (progress, total, message) => {
      const params = { progressToken, progress, total, message };
      // A client that has gone needs no progress.
      notify({ method: "notifications/progress", params }).catch(() => {});
    };
  }
  return registry.call(name, args, options);
}

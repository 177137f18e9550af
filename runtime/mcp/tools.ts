// The two tool methods of the protocol, over one shared registry.

import {
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type Tool,
} from "@modelcontextprotocol/server";
import { observed } from "../call/observe.js";
import { failure, reporter } from "../call/outcome.js";
import { ToolError, UnknownToolError } from "../base/errors.js";
import type { ToolResult } from "../define/mcp-result.js";
import { internalsOf, type Registry, type RegistryOptions } from "../registry/registry.js";
import {
  asCallToolResult,
  asksOfClient,
  callOverMcp,
  forOlderClient,
  resultForOlderClient,
} from "./bridge.js";

/** Gives the locals of a request. Absent where the server has none. */
export type LocalsFor = (() => Promise<unknown>) | undefined;

export function serveTools(
  server: Server,
  registry: Registry,
  { onError, onCall }: Pick<RegistryOptions, "onError" | "onCall">,
  localsFor: LocalsFor,
  isOlderClient: boolean,
): void {
  const { entries } = internalsOf(registry)!;

  /** The same for every name, since which tools this user may know of cannot be told. */
  function callWithoutLocals(name: string, error: unknown): Promise<ToolResult> {
    async function fail(): Promise<ToolResult> {
      if (asksOfClient(error)) throw error;
      return failure(error, reporter(name.slice(0, 128), onError));
    }
    return onCall && entries.has(name) ? observed(fail, name, onCall)({}) : fail();
  }

  server.setRequestHandler("tools/list", async ({ params }) => {
    // The list is one page, so no cursor was ever given out.
    if (params?.cursor) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid cursor");
    const locals = await localsFor?.().catch((error: unknown) => {
      if (asksOfClient(error)) throw error;
      const isPublic = error instanceof ToolError;
      if (!isPublic) reporter("tools/list", onError)(error);
      const text = isPublic ? error.message : "The tools could not be listed";
      throw new ProtocolError(ProtocolErrorCode.InternalError, text);
    });
    const tools = registry.list({ locals });
    return { tools: (isOlderClient ? tools.map(forOlderClient) : tools) as Tool[] };
  });

  server.setRequestHandler("tools/call", async ({ params: { name, arguments: args } }, context) => {
    let locals: unknown;
    try {
      if (localsFor) locals = await localsFor();
    } catch (error) {
      return asCallToolResult(await callWithoutLocals(name, error));
    }
    try {
      const result = await callOverMcp(registry, name, args, context, locals);
      const { describe } = entries.get(name)!;
      return asCallToolResult(isOlderClient ? resultForOlderClient(result, describe) : result);
    } catch (error) {
      if (!(error instanceof UnknownToolError)) throw error;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, error.message);
    }
  });
}

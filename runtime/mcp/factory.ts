import {
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Implementation,
  type McpServerFactory,
  type Tool,
} from "@modelcontextprotocol/server";
import { UnknownToolError } from "../errors.js";
import { lazy } from "../lazy.js";
import type { Registry } from "../registry.js";
import type { ToolDescriptor } from "../types.js";
import { asCallToolResult, callOverMcp, forOlderClient, resultForOlderClient } from "./bridge.js";
import { registerTool } from "./register.js";

function mirrorsHeaders({ inputSchema }: ToolDescriptor): boolean {
  return JSON.stringify(inputSchema).includes('"x-mcp-header"');
}

/**
 * The SDK wants a new server for each HTTP request. These have two handlers over one shared
 * registry, so that a request costs the same however many tools there are.
 */
export function createFactory(
  registry: Registry,
  info: Implementation,
  instructions?: string,
): McpServerFactory {
  const options = { capabilities: { tools: { listChanged: false }, logging: {} }, instructions };
  const listing = lazy(() => registry.list());
  const olderListing = lazy(() => listing().map(forOlderClient));
  const byName = lazy(() => new Map(listing().map((descriptor) => [descriptor.name, descriptor])));
  const headerTools = lazy(() => listing().filter(mirrorsHeaders));

  function serveTools(server: Server, isOlderClient: boolean): void {
    server.setRequestHandler("tools/list", ({ params }) => {
      // The list is one page, so no cursor was ever given out.
      if (params?.cursor)
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid cursor");
      return { tools: (isOlderClient ? olderListing() : listing()) as Tool[] };
    });
    server.setRequestHandler(
      "tools/call",
      async ({ params: { name, arguments: args } }, context) => {
        const result = await callOverMcp(registry, name, args, context).catch((error: unknown) => {
          if (!(error instanceof UnknownToolError)) throw error;
          throw new ProtocolError(ProtocolErrorCode.InvalidParams, error.message);
        });
        const descriptor = (): ToolDescriptor => byName().get(name) as ToolDescriptor;
        return asCallToolResult(isOlderClient ? resultForOlderClient(result, descriptor) : result);
      },
    );
  }

  return ({ era, requestInfo }) => {
    if (era === "legacy" || !requestInfo || headerTools().length === 0) {
      const server = new Server(info, options);
      serveTools(server, era === "legacy");
      return server;
    }
    // The SDK compares `Mcp-Param-*` headers with the arguments only for an `McpServer`'s tools.
    const server = new McpServer(info, options);
    for (const descriptor of headerTools()) registerTool(server, registry, descriptor);
    serveTools(server.server, false);
    return server;
  };
}

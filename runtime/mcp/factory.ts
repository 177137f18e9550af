// The SDK wants a new server for each HTTP request. These have two handlers over one shared
// catalog, so that a request costs the same however many tools there are.

import { McpServer, Server } from "@modelcontextprotocol/server";
import type { Catalog, CatalogTool } from "../registry/catalog.js";
import { receiveAnswers } from "./confirm.js";
import type { Settings } from "./options.js";
import { keepErrorsPrivate } from "./privacy.js";
import { readPromptArguments } from "./prompts.js";
import { passThrough } from "./register.js";
import { createTickets } from "./tickets.js";
import { serveTools } from "./tools.js";
import { maySee, type Visit } from "./visit.js";

export type Factory = (visit: Visit) => Promise<Server | McpServer>;

const mirroring = new WeakMap<CatalogTool, boolean>();

/** Whether a client repeats some of the tool's arguments in `Mcp-Param-*` headers. */
export function mirrorsHeaders(tool: CatalogTool): boolean {
  if (!mirroring.has(tool))
    mirroring.set(tool, JSON.stringify(tool.descriptor().inputSchema).includes('"x-mcp-header"'));
  return mirroring.get(tool)!;
}

/** The SDK compares those headers with the arguments only for a tool that an `McpServer` holds. */
function checkHeadersOf(server: McpServer, tool: CatalogTool): void {
  const inputSchema = passThrough(tool.descriptor().inputSchema);
  // The callback is never called, since `serveTools` takes over the method.
  server.registerTool(tool.name, { inputSchema }, () => ({ content: [] }));
}

function refuseTool(): never {
  throw new TypeError('A tool goes in the option "tools". "extend" adds prompts and resources.');
}

export function createFactory(catalog: Catalog, settings: Settings): Factory {
  const { info, sdk, own, onError, timeoutMs } = settings;
  const { extend } = own;
  const tickets = createTickets(own.confirmKey);
  const confirms = [...catalog.all.values()].some((tool) => tool.questionFor);
  const { prompts, resources } = sdk.capabilities ?? {};
  // A plain `Server` is cheaper to make, but would ignore each of these.
  const needsMcpServer = extend || sdk.extensions || sdk.logger || prompts || resources;
  // So that the SDK finds fault with its options now, and not at the first request.
  if (sdk.cacheHints || sdk.inputRequired) new Server(info, sdk);

  function withTools(server: Server, visit: Visit): Server {
    if (confirms) receiveAnswers(server);
    serveTools({ server, catalog, tickets }, visit, settings);
    return server;
  }

  return async (visit) => {
    const { tool } = visit;
    const isMirrored =
      tool &&
      mirrorsHeaders(tool) &&
      (await maySee(catalog, visit, tool.name, timeoutMs)) !== false;
    if (!needsMcpServer && !isMirrored) return withTools(new Server(info, sdk), visit);

    const server = new McpServer(info, sdk);
    if (isMirrored) checkHeadersOf(server, tool);
    withTools(server.server, visit);
    keepErrorsPrivate(server.server, onError);
    readPromptArguments(server);
    server.registerTool = refuseTool;
    try {
      await extend?.(server);
    } catch (error) {
      // The SDK answers with an internal error, and tells nobody why.
      console.error('The option "extend" failed:', error);
      throw error;
    }
    return server;
  };
}

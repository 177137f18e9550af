// The two tool methods of the protocol, over one shared catalog.

import { ProtocolError, ProtocolErrorCode, type Tool } from "@modelcontextprotocol/server";
import { UnknownToolError } from "../base/errors.js";
import type { ErrorHandler } from "../call/outcome.js";
import { callOverMcp, resultForClient, type Bridge } from "./bridge.js";
import { publicErrorOf } from "./privacy.js";
import { forOlderClient, hasOlderClient } from "./revisions.js";
import type { Visit } from "./visit.js";

export function serveTools(bridge: Bridge, visit: Visit, onError: ErrorHandler | undefined): void {
  const { server, catalog } = bridge;
  const { getLocals } = visit;

  server.setRequestHandler("tools/list", async ({ params }) => {
    // The list is one page, so no cursor was ever given out.
    if (params?.cursor) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid cursor");
    try {
      const tools = catalog.list(await getLocals?.()).map((tool) => tool.descriptor());
      return { tools: (hasOlderClient(server) ? tools.map(forOlderClient) : tools) as Tool[] };
    } catch (error) {
      throw publicErrorOf(error, server, "tools/list", onError);
    }
  });

  server.setRequestHandler("tools/call", async ({ params: { name, arguments: args } }, context) => {
    const outcome = visit.outcome ?? callOverMcp(bridge, { name, args, getLocals }, context);
    // For an older client, the SDK comes here again after a round that asked for more.
    visit.outcome = undefined;
    try {
      return resultForClient(bridge, name, await outcome);
    } catch (error) {
      if (!(error instanceof UnknownToolError)) throw error;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, error.message);
    }
  });
}

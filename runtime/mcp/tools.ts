// The two tool methods of the protocol, over one shared catalog.

import { ProtocolError, ProtocolErrorCode, type Tool } from "@modelcontextprotocol/server";
import { UnknownToolError } from "../base/errors.js";
import { callOverMcp, resultForClient, type Bridge } from "./bridge.js";
import type { Settings } from "./options.js";
import { throwPublicly } from "./privacy.js";
import { forOlderClient, hasOlderClient } from "./revisions.js";
import type { Visit } from "./visit.js";
import { within } from "./within.js";

/** A call's locals are made under its own timeout. A list's get the server's. */
async function localsForList({ getLocals }: Visit, timeoutMs: number): Promise<unknown> {
  if (!getLocals || timeoutMs === Infinity) return getLocals?.();
  const made = await within(
    timeoutMs,
    getLocals().then((locals) => ({ locals })),
  );
  if (made) return made.locals;
  throw new DOMException(`The option "locals" timed out after ${timeoutMs} ms.`, "TimeoutError");
}

export function serveTools(bridge: Bridge, visit: Visit, { onError, timeoutMs }: Settings): void {
  const { server, catalog } = bridge;
  const { getLocals } = visit;

  server.setRequestHandler("tools/list", async ({ params }) => {
    // The list is one page, so no cursor was ever given out.
    if (params?.cursor) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid cursor");
    try {
      const locals = await localsForList(visit, timeoutMs);
      const tools = catalog.list(locals).map((tool) => tool.descriptor());
      return { tools: (hasOlderClient(server) ? tools.map(forOlderClient) : tools) as Tool[] };
    } catch (error) {
      throwPublicly(error, server, "tools/list", onError);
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

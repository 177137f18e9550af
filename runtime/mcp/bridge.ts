// A call of a catalog's tool, from a request that the SDK has read.

import type { CallToolResult, Server, ServerContext } from "@modelcontextprotocol/server";
import type { Call } from "../call/call.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { Catalog } from "../registry/catalog.js";
import { confirmInRequest, confirmInRounds } from "./confirm.js";
import { progressFor } from "./progress.js";
import { hasOlderClient, resultForOlderClient, screenFor } from "./revisions.js";
import { lacksScopes, refusedForScopes } from "./scopes.js";
import type { Tickets } from "./tickets.js";

export interface Bridge {
  readonly server: Server;
  readonly catalog: Catalog;
  readonly tickets: Tickets;
}

type Asked = Pick<Call, "name" | "args" | "locals" | "getLocals">;

export async function callOverMcp(
  { server, catalog, tickets }: Bridge,
  { name, args, locals, getLocals }: Asked,
  mcp: ServerContext,
): Promise<ToolResult> {
  const isOlderClient = hasOlderClient(server);
  const progress = progressFor(mcp);
  const call: Call = {
    name,
    args,
    locals,
    getLocals,
    screen: screenFor(isOlderClient),
    signal: mcp.mcpReq.signal,
    progress: progress?.report,
    mcp,
  };
  const target = catalog.target(name, args);
  const runWith = (approve: Call["approve"]): Promise<ToolResult> =>
    catalog.run({ ...call, approve });

  try {
    if (target && lacksScopes(target.tool, mcp.http?.authInfo))
      return await catalog.run(refusedForScopes(call, catalog, target.tool));
    if (!target?.tool.questionFor) return await catalog.run(call);
    if (isOlderClient) return await confirmInRequest(server, mcp, runWith);
    return await confirmInRounds(tickets, mcp, target.args, runWith);
  } finally {
    progress?.flush();
  }
}

export function resultForClient(
  { server, catalog }: Bridge,
  name: string,
  result: ToolResult,
): CallToolResult {
  const tool = catalog.all.get(name);
  const fitted = tool && hasOlderClient(server) ? resultForOlderClient(result, tool) : result;
  return fitted as CallToolResult;
}

// The direct path. Most of a call's cost is the new server that the SDK wants for each request, so
// a plain call of a tool that cannot read the SDK's context is answered here, as the SDK would.

import {
  isInputRequiredResult,
  SERVER_INFO_META_KEY,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { ToolResult } from "../../define/mcp-result.js";
import type { Catalog } from "../../registry/catalog.js";
import { mirrorsHeaders } from "../factory.js";
import type { Settings } from "../options.js";
import { resultForOlderClient, screenFor } from "../revisions.js";
import { lacksScopes } from "../scopes.js";
import { eventOf, JSON_HEADERS, STREAM_HEADERS, type Reply } from "./exchange.js";
import { plainCallOf } from "./plain-call.js";
import type { Admitted } from "./sdk.js";

type Answer = (admitted: Admitted) => Promise<Reply>;

/** Tells the registry that the call is over MCP. No user code can read it. */
const UNREAD_CONTEXT = Object.freeze({}) as ServerContext;

/** These options act on each request that the SDK's server gets, so it must get them all. */
function needsEveryRequest({ own, sdk }: Settings): boolean {
  const { extensions, openTelemetry, supportedProtocolVersions } = sdk;
  return Boolean(own.extend || extensions || openTelemetry || supportedProtocolVersions);
}

/** Gives a way to answer a POST of JSON, which leaves to `bySdk` whatever it is not sure of. */
export function withDirectPath(bySdk: Answer, catalog: Catalog, settings: Settings): Answer {
  if (needsEveryRequest(settings)) return bySdk;
  const serverMeta = { [SERVER_INFO_META_KEY]: settings.info };

  function replyToCurrent(id: string | number, given: ToolResult): Reply {
    const _meta = given._meta ? { ...serverMeta, ...given._meta } : serverMeta;
    // Not spread, since adding keys to a copy is slow enough to show in a call's cost.
    const { content, structuredContent, isError } = given;
    const result = { content, structuredContent, isError, resultType: "complete", _meta };
    const body = JSON.stringify({ result, jsonrpc: "2.0", id });
    return { status: 200, headers: JSON_HEADERS, body };
  }

  function replyToOlder(id: string | number, result: ToolResult): Reply {
    const body = eventOf(JSON.stringify({ result, jsonrpc: "2.0", id }));
    return { status: 200, headers: STREAM_HEADERS, body };
  }

  return (admitted) => {
    const { exchange, tool, target, authInfo, getLocals } = admitted;
    const isSimple = tool && target && !target.needsContext && !mirrorsHeaders(tool);
    const call = isSimple && !lacksScopes(target, authInfo) && plainCallOf(exchange);
    if (!call) return bySdk(admitted);

    const { id, name, args, isOlderClient } = call;
    const screen = screenFor(isOlderClient);
    const { signal } = exchange;
    const mcp = UNREAD_CONTEXT;
    const outcome = catalog.run({ name, args, signal, getLocals, mcp, screen });
    // A protocol error, or a round that asks for more, is the SDK's to word.
    const handOver = (): Promise<Reply> => bySdk({ ...admitted, outcome });
    return outcome.then((result) => {
      if (isInputRequiredResult(result)) return handOver();
      if (isOlderClient) return replyToOlder(id, resultForOlderClient(result, tool));
      return replyToCurrent(id, result);
    }, handOver);
  };
}

// What every HTTP request goes through, on Node's listener or in `fetch`: Origin, token, body and
// scopes, in that order. Only then is the direct path or the SDK's chosen.

import {
  DEFAULT_MAX_REQUEST_BODY_SIZE,
  isJsonContentType,
  type AuthInfo,
} from "@modelcontextprotocol/server";
import { isRecord } from "../../base/json.js";
import { lazy } from "../../base/lazy.js";
import type { Catalog, CatalogTool } from "../../registry/catalog.js";
import type { Factory } from "../factory.js";
import type { Settings } from "../options.js";
import { lacksScopes } from "../scopes.js";
import { maySee, type Visit } from "../visit.js";
import type { Auth } from "./auth.js";
import { readMessage } from "./body.js";
import { withDirectPath } from "./direct.js";
import { messagesIn, refusal, withHeaders, type Exchange, type Reply } from "./exchange.js";
import { keptAlive } from "./keep-alive.js";
import { corsHeaders, createOriginCheck, preflight } from "./origins.js";
import { createSdkPath, type Admitted } from "./sdk.js";

export interface Endpoint {
  readonly auth: Auth | undefined;
  /** `authInfo` is from an application that checks tokens itself. With `auth` it is not used. */
  answer(exchange: Exchange, authInfo?: AuthInfo): Reply | Promise<Reply>;
  /** Ends the subscriptions that are open. */
  close(): Promise<void>;
}

/** What a message would call, read as loosely as any path might read it. */
function callIn(message: unknown): { name: string; arguments?: unknown } | undefined {
  if (!isRecord(message) || message.method !== "tools/call") return undefined;
  const { params } = message;
  return isRecord(params) && typeof params.name === "string" ? (params as never) : undefined;
}

export function createEndpoint(
  catalog: Catalog,
  factory: Factory,
  settings: Settings,
  auth: Auth | undefined,
): Endpoint {
  const { locals, allowedOrigins = [] } = settings.own;
  const { maxRequestBodySize = DEFAULT_MAX_REQUEST_BODY_SIZE } = settings.own;
  const isAllowed = createOriginCheck(auth ? [...allowedOrigins, auth.resource] : allowedOrigins);
  const sdkPath = createSdkPath(factory);
  const answerPost = withDirectPath(sdkPath.answer, catalog, settings);

  function admit(exchange: Exchange, authInfo: AuthInfo | undefined): Admitted {
    const call = callIn(exchange.message);
    const tool = call && catalog.all.get(call.name);
    const target = call && catalog.target(call.name, call.arguments)?.tool;
    if (!locals) return { exchange, authInfo, tool, target, getLocals: undefined };
    const from = {
      authInfo,
      get request() {
        return exchange.request();
      },
    };
    return { exchange, authInfo, tool, target, getLocals: lazy(async () => locals(from)) };
  }

  function toolsOutOfScope({ exchange, authInfo }: Admitted): CatalogTool[] {
    return messagesIn(exchange.message).flatMap((message) => {
      const call = callIn(message);
      const tool = call && catalog.target(call.name, call.arguments)?.tool;
      return tool && lacksScopes(tool, authInfo) ? [tool] : [];
    });
  }

  /** A challenge must not give away a tool that the caller cannot see. */
  async function scopesToAskFor(tools: CatalogTool[], visit: Visit): Promise<string[]> {
    const distinct = [...new Set(tools)];
    const isSeen = await Promise.all(
      distinct.map(({ name }) => maySee(catalog, visit, name, settings.timeoutMs)),
    );
    return distinct.flatMap(({ scopes }, index) => (isSeen[index] ? scopes : []));
  }

  async function answerClient(exchange: Exchange, authInfo: AuthInfo | undefined): Promise<Reply> {
    const startedAt = performance.now();
    if (auth) {
      try {
        authInfo = await auth.verify(exchange);
      } catch (error) {
        return auth.refuse(error);
      }
    }
    // The SDK has a refusal for each of these.
    if (exchange.method !== "POST" || !isJsonContentType(exchange.header("content-type")))
      return sdkPath.answer(admit(exchange, authInfo));

    const refused = await readMessage(exchange, maxRequestBodySize);
    if (refused) return refused;
    const admitted = admit(exchange, authInfo);
    const outOfScope = auth ? toolsOutOfScope(admitted) : [];
    if (auth && outOfScope.length > 0) {
      const scopes = await scopesToAskFor(outOfScope, admitted);
      if (scopes.length > 0) return auth.askFor(scopes);
    }
    return keptAlive(answerPost(admitted), exchange, performance.now() - startedAt);
  }

  async function answerPage(exchange: Exchange, origin: string, given?: AuthInfo): Promise<Reply> {
    if (!isAllowed(origin)) return refusal(403, `Invalid Origin: ${origin.slice(0, 200)}`);
    // A browser sends no token with its preflight.
    const isPreflight = exchange.method === "OPTIONS";
    const reply = isPreflight
      ? preflight(exchange, "GET, POST, DELETE")
      : await answerClient(exchange, given);
    return withHeaders(reply, corsHeaders(origin));
  }

  return {
    auth,
    close: sdkPath.close,
    answer(exchange, authInfo) {
      if (auth && exchange.path === auth.metadataPath) return auth.describe(exchange);
      const origin = exchange.header("origin");
      return origin ? answerPage(exchange, origin, authInfo) : answerClient(exchange, authInfo);
    },
  };
}

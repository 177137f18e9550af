// A Node listener for the endpoint, with what a deployment needs: a health check, and draining.

import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { localhostAllowedHostnames, validateHostHeader } from "@modelcontextprotocol/server";
import { checkOptions, refuseOtherOptions, type Checks } from "../../base/options.js";
import { graceOf, type CloseOptions } from "../stdio.js";
import { within } from "../within.js";
import { Connections } from "./connections.js";
import type { Endpoint } from "./endpoint.js";
import {
  emptyReply,
  failureEvents,
  refusal,
  STREAM_HEADERS,
  withoutTrailingSlash,
  type Reply,
} from "./exchange.js";
import type { NodeExchange } from "./node.js";

export interface HttpOptions {
  /** 0 picks a free port. */
  port: number;
  /** By default 127.0.0.1. */
  host?: string | undefined;
}

export interface HttpServer {
  readonly url: string;
  /** Takes no new request, lets calls in flight be answered, and aborts those left at the end. */
  readonly close: (options?: CloseOptions) => Promise<void>;
}

const PATH = "/mcp";
/** Longer than a load balancer's usual minute, so that it never reuses a socket as we close it. */
const IDLE_CONNECTION_MS = 75_000;
const HEALTHY: Reply = { status: 200, headers: { "content-type": "text/plain" }, body: "ok" };
const CUT_OFF = "The server shut down before the request was answered. It may have run in part.";

const CHECKS: Checks = {
  // Node would take other text for the path of a socket file.
  port: [(port: unknown) => /^\d+$/.test(String(port)), "a whole number"],
  // Node would take an empty one for every interface.
  host: [(host: unknown) => typeof host === "string" && host !== "", "a host name or address"],
};

function hostnameOf(address: string): string {
  return address.includes(":") ? `[${address}]` : address;
}

async function listen(port: number, host: string): Promise<Server> {
  // Not imported, since a bundler for the web would see even a dynamic import.
  const http = globalThis.process?.getBuiltinModule?.("node:http");
  if (!http) throw new Error("serveHttp needs Node.js 20.16 or later. Elsewhere, use fetch.");
  const server = http.createServer({ keepAliveTimeout: IDLE_CONNECTION_MS });
  await new Promise<void>((resolve, reject) => {
    server.once("error", reject).listen(port, host, resolve);
  });
  return server;
}

function cutOff(exchange: NodeExchange): void {
  const body = failureEvents(exchange.message, CUT_OFF);
  exchange.cutOff({ status: body ? 200 : 503, headers: STREAM_HEADERS, body });
}

export async function serveHttp(
  endpoint: Endpoint,
  options: HttpOptions,
  onClosed: () => void,
): Promise<HttpServer> {
  const { port, host = "127.0.0.1" } = options;
  refuseOtherOptions(options, Object.keys(CHECKS), "serveHttp");
  checkOptions({ ...options, port: port ?? "none" }, CHECKS);
  const server = await listen(port, host);
  const bound = server.address() as AddressInfo;
  const authority = `${hostnameOf(host)}:${bound.port}`;
  const isLoopback = /^(?:::1$|(?:::ffff:)?127\.)/.test(bound.address);
  const ownNames = [...localhostAllowedHostnames(), hostnameOf(host), hostnameOf(bound.address)];
  const paths = [PATH];
  if (endpoint.auth) {
    const { resource, metadataPath } = endpoint.auth;
    ownNames.push(resource.hostname);
    paths.push(withoutTrailingSlash(resource.pathname), metadataPath);
  }
  const connections = new Connections();
  let lastGoodHost = authority;
  let isClosing = false;

  /** Behind a proxy the public name is unknown, so only a loopback server can check Host. */
  function refuseHost(header: string | undefined): Reply | undefined {
    if (!isLoopback || header === lastGoodHost) return undefined;
    const check = validateHostHeader(header, ownNames);
    if (!check.ok) return refusal(403, check.message);
    lastGoodHost = header!;
    return undefined;
  }

  function replyTo(exchange: NodeExchange): Reply | Promise<Reply> {
    const { method, path } = exchange;
    if (isClosing) {
      exchange.makeLast();
      return refusal(503, "The server is shutting down");
    }
    if (path === "/health" && (method === "GET" || method === "HEAD")) return HEALTHY;
    const refused = refuseHost(exchange.header("host"));
    if (refused) return refused;
    return paths.includes(path) ? endpoint.answer(exchange) : emptyReply(404);
  }

  server.on("request", async (incoming, outgoing) => {
    const exchange = connections.begin(incoming, outgoing);
    try {
      await exchange.send(await replyTo(exchange));
    } catch {
      // A web request cannot be made of every method and Host.
      if (outgoing.headersSent) outgoing.destroy();
      else outgoing.writeHead(400).end();
    }
  });

  /** It may be called again with a shorter grace. */
  async function close(closeOptions?: CloseOptions): Promise<void> {
    const graceMs = graceOf(closeOptions);
    isClosing = true;
    const closed = new Promise((resolve) => server.close(resolve));
    for (const exchange of connections.inFlight()) exchange.makeLast();
    await within(graceMs, connections.whenIdle());

    for (const exchange of connections.inFlight()) cutOff(exchange);
    connections.abortInFlight();
    await endpoint.close();
    // One turn lets the last words reach their sockets, and aborted calls report that.
    await new Promise((resolve) => setTimeout(resolve));
    server.closeAllConnections();
    await closed;
    onClosed();
  }

  return { url: `http://${authority}${PATH}`, close };
}

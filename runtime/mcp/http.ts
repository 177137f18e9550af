import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import {
  localhostAllowedHostnames,
  validateHostHeader,
  validateOriginHeader,
} from "@modelcontextprotocol/server";
import type { Auth } from "./auth.js";
import { refusal, type WebHandler } from "./handler.js";
import { answerOnNode, send } from "./node-listener.js";

export interface HttpOptions {
  /** 0 picks a free port. */
  port: number;
  /** By default 127.0.0.1. */
  host?: string | undefined;
}

export interface HttpServer {
  readonly url: string;
  /** Stops listening, and aborts the calls in flight. */
  close(): Promise<void>;
}

const PATH = "/mcp";
/** Longer than a load balancer's usual minute, so that it never reuses a socket as we close it. */
const KEEP_ALIVE_MS = 75_000;

function hostnameOf(address: string): string {
  return address.includes(":") ? `[${address}]` : address;
}

export async function serveHttp(
  handler: WebHandler,
  { port, host = "127.0.0.1" }: HttpOptions,
  auth: Auth | undefined,
): Promise<HttpServer> {
  // Not imported, since a bundler for the web would see even a dynamic import.
  const http = globalThis.process?.getBuiltinModule?.("node:http");
  if (!http) throw new Error("serveHttp needs Node.js 20.16 or later. Elsewhere, use fetch.");
  const server = http.createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  await new Promise<void>((resolve, reject) =>
    server.once("error", reject).listen(port, host, resolve),
  );

  const bound = server.address() as AddressInfo;
  const isLoopback = /^(?:::1$|(?:::ffff:)?127\.)/.test(bound.address);
  const ownNames = [...localhostAllowedHostnames(), hostnameOf(host), hostnameOf(bound.address)];
  if (auth) ownNames.push(auth.resource.hostname);
  const authority = `${hostnameOf(host)}:${bound.port}`;
  const paths = [PATH, auth?.resource.pathname, auth?.metadataPath];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { host, origin } = request.headers;
    // Behind a proxy the public name is unknown, so only a loopback server can check Host.
    const checks = [
      isLoopback && host !== authority && validateHostHeader(host, ownNames),
      validateOriginHeader(origin, ownNames),
    ];
    for (const check of checks)
      if (check && !check.ok) return send(refusal(403, -32000, check.message), response);
    if (!paths.includes(request.url?.split("?")[0] ?? ""))
      return send(new Response(null, { status: 404 }), response);
    return answerOnNode(handler, request, response);
  }
  server.on(
    "request",
    (request, response) =>
      void answer(request, response).catch(() =>
        // A web request cannot be made of every method and Host.
        response.headersSent ? response.destroy() : response.writeHead(400).end(),
      ),
  );

  return {
    url: `http://${authority}${PATH}`,
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      await handler.close();
      server.closeAllConnections();
      await closed;
    },
  };
}

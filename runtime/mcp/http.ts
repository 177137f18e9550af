import type { AddressInfo } from "node:net";
import { localhostAllowedHostnames } from "@modelcontextprotocol/server";
import type { Auth } from "./auth.js";
import type { WebHandler } from "./handler.js";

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

/** Loaded on use and inside `try`, so that a bundler does not insist on an optional peer. */
async function loadNodeModules(): Promise<
  [typeof import("node:http"), typeof import("@modelcontextprotocol/node")]
> {
  try {
    return [await import("node:http"), await import("@modelcontextprotocol/node")];
  } catch (cause) {
    throw new Error('serveHttp needs Node.js and the package "@modelcontextprotocol/node".', {
      cause,
    });
  }
}

function hostnameOf(address: string): string {
  return address.includes(":") ? `[${address}]` : address;
}

export async function serveHttp(
  handler: WebHandler,
  { port, host = "127.0.0.1" }: HttpOptions,
  auth: Auth | undefined,
): Promise<HttpServer> {
  const [http, sdk] = await loadNodeModules();
  const server = http.createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  await new Promise<void>((resolve, reject) =>
    server.once("error", reject).listen(port, host, resolve),
  );

  const bound = server.address() as AddressInfo;
  const isLoopback = /^(?:::1$|(?:::ffff:)?127\.)/.test(bound.address);
  const ownNames = [...localhostAllowedHostnames(), hostnameOf(host), hostnameOf(bound.address)];
  if (auth) ownNames.push(auth.resource.hostname);
  const paths = [PATH, auth?.resource.pathname, auth?.metadataPath];
  // Behind a proxy the public name is unknown, so only a loopback server can check Host.
  const checkHost = isLoopback ? sdk.hostHeaderValidation(ownNames) : (): boolean => true;
  const checkOrigin = sdk.originValidation(ownNames);
  const handle = sdk.toNodeHandler(handler);

  server.on("request", (request, response) => {
    if (!checkHost(request, response) || !checkOrigin(request, response)) return;
    if (!paths.includes(request.url?.split("?")[0] ?? ""))
      return void response.writeHead(404).end();
    handle(request, response).catch(() => response.destroy());
  });

  return {
    url: `http://${hostnameOf(host)}:${bound.port}${PATH}`,
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      await handler.close();
      server.closeAllConnections();
      await closed;
    },
  };
}

import type { McpHandlerRequestOptions, ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { lazy } from "../lazy.js";
import { createRegistry, type RegistryOptions } from "../registry.js";
import { createFactory } from "./factory.js";
import { createHandler } from "./handler.js";
import { serveHttp, type HttpOptions, type HttpServer } from "./http.js";

export { registerTools } from "./register.js";

declare module "../types.js" {
  interface AdapterContexts {
    mcp: ServerContext;
  }
}

export interface ServerOptions extends RegistryOptions {
  name: string;
  version: string;
  /** Tells a model how to use the server as a whole. */
  instructions?: string | undefined;
}

export interface ToolServer {
  /** Serves one client on stdin and stdout. */
  serveStdio(): { close(): Promise<void> };
  /** Serves stateless HTTP at `/mcp`, with Host and Origin checks. */
  serveHttp(options: HttpOptions): Promise<HttpServer>;
  /** Answers one web request. It checks neither Host nor Origin, and `options` carries `authInfo`. */
  readonly fetch: (request: Request, options?: McpHandlerRequestOptions) => Promise<Response>;
}

function reportStdioError(error: Error): void {
  // The SDK then closes the transport, and the process would end as if all were well.
  if (error.message.includes("exceeded maximum size")) {
    console.error(`The MCP server is stopping, because a message was too large. ${error.message}`);
    process.exitCode = 1;
  } else {
    console.error(`MCP transport error: ${error.message.slice(0, 500)}`);
  }
}

/** An MCP server for these tools, on the official SDK. */
export function createServer(options: ServerOptions): ToolServer {
  const { name, version, instructions } = options;
  const factory = createFactory(createRegistry(options), { name, version }, instructions);
  const webHandler = lazy(() => createHandler(factory));
  return {
    serveStdio() {
      // The SDK listens to stdout once for each reply that has to wait, which Node takes for a leak.
      process.stdout.setMaxListeners(0);
      return serveStdio(factory, { onerror: reportStdioError });
    },
    serveHttp: (address) => serveHttp(createHandler(factory), address),
    fetch: (request, requestOptions) => webHandler().fetch(request, requestOptions),
  };
}

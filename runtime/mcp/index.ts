import type { McpHandlerRequestOptions, ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { isRecord } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { checkOptions, FUNCTION } from "../base/options.js";
import type { RegistryOptions } from "../registry/registry.js";
import type { IfRequired, LocalsOf, PlainTools, ToolSet } from "../define/types.js";
import { createAuth, type AuthOptions } from "./auth.js";
import { createFactory, type FactoryOptions, type MakeLocals } from "./factory.js";
import { createHandler } from "./handler.js";
import { serveHttp, type HttpOptions, type HttpServer } from "./http.js";

export { registerTools } from "./register.js";

declare module "../define/types.js" {
  interface AdapterContexts {
    mcp: ServerContext;
  }
}

export interface ServerOptions<Tools = PlainTools, Locals = unknown>
  extends RegistryOptions<Tools, Locals>, FactoryOptions<Locals> {
  /** Makes `serveHttp` and `fetch` an OAuth resource server. */
  auth?: AuthOptions | undefined;
}

export interface ToolServer {
  /** Serves one client on stdin and stdout. */
  serveStdio(): { close(): Promise<void> };
  /** Serves stateless HTTP at `/mcp`, with Host and Origin checks. */
  serveHttp(options: HttpOptions): Promise<HttpServer>;
  /** Answers one web request. It checks neither Host nor Origin, and without `auth`, `options` may carry `authInfo`. */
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

type WithLocals<Tools, Locals> = ServerOptions<Tools, Locals> &
  NoInfer<unknown extends Locals ? unknown : IfRequired<Locals, { locals: MakeLocals<Locals> }>>;

// The second form is for tools that declare no locals, which generic code could not otherwise show.

/** An MCP server for these tools, on the official SDK. */
export function createServer<
  Tools extends ToolSet,
  Locals extends LocalsOf<Tools> = LocalsOf<Tools>,
>(options: WithLocals<Tools, Locals>): ToolServer;
/** An MCP server for these tools, on the official SDK. */
export function createServer<Locals = unknown>(options: WithLocals<PlainTools, Locals>): ToolServer;
export function createServer(options: ServerOptions): ToolServer {
  checkOptions(options, { locals: FUNCTION, extend: FUNCTION, auth: [isRecord, "an object"] });
  const auth = options.auth && createAuth(options.auth);
  const factory = createFactory(options);
  const webHandler = lazy(() => createHandler(factory, auth));
  return {
    serveStdio() {
      // The SDK listens to stdout once for each reply that has to wait, which Node takes for a leak.
      process.stdout.setMaxListeners(0);
      return serveStdio(factory, { onerror: reportStdioError });
    },
    serveHttp: (address) => serveHttp(createHandler(factory, auth), address, auth),
    fetch: (request, requestOptions) => webHandler().fetch(request, requestOptions),
  };
}

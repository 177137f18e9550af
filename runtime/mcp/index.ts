import type { McpHandlerRequestOptions, ServerContext } from "@modelcontextprotocol/server";
import { lazy } from "../base/lazy.js";
import type { IfRequired, LocalsOf, PlainTools, ToolSet } from "../define/types.js";
import type { Catalog } from "../registry/catalog.js";
import { catalogOf, createRegistry, type RegistryOptions } from "../registry/registry.js";
import { createFactory } from "./factory.js";
import { createAuth } from "./http/auth.js";
import { createEndpoint, type Endpoint } from "./http/endpoint.js";
import { serveHttp, type HttpOptions, type HttpServer } from "./http/serve.js";
import { answerOnWeb } from "./http/web.js";
import { settingsOf, type MakeLocals, type ServingOptions } from "./options.js";
import { serveStdio, type StdioOptions, type StdioServer } from "./stdio.js";

export { registerTools } from "./register.js";

declare module "../define/types.js" {
  interface AdapterContexts {
    mcp: ServerContext;
  }
}

export interface ServerOptions<Tools = PlainTools, Locals = unknown>
  extends RegistryOptions<Tools, Locals>, ServingOptions<Locals> {}

export interface ToolServer {
  /** Serves one client on stdin and stdout. */
  serveStdio(options?: StdioOptions): StdioServer;
  /** Serves stateless HTTP at `/mcp`, with Host and Origin checks. */
  serveHttp(options: HttpOptions): Promise<HttpServer>;
  /**
   * Answers one web request, with an Origin check. `options` may carry a `parsedBody`, and on a
   * server without `auth`, an `authInfo`.
   */
  readonly fetch: (request: Request, options?: McpHandlerRequestOptions) => Promise<Response>;
}

type WithLocals<Tools, Locals> = ServerOptions<Tools, Locals> &
  NoInfer<unknown extends Locals ? unknown : IfRequired<Locals, { locals: MakeLocals<Locals> }>>;

function refuseScopes({ all }: Catalog): void {
  for (const { name, scopes } of all.values()) {
    if (scopes.length > 0)
      throw new TypeError(
        `The tool "${name}" has "scopes", so the server needs the option "auth".`,
      );
  }
}

/** An MCP server for these tools, on the official SDK. */
export function createServer<
  Tools extends ToolSet,
  Locals extends LocalsOf<Tools> = LocalsOf<Tools>,
>(options: WithLocals<Tools, Locals>): ToolServer;
export function createServer(options: ServerOptions): ToolServer {
  const settings = settingsOf(options);
  const { locals, auth: authOptions } = settings.own;
  const auth = authOptions && createAuth(authOptions);
  const catalog = catalogOf(createRegistry(options))!;
  if (!auth) refuseScopes(catalog);

  const factory = createFactory(catalog, settings);
  const newEndpoint = (): Endpoint => createEndpoint(catalog, factory, settings, auth);
  const webEndpoint = lazy(newEndpoint);
  const listeners = new Set<Endpoint>();

  return {
    serveStdio(stdioOptions) {
      const from = { authInfo: undefined, request: undefined };
      const getLocals = locals && (async () => locals(from));
      const listensOnHttp = (): boolean => listeners.size > 0;
      return serveStdio(() => factory({ getLocals }), stdioOptions, listensOnHttp);
    },
    async serveHttp(httpOptions) {
      const endpoint = newEndpoint();
      listeners.add(endpoint);
      try {
        return await serveHttp(endpoint, httpOptions, () => listeners.delete(endpoint));
      } catch (error) {
        listeners.delete(endpoint);
        throw error;
      }
    },
    fetch: (request, requestOptions) => answerOnWeb(webEndpoint(), request, requestOptions),
  };
}

import {
  McpServer,
  Server,
  type AuthInfo,
  type McpRequestContext,
  type McpServerFactory,
  type ServerOptions as SdkOptions,
} from "@modelcontextprotocol/server";
import { lazy } from "../base/lazy.js";
import { createRegistry, internalsOf, type RegistryOptions } from "../registry/registry.js";
import type { ToolDescriptor } from "../base/descriptor.js";
import type { Eventually } from "../base/eventually.js";
import { registerTool } from "./register.js";
import { serveTools, type LocalsFor } from "./tools.js";

export interface FactoryOptions<Locals = unknown> extends Omit<SdkOptions, "instructions"> {
  name: string;
  version: string;
  /** Tells a model how to use the server as a whole. */
  instructions?: string | undefined;
  /** Makes the application's own values for one request. Over stdio it gets neither field. */
  locals?: MakeLocals<Locals> | undefined;
  /** Adds prompts and resources. It runs for each HTTP request, and once for a stdio connection. */
  extend?: ((server: McpServer) => unknown) | undefined;
}

export type MakeLocals<Locals> = (from: {
  authInfo: AuthInfo | undefined;
  request: Request | undefined;
}) => Eventually<Locals>;

function mirrorsHeaders({ inputSchema }: ToolDescriptor): boolean {
  return JSON.stringify(inputSchema).includes('"x-mcp-header"');
}

function sdkOptionsOf(options: FactoryOptions & RegistryOptions): SdkOptions {
  const { capabilities, cacheHints, visible } = options;
  const listHint = { ...cacheHints?.["tools/list"], cacheScope: "private" as const };
  return {
    ...(options as SdkOptions),
    capabilities: { logging: {}, ...capabilities, tools: { listChanged: false } },
    // One user's list must not reach another through a shared cache.
    ...(visible && cacheHints && { cacheHints: { ...cacheHints, "tools/list": listHint } }),
  };
}

/**
 * The SDK wants a new server for each HTTP request. These have two handlers over one shared
 * registry, so that a request costs the same however many tools there are.
 */
export function createFactory(options: FactoryOptions & RegistryOptions): McpServerFactory {
  const { name, version, locals, extend } = options;
  const registry = createRegistry(options);
  const [info, sdkOptions] = [{ name, version }, sdkOptionsOf(options)];
  const entries = [...internalsOf(registry)!.entries.values()];
  const headerTools = lazy(() => entries.map(({ describe }) => describe()).filter(mirrorsHeaders));
  // So that the SDK finds fault with its options now, and not at the first request.
  if (options.cacheHints || options.inputRequired) new Server(info, sdkOptions);

  function localsForServer({ authInfo, requestInfo: request }: McpRequestContext): LocalsFor {
    if (!locals) return undefined;
    const make = async (): Promise<unknown> => locals({ authInfo, request });
    // Over HTTP a server is one request's. Over stdio it serves many.
    return request ? lazy(make) : make;
  }

  return async (request) => {
    const localsFor = localsForServer(request);
    const isOlderClient = request.era === "legacy";
    // The SDK compares `Mcp-Param-*` headers with the arguments only for an `McpServer`'s tools.
    let mirrored = isOlderClient || !request.requestInfo ? [] : headerTools();
    if (!extend && mirrored.length === 0) {
      const server = new Server(info, sdkOptions);
      serveTools(server, registry, options, localsFor, isOlderClient);
      return server;
    }
    if (mirrored.length > 0 && options.visible) {
      const shown = registry.list({ locals: await localsFor?.().catch(() => {}) });
      mirrored = mirrored.filter((descriptor) => shown.includes(descriptor));
    }
    const server = new McpServer(info, sdkOptions);
    for (const descriptor of mirrored) registerTool(server, registry, descriptor);
    serveTools(server.server, registry, options, localsFor, isOlderClient);
    server.registerTool = () => {
      throw new TypeError(
        'A tool goes in the option "tools". "extend" adds prompts and resources.',
      );
    };
    try {
      await extend?.(server);
    } catch (error) {
      // The SDK answers with an internal error, and tells nobody why.
      console.error('The option "extend" failed:', error);
      throw error;
    }
    return server;
  };
}

import type {
  McpServer,
  ScopeChallengeHandler,
  ServerOptions,
  StandardSchemaWithJSON,
  Tool,
} from "@modelcontextprotocol/server";
import type { JsonSchema, ToolDescriptor } from "../base/descriptor.js";
import { checkOptions, refuseOtherOptions } from "../base/options.js";
import type { IfRequired } from "../define/types.js";
import type { Catalog } from "../registry/catalog.js";
import { catalogOf, type Registry } from "../registry/registry.js";
import { callOverMcp, resultForClient, type Bridge } from "./bridge.js";
import { receiveAnswers } from "./confirm.js";
import { hasObjectOutput, hasOlderClient } from "./revisions.js";
import { lacksScopes } from "./scopes.js";
import { CONFIRM_KEY, createTickets } from "./tickets.js";

interface RegisterOptions<Locals> {
  /** Makes the server one user's: it gets the tools that are visible to that user. */
  locals?: Locals | undefined;
  /** As `createServer`'s. */
  confirmKey?: string | undefined;
}

/** The registry validates. Given real Zod, the SDK would convert it anew for each list. */
export function passThrough(json: JsonSchema): StandardSchemaWithJSON {
  const jsonSchema = { input: () => json, output: () => json };
  return {
    "~standard": { version: 1, vendor: "toolshape", validate: (value) => ({ value }), jsonSchema },
  };
}

/** Has the SDK's HTTP transports answer 403, so that the client can step up. */
function challengeFor(catalog: Catalog, name: string, locals: unknown): ScopeChallengeHandler {
  return ({ request, authInfo }) => {
    const tool = catalog.target(name, request.params?.arguments)?.tool;
    if (!authInfo || !tool || !lacksScopes(tool, authInfo)) return undefined;
    if (catalog.isVisible && !catalog.isVisible(tool.name, locals)) return undefined;
    return { scopes: tool.scopes as [string, ...string[]] };
  };
}

function registerTool(
  server: McpServer,
  bridge: Bridge,
  descriptor: ToolDescriptor,
  locals: unknown,
): void {
  const { name, inputSchema, outputSchema, ...metadata } = descriptor;
  const output = outputSchema && passThrough(outputSchema);
  const registered = server.registerTool(
    name,
    {
      ...(metadata as Pick<Tool, "icons">),
      inputSchema: passThrough(inputSchema),
      outputSchema: output,
      scopeChallenge: challengeFor(bridge.catalog, name, locals),
    },
    async (args, context) => {
      const result = await callOverMcp(bridge, { name, args, locals }, context);
      return resultForClient(bridge, name, result);
    },
  );
  if (hasObjectOutput(descriptor)) return;
  // The client's revision is not known yet. Left alone, the SDK would wrap the output in `result`.
  Object.defineProperty(registered, "outputSchema", {
    get: () => (hasOlderClient(bridge.server) ? undefined : output),
  });
}

/** With `discovery`, a tool that is not listed can still be called by its own name. */
function registerUnlisted(
  server: McpServer,
  bridge: Bridge,
  listed: Set<string>,
  locals: unknown,
): void {
  const { all, isVisible } = bridge.catalog;
  const names = [...all.keys()].filter(
    (name) => !listed.has(name) && (isVisible?.(name, locals) ?? true),
  );
  if (names.length === 0) return;
  // Nobody sees these descriptors, so the real ones are not made.
  for (const name of names)
    registerTool(server, bridge, { name, inputSchema: { type: "object" } }, locals);
  const unlisted = new Set(names);
  server.server.use("tools/list", async (request, context, next) => {
    const result = await next(request, context);
    return { ...result, tools: (result.tools as Tool[]).filter(({ name }) => !unlisted.has(name)) };
  });
}

/** The SDK has no public way to ask. */
function sharesItsList({ server }: McpServer): boolean {
  const hints = Reflect.get(server, "_cacheHints") as ServerOptions["cacheHints"];
  return hints?.["tools/list"]?.cacheScope === "public";
}

/** Adds a registry's tools to your own `McpServer`, beside its prompts, resources and other tools. */
export function registerTools<Locals = unknown>(
  server: McpServer,
  registry: Registry<Locals>,
  ...[options]: IfRequired<
    NoInfer<Locals>,
    [options: RegisterOptions<NoInfer<Locals>> & { locals: NoInfer<Locals> }],
    [options?: RegisterOptions<NoInfer<Locals>>]
  >
): void {
  if (typeof server.server?.getNegotiatedProtocolVersion !== "function")
    throw new TypeError('registerTools needs an McpServer from "@modelcontextprotocol/server".');
  const catalog = catalogOf(registry);
  if (!catalog) throw new TypeError("registerTools needs a registry as createRegistry made it.");
  if (catalog.isVisible && sharesItsList(server))
    throw new TypeError('With "visible", the "cacheHints" of tools/list cannot be "public".');
  refuseOtherOptions(options ?? {}, ["locals", "confirmKey"], "registerTools");
  checkOptions(options ?? {}, { confirmKey: CONFIRM_KEY });
  const { locals, confirmKey } = options ?? {};

  const bridge = { server: server.server, catalog, tickets: createTickets(confirmKey) };
  receiveAnswers(server.server);
  const listed = catalog.list(locals);
  for (const tool of listed) registerTool(server, bridge, tool.descriptor(), locals);
  registerUnlisted(server, bridge, new Set(listed.map(({ name }) => name)), locals);
}

import type {
  McpServer,
  ServerOptions,
  StandardSchemaWithJSON,
  Tool,
} from "@modelcontextprotocol/server";
import { internalsOf, type Registry } from "../registry/registry.js";
import type { JsonSchema, ToolDescriptor } from "../base/descriptor.js";
import type { LocalsArgument } from "../define/types.js";
import { asCallToolResult, callOverMcp, hasObjectOutput, resultForOlderClient } from "./bridge.js";

const FIRST_MODERN_REVISION = "2026-07-28";

/** The registry validates. Given real Zod, the SDK would convert it anew for each list. */
function passThrough(json: JsonSchema): StandardSchemaWithJSON {
  const jsonSchema = { input: () => json, output: () => json };
  return {
    "~standard": { version: 1, vendor: "toolshape", validate: (value) => ({ value }), jsonSchema },
  };
}

export function registerTool(
  server: McpServer,
  registry: Registry,
  descriptor: ToolDescriptor,
  locals?: unknown,
): void {
  const { name, inputSchema, outputSchema, ...metadata } = descriptor;
  const isOlderClient = (): boolean =>
    (server.server.getNegotiatedProtocolVersion() ?? "") < FIRST_MODERN_REVISION;
  const output = outputSchema && passThrough(outputSchema);

  const registered = server.registerTool(
    name,
    {
      ...(metadata as Pick<Tool, "icons">),
      inputSchema: passThrough(inputSchema),
      outputSchema: output,
    },
    async (args, context) => {
      const result = await callOverMcp(registry, name, args, context, locals);
      return asCallToolResult(
        isOlderClient() ? resultForOlderClient(result, () => descriptor) : result,
      );
    },
  );
  if (hasObjectOutput(descriptor)) return;
  // The client's revision is not known yet. Left alone, the SDK would wrap the output in `result`.
  Object.defineProperty(registered, "outputSchema", {
    get: () => (isOlderClient() ? undefined : output),
  });
}

/** The SDK has no public way to ask. */
function sharesItsList({ server }: McpServer): boolean {
  const hints = Reflect.get(server, "_cacheHints") as ServerOptions["cacheHints"];
  return hints?.["tools/list"]?.cacheScope === "public";
}

/**
 * Adds a registry's tools to your own `McpServer`, beside its prompts, resources and other tools.
 * With `locals`, the server is one user's, and gets the tools that are visible to that user.
 */
export function registerTools<Locals = unknown>(
  server: McpServer,
  registry: Registry<Locals>,
  ...[options]: LocalsArgument<NoInfer<Locals>>
): void {
  if (typeof server.server?.getNegotiatedProtocolVersion !== "function")
    throw new TypeError('registerTools needs an McpServer from "@modelcontextprotocol/server".');
  const { locals } = options ?? {};
  if ((internalsOf(registry)?.hasVisible ?? locals !== undefined) && sharesItsList(server))
    throw new TypeError('With "visible", the "cacheHints" of tools/list cannot be "public".');
  const plain = registry as Registry;
  for (const descriptor of plain.list({ locals })) registerTool(server, plain, descriptor, locals);
}

import type { McpServer, StandardSchemaWithJSON, Tool } from "@modelcontextprotocol/server";
import type { Registry } from "../registry.js";
import type { JsonSchema, ToolDescriptor } from "../types.js";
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
      const result = await callOverMcp(registry, name, args, context);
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

/** Adds a registry's tools to your own `McpServer`, beside its prompts, resources and other tools. */
export function registerTools(server: McpServer, registry: Registry): void {
  if (typeof server.server?.getNegotiatedProtocolVersion !== "function")
    throw new TypeError('registerTools needs an McpServer from "@modelcontextprotocol/server".');
  for (const descriptor of registry.list()) registerTool(server, registry, descriptor);
}

import type { CallToolResult, Client, ContentBlock, Tool } from "@modelcontextprotocol/client";
import { fromAnySchema } from "../../../runtime/schema/reading/any-schema.js";
import { SetupError } from "../../model/options.js";
import { createAnswerer } from "./approve.js";
import { NO_TIMEOUT, withServer } from "./connect.js";
import { counted, paint } from "./terminal.js";
import { treeOf } from "./tree.js";

type Arguments = Record<string, unknown>;

function parseArguments(json: string): Arguments {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new SetupError(
      `the arguments are not JSON: ${(error as Error).message}. Quote them for your shell, as in '{"name":"Ada"}'.`,
    );
  }
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new SetupError(`the arguments must be a JSON object, as in '{"name":"Ada"}'.`);
  return value as Arguments;
}

function toolText({ name, title, description, annotations, ...schemas }: Tool): string {
  const hints = Object.entries(annotations ?? {}).map(([hint, value]) => `${hint}: ${value}`);
  return [
    `${paint("bold", name)}${title ? ` (${title})` : ""}`,
    ...(description?.split("\n") ?? []).map((line) => `  ${line}`),
    ...(hints.length > 0 ? [`  ${hints.join(", ")}`] : []),
    ...treeOf("input:", fromAnySchema(schemas.inputSchema)),
    ...(schemas.outputSchema ? treeOf("output:", fromAnySchema(schemas.outputSchema)) : []),
  ].join("\n");
}

function label(...parts: (string | undefined)[]): string {
  return paint("gray", `[${parts.filter(Boolean).join(", ")}]`);
}

function sizeOf(base64: string): string {
  return counted(Buffer.byteLength(base64, "base64"), "byte");
}

function blockText(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return label("link", block.name, block.uri, block.mimeType);
  if (block.type !== "resource") return label(block.type, block.mimeType, sizeOf(block.data));
  const { resource } = block;
  return "text" in resource
    ? `${label("resource", resource.uri, resource.mimeType)}\n${resource.text}`
    : label("resource", resource.uri, resource.mimeType, sizeOf(resource.blob));
}

function resultText({ content, structuredContent }: CallToolResult): string {
  const lines = content.map(blockText);
  // Most results repeat their structured content as text.
  const structured = JSON.stringify(structuredContent) as string | undefined;
  if (structured && !lines.includes(structured)) lines.push(structured);
  return lines.length > 0 ? lines.join("\n") : label("no content");
}

function callTool(client: Client, name: string, args: Arguments): Promise<CallToolResult> {
  return client.callTool(
    { name, arguments: args },
    {
      timeout: NO_TIMEOUT,
      onprogress: ({ progress, total, message }) =>
        console.error(
          `progress: ${progress}${total ? ` of ${total}` : ""} ${message ?? ""}`.trim(),
        ),
    },
  );
}

/** Resolves once the text has left, or its reader has. */
function print(text: string): Promise<unknown> {
  return new Promise((resolve) => process.stdout.on("error", resolve).write(`${text}\n`, resolve));
}

export function call(
  file: string | undefined,
  name: string | undefined,
  json: string | undefined,
  flags: { json?: unknown; timeout?: unknown; yes?: unknown },
): Promise<number> {
  if (file === undefined)
    throw new SetupError('"call" needs the file that starts the server: toolshape call server.ts');
  const args = parseArguments(json ?? "{}");
  const seconds = Number(flags.timeout ?? 30);
  if (!(seconds > 0 && seconds * 1000 <= NO_TIMEOUT))
    throw new SetupError(`--timeout takes a number of seconds, not "${flags.timeout}".`);

  const answer = createAnswerer(Boolean(flags.yes));
  return withServer(file, { startSeconds: seconds, answer }, async (client) => {
    const listing = client.getServerCapabilities()?.tools
      ? await client.listTools()
      : { tools: [] };
    if (name === undefined) {
      const text = flags.json
        ? JSON.stringify(listing, null, 2)
        : listing.tools.map(toolText).join("\n\n");
      await print(text || "The server has no tools.");
      return 0;
    }
    const names = listing.tools.map((tool) => tool.name);
    if (!names.includes(name))
      throw new SetupError(
        `no tool is named "${name}". The tools are: ${names.join(", ") || "none"}.`,
      );
    const result = await callTool(client, name, args);
    await print(flags.json ? JSON.stringify(result, null, 2) : resultText(result));
    return result.isError ? 1 : 0;
  });
}

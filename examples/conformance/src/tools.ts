// The tools that the MCP conformance suite asks for. Between them they use every kind of content,
// progress, logging, sampling and elicitation.
import { setTimeout as sleep } from "node:timers/promises";
import { mcpResult, tool, type ToolContext } from "toolshape";
import { z } from "zod";

export const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const SILENCE = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=";

const image = { type: "image", data: PIXEL, mimeType: "image/png" } as const;
const resource = {
  type: "resource",
  resource: { uri: "test://note", mimeType: "text/plain", text: "A note." },
} as const;

export const tools = {
  /** Returns text. */
  test_simple_text: tool(() => "Some text."),

  /** Returns an image. */
  test_image_content: tool(() => mcpResult({ content: [image] })),

  /** Returns a sound. */
  test_audio_content: tool(() =>
    mcpResult({ content: [{ type: "audio", data: SILENCE, mimeType: "audio/wav" }] }),
  ),

  /** Returns a resource. */
  test_embedded_resource: tool(() => mcpResult({ content: [resource] })),

  /** Returns text, an image and a resource. */
  test_multiple_content_types: tool(() =>
    mcpResult({ content: [{ type: "text", text: "Three kinds." }, image, resource] }),
  ),

  /** Always fails. */
  test_error_handling: tool(() => {
    throw new Error("This failure is on purpose.");
  }),

  /** Logs as it works. */
  test_tool_with_logging: tool({
    input: {},
    async execute(_input, { mcp }) {
      for (const stage of ["started", "working", "done"]) {
        await mcp?.mcpReq.log("info", stage);
        await sleep(50);
      }
      return "Logged.";
    },
  }),

  /** Reports its progress. */
  test_tool_with_progress: tool({
    input: {},
    async execute(_input, { progress }) {
      for (const done of [0, 50, 100]) {
        progress(done, 100);
        await sleep(50);
      }
      return "Finished.";
    },
  }),

  /** Puts a prompt to the client's model. */
  test_sampling: tool(async ({ prompt }: { prompt: string }, { mcp }: ToolContext) => {
    const messages = [{ role: "user" as const, content: { type: "text" as const, text: prompt } }];
    return JSON.stringify(await mcp?.mcpReq.requestSampling({ messages, maxTokens: 100 }));
  }),

  /** Puts a question to the user. */
  test_elicitation: tool(async ({ message }: { message: string }, { mcp }: ToolContext) => {
    const properties = { username: { type: "string" }, email: { type: "string" } } as const;
    return JSON.stringify(
      await mcp?.mcpReq.elicitInput({ message, requestedSchema: { type: "object", properties } }),
    );
  }),

  /** Has an explicit schema that uses `$defs`. */
  json_schema_2020_12_tool: tool({
    input: z.strictObject({
      name: z.string().optional(),
      address: z
        .object({ street: z.string(), city: z.string() })
        .meta({ id: "address" })
        .optional(),
    }),
    execute: (input) => input,
  }),
};

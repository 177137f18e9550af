// The prompts and resources that the MCP conformance suite asks for.
import {
  completable,
  ResourceTemplate,
  type ContentBlock,
  type GetPromptResult,
  type McpServer,
} from "@modelcontextprotocol/server";
import { schemaOf } from "toolshape";
import { z } from "zod";
import { PIXEL } from "./tools.js";

const text = (value: string): ContentBlock => ({ type: "text", text: value });
const saying = (...blocks: ContentBlock[]): GetPromptResult => ({
  messages: blocks.map((content) => ({ role: "user", content })),
});

const twoWords = z.object({ arg1: completable(z.string(), () => ["hello"]), arg2: z.string() });
const oneUri = schemaOf<{ resourceUri: string }>();

export function extend(server: McpServer): void {
  server.registerPrompt("test_simple_prompt", { description: "Says hello." }, () =>
    saying(text("Hello.")),
  );
  server.registerPrompt(
    "test_prompt_with_arguments",
    { description: "Repeats two words.", argsSchema: twoWords },
    ({ arg1, arg2 }) => saying(text(`${arg1} and ${arg2}`)),
  );
  server.registerPrompt(
    "test_prompt_with_embedded_resource",
    { description: "Holds a resource.", argsSchema: oneUri },
    ({ resourceUri: uri }) =>
      saying({ type: "resource", resource: { uri, mimeType: "text/plain", text: "A note." } }),
  );
  server.registerPrompt("test_prompt_with_image", { description: "Holds an image." }, () =>
    saying({ type: "image", data: PIXEL, mimeType: "image/png" }, text("What is this?")),
  );

  server.registerResource(
    "text",
    "test://static-text",
    { description: "A note." },
    ({ href: uri }) => ({
      contents: [{ uri, mimeType: "text/plain", text: "A note." }],
    }),
  );
  server.registerResource(
    "binary",
    "test://static-binary",
    { description: "A pixel." },
    ({ href: uri }) => ({
      contents: [{ uri, mimeType: "image/png", blob: PIXEL }],
    }),
  );
  const template = new ResourceTemplate("test://template/{id}/data", { list: undefined });
  server.registerResource(
    "data",
    template,
    { description: "Its own id." },
    ({ href: uri }, { id }) => ({
      contents: [{ uri, mimeType: "application/json", text: JSON.stringify({ id }) }],
    }),
  );
}

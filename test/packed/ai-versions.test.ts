// The packed adapter on each major version of the AI SDK.
import fs from "node:fs";
import path from "node:path";
import { Consumer, REPO, succeeded, tsconfig } from "../support/consumer.js";
import { NEWER_NODE, testOnNewerNode } from "../support/newer-node.js";

const TOOLS = `
import { createRegistry, mcpResult, tool, type ToolContext } from "toolshape";
import { search } from "toolshape/search";
import { z } from "zod";
export const log: unknown[] = [];
const word = z.string()
  .refine((text) => { if (text === "boom") throw new Error("secret"); return true; })
  .transform((text) => (log.push(["transform", text]), text + "!"));
export const tools = {
  book: tool(({ at }: { at: Date }, { locals }: ToolContext<{ user: string }>) => locals.user + at.getTime()),
  shout: tool({ input: { word }, execute: (input) => (log.push(["ran", input]), input.word) }),
  draw: tool(() => mcpResult({ content: [
    { type: "image", data: "AA==", mimeType: "image/png" },
    { type: "resource", resource: { uri: "file:///a.gif", blob: "AQ==", mimeType: "image/gif" } },
  ] })),
};
export const registry = createRegistry({ tools, onError() {} });
const purge = tool({
  confirm: ({ ids }) => ids.size > 1 && "Delete them?",
  execute: ({ ids }: { ids: Set<bigint> }) => "Deleted " + [...ids].join(" and "),
});
export const guarded = createRegistry({ tools: { "rows.purge": purge } });
export const searched = createRegistry({ tools: { "rows.purge": purge }, discovery: search() });`;

const TYPES = `
import { generateText, type InferToolInput, type LanguageModel, type Tool, type ToolSet } from "ai";
import { createRegistry, toolsOf, type Registry, type ToolResult } from "toolshape";
import { toAiTools } from "toolshape/ai";
import { guarded, registry, tools } from "./tools.js";
const set = toAiTools(registry, { locals: { user: "" } }) satisfies ToolSet;
export const read = (book: InferToolInput<typeof set.book>, shout: InferToolInput<typeof set.shout>): [Date, string] => [book.at, shout.word];
// @ts-expect-error: no such key
export const misread = (input: InferToolInput<typeof set.book>) => input.absent;
// @ts-expect-error: no such tool
set.absent;
// @ts-expect-error: the tools need locals
toAiTools(registry);
export async function narrow(model: LanguageModel) {
  const { staticToolCalls: [call] } = await generateText({ model, prompt: "", tools: set });
  return call?.toolName === "shout" ? call.input.word.length : 0;
}
class Desk { /** @tool */ find(query: { text: string }) { return query.text; } }
toAiTools(createRegistry({ tools: toolsOf(new Desk()) })) satisfies ToolSet;
export const loose: Record<string, Tool<unknown, ToolResult>> = toAiTools(createRegistry({ tools: { shout: tools.shout } }));
export const byName = (any: Registry, name: string): Tool<unknown, ToolResult> | undefined => toAiTools(any)[name];
export const mended = (input: InferToolInput<typeof later.rows_purge>): Set<bigint> => input.ids;
const later = toAiTools(guarded, { defer: true }) satisfies ToolSet;
export const finder: Tool = later.tool_search;
set.book.needsApproval = true;`;

const six = (data, mediaType) => ({ type: "image-data", data, mediaType });
const seven = (data, mediaType) => ({ type: "file", data: { type: "data", data }, mediaType });

function expectScenes(name, node, image, deferred) {
  const app = new Consumer({
    "package.json": { type: "module" },
    "tsconfig.json": tsconfig({ declaration: true, lib: ["es2022", "dom"] }),
    "src/tools.ts": TOOLS,
    "src/types.ts": TYPES,
    "scenes.mjs": fs.readFileSync(path.join(REPO, "test/support/ai-scenes.mjs"), "utf8"),
  });
  fs.unlinkSync(app.path("node_modules/ai"));
  fs.symlinkSync(path.join(REPO, "node_modules", name), app.path("node_modules/ai"), "junction");
  succeeded(app.run("toolshape", "build"));
  const { order, stream, resume, images, warnings, ...more } = JSON.parse(
    succeeded(app.on(node).run("scenes.mjs")),
  );
  const only = (log, kind) => log.filter(([each]) => each === kind).map(([, value]) => value);
  const shouted = { word: "hi!" };
  const once = [
    ["transform", "hi"],
    ["asked", shouted],
    ["ran", shouted],
  ];

  expect(order.log.filter(([kind]) => kind !== "repair")).toEqual(once);
  expect(only(order.log, "repair").sort()).toEqual(["c1", "c2"]);
  expect(order.told.join()).toContain("word: Invalid input: expected string");
  expect(order.told.join()).toContain("Tool execution failed");
  expect(order.told.join()).not.toContain("secret");
  expect(stream.log).toEqual(once);

  const at = "2030-01-02T02:04:05.000Z";
  const afterStoring = resume.log.slice(resume.log.findIndex(([kind]) => kind === "stored"));
  expect(only(resume.log, "asked")[0]).toEqual({ at });
  expect(only(afterStoring, "transform")).toEqual(["hi", "hi"]);
  expect(resume.told).toEqual([`ada${Date.parse(at)}`, "hi!", "hi!"]);

  expect(images.told).toMatchObject([image("AA==", "image/png"), image("AQ==", "image/gif")]);
  for (const { told, log } of [more.confirm, more.confirmStreamed, more.confirmSearched]) {
    expect(only(log, "requested")).toEqual(["c1", "c2"]);
    expect(told).toEqual({ c0: "Deleted 1", c1: "Deleted 1 and 2", c2: "execution-denied" });
  }
  expect(more.bypass.told).toEqual([expect.stringContaining("nobody could be asked")]);
  expect(more.defer.told).toEqual(deferred);
  expect(warnings).toEqual([]);
}

test("on ai 6", () =>
  expectScenes("ai", process.execPath, six, expect.stringMatching(/"defer".*7/)));
testOnNewerNode("on ai 7", () =>
  expectScenes("ai7", NEWER_NODE, seven, [["tool_search"], ["rows_purge", "tool_search"]]),
);

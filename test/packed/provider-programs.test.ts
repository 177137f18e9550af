// The example and the manual's recipes, built against the packed package and run.
import fs from "node:fs";
import path from "node:path";
import { Consumer, REPO, succeeded, tsconfig } from "../support/consumer.js";

test("the example's agent mends its call and gets its table, on all three providers", () => {
  const app = new Consumer();
  for (const name of ["src", "package.json", "tsconfig.json"])
    fs.cpSync(path.join(REPO, "examples/agent", name), app.path(name), { recursive: true });
  succeeded(app.run("tspc"));
  const turns = /guests: Too big.*\nReserved for guest-17: 12 guests, inside, €14 of dishes\.$/s;
  const runs = succeeded(app.run("out/client.js")).trim().split("\n\n");
  expect(runs.map((run) => run.split("\n")[0])).toEqual(["OpenAI", "Anthropic", "Gemini"]);
  for (const run of runs) expect(run).toMatch(turns);
});

const DRIVER = `
import { tool } from "@langchain/core/tools";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { Agent, Runner } from "@openai/agents-core";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents-core/testing";
import * as agents from "./out/agents.js";
import * as langchain from "./out/langchain.js";
import { registry } from "./out/tools.js";

const [{ inputSchema }] = registry.list();
const calls = [{ guests: 2 }, { guests: 13 }];
const invoke = (each, args) =>
  each.invoke({ type: "tool_call", id: "a", name: "reserve", args }).then(({ content }) => content, String);

const model = new ScriptedModel([
  calls.map((args, at) => functionCall("reserve", args, { callId: "c" + at })),
  [assistantMessage("Done.")],
]);
await new Runner({ tracingDisabled: true }).run(new Agent({ name: "a", model, tools: agents.tools }), "Go.");

console.log(JSON.stringify({
  inputSchema,
  frozen: await invoke(tool(() => "ran", { name: "reserve", schema: inputSchema }), calls[0]),
  langchain: {
    offered: convertToOpenAITool(langchain.tools[0]).function,
    results: await Promise.all(calls.map((args) => invoke(langchain.tools[0], args))),
  },
  agents: {
    offered: model.firstCall.request.tools[0],
    results: model.lastCall.request.input.flatMap(({ output }) => output?.text ?? []),
  },
}));`;

test("the recipes for LangChain and the OpenAI Agents SDK work as they are printed", () => {
  const page = fs.readFileSync(path.join(REPO, "docs/providers.md"), "utf8");
  const blocks = [...page.matchAll(/```ts\n\/\/ (\w+\.ts)\n(.*?)```/gs)];
  const app = new Consumer(
    {
      ...Object.fromEntries(blocks.map(([, name, source]) => [`src/${name}`, source])),
      "package.json": { type: "module" },
      "tsconfig.json": tsconfig({ types: ["node"] }),
      "driver.js": DRIVER,
    },
    "7",
  );
  succeeded(app.run("toolshape", "build"));
  const { inputSchema, frozen, langchain, agents } = JSON.parse(succeeded(app.run("driver.js")));
  const offered = { name: "reserve", description: "Reserve a table.", parameters: inputSchema };
  expect(frozen).toMatch(/not extensible/);
  expect(langchain).toMatchObject({
    offered,
    results: ["2, inside.", expect.stringMatching(/guests.*12/s)],
  });
  expect(agents).toMatchObject({
    offered,
    results: ["2, inside.", expect.stringMatching(/guests: Too big/)],
  });
});

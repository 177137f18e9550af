import { generateText, Output, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";
import { toAiTools } from "../../runtime/ai/index.js";
import { mcpResult } from "../../runtime/index.js";
import { deferred, said, single } from "../support/calls.js";
import { probeOf } from "../support/in-memory.js";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** Has a mock model call the tool once. Gives what the model was offered, and what it was told. */
async function converse({ registry }, args, abortSignal?) {
  const steps = [
    {
      content: [{ type: "tool-call", toolCallId: "1", toolName: "t", input: JSON.stringify(args) }],
      finishReason: { unified: "tool-calls" },
    },
    { content: [{ type: "text", text: "done" }], finishReason: { unified: "stop" } },
  ];
  const model = new MockLanguageModelV3({
    doGenerate: async (call) => (
      call.abortSignal?.throwIfAborted(),
      { ...steps.shift(), usage, warnings: [] }
    ),
  });
  await generateText({
    model,
    prompt: "go",
    tools: toAiTools(registry),
    stopWhen: stepCountIs(2),
    abortSignal,
  });
  const [first, second] = model.doGenerateCalls;
  return { offered: first.tools[0], told: second.prompt.at(-1).content[0].output };
}

test("the model is offered the published schema, and a transform runs once", async () => {
  const transform = jest.fn((n) => n + 1);
  const tool = single({
    description: "Add one.",
    input: { n: z.number().transform(transform) },
    execute: (input) => input,
  });
  const { offered, told } = await converse(tool, { n: 1 });
  expect(offered).toMatchObject({
    name: "t",
    description: "Add one.",
    inputSchema: tool.registry.list()[0].inputSchema,
  });
  expect(told).toEqual({ type: "json", value: { n: 2 } });
  expect(transform).toHaveBeenCalledTimes(1);
});

test("locals reach the handler, and decide which tools are offered", async () => {
  const tool = single(
    { execute: (_input, { locals }) => locals.user },
    { visible: (_name, { user }) => user === "ada" },
  );
  expect(toAiTools(tool.registry, { locals: { user: "bob" } })).toEqual({});
  const { t } = toAiTools(tool.registry, { locals: { user: "ada" } });
  expect(said(await t.execute({}, {}))).toBe("ada");
});

test("execute parses what was not validated, or was changed after that", async () => {
  const tool = single({ input: { word: z.string().toUpperCase() }, execute: ({ word }) => word });
  const { t } = toAiTools(tool.registry);
  expect(said(await t.execute({ word: "direct" }, {}))).toBe("DIRECT");
  const { value } = await t.inputSchema.validate({ word: "a" });
  expect(said(await t.execute(Object.assign(value, { word: 5 }), {}))).toContain("word: Invalid");
});

test("what JSON would lose is shown as it was sent, and still reaches the handler", async () => {
  class Id {
    #text;
    constructor(text) {
      this.#text = text;
    }
    read = () => this.#text;
  }
  const input = { id: z.string().transform((text) => new Id(text)) };
  const { t } = toAiTools(single({ input, execute: ({ id }) => id.read() }).registry);
  const held = await Promise.all(["a", "b"].map((id) => t.inputSchema.validate({ id })));
  expect(held.map(({ value }) => value)).toEqual([{ id: "a" }, { id: "b" }]);
  expect(said(await t.execute({ id: "a" }, {}))).toBe("a");
});

test("approval sees what a function was made of, and the history no hidden default", async () => {
  const filter = z.string().transform((text) => () => text);
  const made = toAiTools(single({ input: { filter } }).registry).t;
  expect((await made.inputSchema.validate({ filter: "a" })).value).toEqual({ filter: "a" });

  const input = { n: z.number(), key: z.string().default("secret") };
  const { t } = toAiTools(single({ input, omit: ["key"], execute: ({ key }) => key }).registry);
  const { value } = await t.inputSchema.validate({ n: 1 });
  expect([value, said(await t.execute(value, {}))]).toEqual([{ n: 1 }, "secret"]);
});

test("a wrapper of a registry still serves", async () => {
  const { registry } = single({ input: { n: z.number() }, execute: ({ n }) => `got ${n}` });
  const wrapper = { list: () => registry.list(), call: (name, args) => registry.call(name, args) };
  expect((await converse({ registry: wrapper }, { n: 1 })).told.value).toBe("got 1");
  expect((await converse({ registry: wrapper }, {})).told.type).toBe("error-text");
});

test("onCall hears once of each call, valid or not", async () => {
  const outcomes = [];
  const onCall = ({ outcome }) => outcomes.push(outcome);
  const tool = single({ input: { n: z.number().refine((n) => n > 0 || n.a.b) } }, { onCall });
  for (const n of [1, "1", 0]) await converse(tool, { n });
  expect([outcomes, tool.failures.length]).toEqual([["ok", "invalid", "failed"], 1]);
});

test("bad arguments get feedback, and a failure stays private", async () => {
  const tool = single({
    input: { n: z.number() },
    execute: () => Promise.reject(new Error("secret")),
  });
  expect((await converse(tool, { n: "1" })).told).toEqual({
    type: "error-text",
    value: expect.stringContaining("n: Invalid input: expected number"),
  });
  expect((await converse(tool, { n: 1 })).told).toEqual({
    type: "error-text",
    value: "Tool execution failed",
  });
  expect(tool.failures).toEqual([new Error("secret")]);
});

test("text and images reach the model as such", async () => {
  expect((await converse(single({}), {})).told).toEqual({ type: "text", value: "ok" });
  const execute = () =>
    mcpResult({
      content: [{ type: "image", data: "AA==", mimeType: "image/png" }],
      structuredContent: { n: 1 },
    });
  expect((await converse(single({ execute }), {})).told).toMatchObject({
    type: "content",
    value: [
      { type: "image-data", data: "AA==", mediaType: "image/png" },
      { type: "text", text: '{"n":1}' },
    ],
  });
});

test("an inferred schema serves as the AI SDK's structured output", async () => {
  const { definition } = probeOf("interface Input { stars: 1 | 2; at: Date }");
  const content = [{ type: "text", text: '{ "stars": 2, "at": "2030-01-31T09:30:00Z" }' }];
  const model = new MockLanguageModelV3({
    doGenerate: { content, finishReason: { unified: "stop" }, usage, warnings: [] },
  });
  const { output } = await generateText({
    model,
    prompt: "go",
    output: Output.object({ schema: definition.input }),
  });
  expect(output).toEqual({ stars: 2, at: new Date("2030-01-31T09:30:00Z") });
  expect(model.doGenerateCalls[0].responseFormat.schema.properties.at).toEqual({
    type: "string",
    format: "date-time",
  });
});

test("an abort reaches the handler and ends the run", async () => {
  const started = deferred();
  const abort = new AbortController();
  const tool = single({
    execute: (_input, { signal }) => (started.resolve(signal), deferred().promise),
  });
  const run = converse(tool, {}, abort.signal);
  const signal = await started.promise;
  abort.abort(new Error("stop"));
  await expect(run).rejects.toThrow("stop");
  expect([signal.aborted, tool.failures]).toEqual([true, []]);
});

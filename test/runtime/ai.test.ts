import { generateText, Output, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";
import { toAiTools } from "../../runtime/ai/index.js";
import { createRegistry, mcpResult, tool } from "../../runtime/index.js";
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
    doGenerate: async (call) => {
      call.abortSignal?.throwIfAborted();
      return { ...steps.shift(), usage, warnings: [] };
    },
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

test("names that a provider would refuse are mended", async () => {
  const names = ["files.read", "files_read", "9lives", "n".repeat(70)];
  const named = (name) => [name, tool({ input: {}, execute: () => name })];
  const set = toAiTools(createRegistry({ tools: Object.fromEntries(names.map(named)) }));
  expect(Object.keys(set)).toEqual(["files_read_2", "files_read", "_9lives", "n".repeat(64)]);
  const results = await Promise.all(Object.values(set).map((each) => each.execute({}, {})));
  expect(results.map(said)).toEqual(names);
});

test.each([
  [undefined, { type: "text", value: "[The result is empty.]" }],
  [" ", { type: "text", value: "[The result is empty.]" }],
  [
    mcpResult({ isError: true, content: [] }),
    { type: "error-text", value: "Tool execution failed" },
  ],
])("the model is never told nothing: %#", async (result, told) => {
  expect((await converse(single({ execute: () => result }), {})).told).toEqual(told);
});

test("timeoutMs covers validation", async () => {
  const input = { n: z.number().refine(() => deferred().promise) };
  const slow = single({ input, timeoutMs: 5 });
  expect((await converse(slow, { n: 1 })).told.value).toContain("timed out");
  expect(slow.failures).toHaveLength(1);
});

test("a wrapper's own failure stays private", async () => {
  const log = jest.spyOn(console, "error").mockImplementation(() => {});
  const registry = { ...single({}).registry, call: () => Promise.reject(new Error("secret")) };
  expect((await converse({ registry }, {})).told.value).toBe("Tool execution failed");
  log.mockRestore();
});

test("defer needs version 7", () => {
  expect(() => toAiTools(single({}).registry, { defer: true })).toThrow(/"defer".*7/);
});

describe("the input that approval sees", () => {
  function validating(input, options = {}) {
    const execute = jest.fn();
    const t = tool({ execute, ...options }, { format: 3, input });
    const set = toAiTools(createRegistry({ tools: { t } }));
    return { ...set.t, handler: execute, validate: set.t.inputSchema.validate };
  }

  test("has conversions in their wire form, and is valid as it stands", async () => {
    const byId = (z) => z.jsonMap(z.array(z.tuple([z.number(), z.jsonBigint()])));
    const { validate, execute, handler } = validating((z) =>
      z.object({
        tags: z.jsonSet(z.array(z.object({ id: z.jsonBigint() }))),
        byName: z.jsonMap(z.object({}, { rest: z.jsonBytes() })),
        byId: byId(z),
        none: byId(z),
        site: z.jsonUrl(),
      }),
    );
    const wire = { byName: { a: "AQI=" }, byId: [[1, "2"]], none: [], site: "https://a.example/" };
    const { value } = await validate({ ...wire, tags: [{ id: "07", token: "t" }] });
    expect(value).toEqual({ ...wire, tags: [{ id: "7" }] });
    const stored = JSON.parse(JSON.stringify(value));
    expect((await validate(stored)).value).toEqual(value);
    await execute(stored, {});
    expect(handler.mock.calls[0][0].byId).toEqual(new Map([[1, 2n]]));
  });

  test("has no filled or hidden key, even where it is the arguments", async () => {
    class Money {}
    const codec = z.codec(z.string(), z.instanceof(Money), {
      decode: () => new Money(),
      encode: () => "",
    });
    const { validate, execute, handler } = validating(
      (z) => z.object({ line: z.object({ price: z.schema(0) }) }, { hidden: ["actor"] }),
      { schemas: [codec], fill: { actor: () => "ada" } },
    );
    const { value } = await validate({ line: { price: "1.50", token: "t" }, actor: "eve" });
    expect(value).toEqual({ line: { price: "1.50" } });
    await execute(value, {});
    expect(handler.mock.calls[0][0]).toEqual({ line: { price: new Money() }, actor: "ada" });
  });
});

describe("confirm", () => {
  const input = { rows: 5 };
  const call = { type: "tool-call", toolCallId: "c", toolName: "t", input };
  const request = { type: "tool-approval-request", toolCallId: "c", approvalId: "a" };
  const answer = (approved) => ({ type: "tool-approval-response", approvalId: "a", approved });
  const result = { type: "tool-result", toolCallId: "c", toolName: "t" };

  test.each([
    ["approved", [call, request, answer(true)], /^ok$/],
    ["declined", [call, request, answer(false), answer(true)], /declined/],
    ["not asked about", [], /nobody/],
    ["not answered", [call, request], /nobody/],
    [
      "approved with another input",
      [{ ...call, input: { rows: 2 } }, request, answer(true)],
      /nobody/,
    ],
    ["approved for another tool", [{ ...call, toolName: "u" }, request, answer(true)], /nobody/],
    ["approved under another id", [call, { ...request, toolCallId: "d" }, answer(true)], /nobody/],
    ["approved, and has run", [call, request, answer(true), result], /nobody/],
  ])("a call that was %s", async (_, parts, told) => {
    const { t } = toAiTools(single({ input: { rows: z.number() }, confirm: true }).registry);
    const messages = parts.map((part) => ({ role: "tool", content: [part] }));
    expect(said(await t.execute(input, { toolCallId: "c", messages }))).toMatch(told);
  });

  test("a question that throws stays private, and nothing runs", async () => {
    const execute = jest.fn();
    const broken = single({ execute, confirm: ({ a }) => a.secret });
    expect((await converse(broken, {})).told.value).toBe("Tool execution failed");
    expect([execute.mock.calls, broken.failures.length]).toEqual([[], 1]);
  });
});

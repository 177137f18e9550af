// The registry's features, as they are seen through the adapters.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { z } from "zod";
import { createRegistry, tool, ToolError } from "../../runtime/index.js";
import { forAnthropic, forGemini, forOpenAI } from "../../runtime/providers/index.js";
import { search } from "../../runtime/search/index.js";
import { validatorFor } from "../support/ajv.js";
import { single } from "../support/calls.js";
import { APIS, connect } from "./clients.js";
import { expectAccepted, STRICT_APIS } from "./strict-form.js";

const saying = (results) => results.map(({ said }) => said);

function purging(options = {}) {
  const execute = jest.fn(({ rows }) => `Deleted ${rows}.`);
  const purge = tool({
    description: "Delete rows.",
    input: { rows: z.number(), where: z.object({ table: z.string() }).optional() },
    confirm: ({ rows }) => rows > 1 && `Delete ${rows} rows?`,
    execute,
  });
  const whoami = tool({ input: {}, execute: () => "Ada" });
  return { execute, registry: createRegistry({ tools: { purge, whoami }, ...options }) };
}

describe.each(Object.keys(APIS))("%s", (api) => {
  test("approve is asked about each call that has a question", async () => {
    const approve = jest.fn(async ({ input }) => input.rows < 10);
    const { ask } = connect(api, purging().registry, { approve });
    expect(saying(await ask([1, 5, 50].map((rows) => ["purge", { rows }])))).toEqual([
      "Deleted 1.",
      "Deleted 5.",
      expect.stringContaining("declined"),
    ]);
    expect(approve.mock.calls).toEqual(
      [5, 50].map((rows) => [{ name: "purge", input: { rows }, question: `Delete ${rows} rows?` }]),
    );
  });

  test.each([undefined, () => "yes", () => Promise.reject(new Error("secret"))])(
    "nothing but true approves: %#",
    async (approve) => {
      const { registry, execute } = purging({ onError() {} });
      const [{ said }] = await connect(api, registry, { approve }).ask([["purge", { rows: 5 }]]);
      expect(said).not.toContain("secret");
      expect(execute).not.toHaveBeenCalled();
    },
  );

  test("a wrapper that passes its options on passes approve on", async () => {
    const { list, call } = purging().registry;
    const { ask } = connect(api, { list, call }, { approve: () => true });
    expect(saying(await ask([["purge", { rows: 5 }]]))).toEqual(["Deleted 5."]);
  });

  test.each([false, true])("discovery works, and asks too, with strict: %s", async (strict) => {
    const { registry, execute } = purging({ discovery: search() });
    const approve = jest.fn(({ input }) => input.rows < 10);
    const { declared, ask } = connect(api, registry, { strict, approve });
    expect(declared.map(({ name }) => name)).toEqual([
      "search_tools",
      "describe_tool",
      "call_tool",
    ]);
    const isStrict = strict && api !== "gemini";
    expect(declared.map((each) => Boolean(each.strict))).toEqual(Array(3).fill(isStrict));

    const entries = (rows) => [
      { key: "rows", value: rows },
      { key: "where", value: { json: '{"table":"t"}' } },
    ];
    const call = (rows) => ({
      name: "purge",
      arguments: isStrict ? { entries: entries(rows) } : { rows, where: { table: "t" } },
    });
    expect(validatorFor(declared[2].schema)(call(5))).toBe(true);
    const results = await ask([
      ["search_tools", { query: "delete" }],
      ["call_tool", call(5)],
      ["call_tool", call(50)],
      ["call_tool", "{"],
      ["purge", { rows: 60 }],
      ["whoami", {}],
    ]);
    expect(saying(results)).toEqual([
      expect.stringContaining("purge"),
      "Deleted 5.",
      expect.stringContaining("declined"),
      expect.stringContaining("Not JSON"),
      expect.stringContaining("declined"),
      "Ada",
    ]);
    expect(execute.mock.calls.map(([input]) => input)).toEqual([
      { rows: 5, where: { table: "t" } },
    ]);
  });
});

describe("defer", () => {
  const { registry } = purging();
  const outline = ({ tools }) => tools.map((each) => [each.name ?? each.type, each.defer_loading]);

  test.each([
    [forOpenAI, "tool_search"],
    [forAnthropic, "tool_search_tool_bm25"],
  ])("marks tools and adds the search tool: %#", (adapt, searchName) => {
    const offered = (defer) => outline(adapt(registry, { defer, strict: true }));
    const [purge, whoami, finder] = ["purge", "whoami", searchName].map((name) => [
      name,
      undefined,
    ]);
    expect(offered(true)).toEqual([["purge", true], ["whoami", true], finder]);
    expect(offered(["whoami"])).toEqual([["purge", true], whoami, finder]);
    expect(offered(["whoami", "purge"])).toEqual([purge, whoami]);
    expect(offered(false)).toEqual([purge, whoami]);
  });

  test("OpenAI calls a deferred function in the namespace of its own name", async () => {
    const call = { type: "function_call", call_id: "a", name: "whoami", arguments: "{}" };
    const output = ["whoami", "billing"].map((namespace) => ({ ...call, namespace }));
    const answers = await forOpenAI(registry, { defer: true }).answer({ output });
    expect(answers).toMatchObject([{ output: "Ada" }]);
    expect(await forOpenAI(registry).answer({ output })).toEqual([]);
  });

  test("a tool gives its name up to the search tool", () => {
    const tools = { tool_search_tool_bm25: tool({ input: {}, execute() {} }) };
    expect(outline(forAnthropic(createRegistry({ tools }), { defer: true }))).toEqual([
      ["tool_search_tool_bm25_2", true],
      ["tool_search_tool_bm25", undefined],
    ]);
  });

  test("a list may name a tool that this user cannot see", () => {
    const { registry } = purging({ visible: (name) => name !== "whoami" });
    expect(forOpenAI(registry, { defer: ["whoami"] }).tools).toHaveLength(2);
  });

  test("is an error where it cannot be honoured", () => {
    expect(() => forOpenAI(registry, { api: "chat", defer: true })).toThrow(/Chat.*discovery/);
    expect(() => forGemini(registry, { defer: [] })).toThrow(/Gemini.*discovery/);
    expect(() => forOpenAI(registry, { defer: ["whoamI"] })).toThrow(/"whoamI", which is no tool/);
    expect(() => forOpenAI(registry, { defer: "whoami" })).toThrow(/"defer" must be/);
  });
});

describe.each(STRICT_APIS)("in strict mode on %s", (api) => {
  async function receive(definition, inferred, args) {
    const execute = jest.fn();
    const t = tool(
      { ...definition, execute },
      ...(inferred ? [{ format: 3, input: inferred }] : []),
    );
    const { declared, ask } = connect(api, createRegistry({ tools: { t } }), { strict: true });
    const [{ strict, schema }] = declared;
    expect(strict).toBe(true);
    expectAccepted(api, schema);
    expect(validatorFor(schema)(args)).toBe(true);
    const [{ said }] = await ask([["t", args]]);
    return execute.mock.calls[0]?.[0] ?? said;
  }

  test("conversions arrive converted", async () => {
    const input = (z) =>
      z.object({
        id: z.jsonBigint(),
        tags: z.jsonSet(z.array(z.jsonBigint())),
        byName: z.jsonMap(z.object({}, { rest: z.jsonDate() })),
        byId: z.jsonMap(z.array(z.tuple([z.number(), z.string()]))),
        site: z.jsonUrl(),
        blob: z.jsonBytes(),
      });
    const at = "2030-01-02T03:04:05Z";
    const { site, blob, ...others } = await receive({}, input, {
      id: "9007199254740993",
      tags: ["1"],
      byName: { entries: [{ key: "a", value: at }] },
      byId: [{ 0: 1, 1: "a" }],
      site: "https://a.example/",
      blob: "AQI=",
    });
    expect([site.href, [...blob]]).toEqual(["https://a.example/", [1, 2]]);
    expect(others).toEqual({
      id: 9007199254740993n,
      tags: new Set([1n]),
      byName: new Map([["a", new Date(at)]]),
      byId: new Map([[1, "a"]]),
    });
  });

  test("a listed schema is sent in the strict form, and gives the verdict", async () => {
    const schemas = [z.record(z.string(), z.string().max(2).toUpperCase())];
    const input = (z) => z.object({ codes: z.schema(0) });
    const send = (value) =>
      receive({ schemas }, input, { codes: { entries: [{ key: "a", value }] } });
    expect(await send("de")).toEqual({ codes: { a: "DE" } });
    expect(await send("long")).toContain("codes.a: Too big");
  });

  test("so is a Standard Schema", async () => {
    const input = toStandardJsonSchema(
      v.object({ pair: v.strictTuple([v.string(), v.number()]), note: v.optional(v.string()) }),
    );
    const args = { pair: { 0: "a", 1: 1 }, ...(api === "responses" && { note: null }) };
    expect(await receive({ input }, undefined, args)).toEqual({ pair: ["a", 1] });
  });

  test("a handler's own words get no legend", async () => {
    const words = "Invalid arguments: that ticket is closed.";
    const input = { labels: z.record(z.string(), z.string()) };
    const { registry } = single({ input, execute: () => Promise.reject(new ToolError(words)) });
    const { ask } = connect(api, registry, { strict: true });
    expect(saying(await ask([["t", { labels: { entries: [] } }]]))).toEqual([words]);
  });
});

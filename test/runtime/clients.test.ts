// What is valid here must be valid to the official clients, which check results for themselves.
import * as current from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer as OldServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import fc from "fast-check";
import { z } from "zod";
import { mcpResult, tool, ToolSchemaError } from "../../runtime/index.js";
import { createServer, registerTools } from "../../runtime/mcp/index.js";
import { FORMATS } from "../../runtime/schema/formats.js";
import { validatorFor } from "../support/ajv.js";
import { SCALE, SEED } from "../support/arbitraries.js";
import { PRIVATE_FAILURE, said, single, text } from "../support/calls.js";

const tagged = (by) => z.object({ by: z.literal(by) });
const EXPLICIT = {
  tuple: [z.tuple([z.number(), z.string()]), [1, "a"]],
  rest: [z.tuple([z.string()], z.number()), ["a", 1]],
  step: [z.number().multipleOf(0.01), 0.07],
  escape: [z.string().regex(new RegExp("^\\d\\-\\d\\_$")), "1-2_"],
  flags: [z.string().regex(/^[a-z]+$/i), "ABC"],
  units: [z.string().regex(/^..$/), "🌲"],
  brace: [z.string().regex(/^{a$/), "{a"],
  template: [z.templateLiteral(["a-", z.string().min(2)]), "a-🌲x"],
  key: [z.record(z.string().regex(/^[a-z]$/i), z.null()), { A: null }],
  loose: [z.looseRecord(z.string().regex(new RegExp("^x\\-")), z.null()), { "x-a": null, b: 1 }],
  url: [z.url(), "https://é.example/a b"],
  duration: [z.iso.duration(), "PT0.5S"],
  xor: [z.xor([z.number().refine((n) => n > 0), z.number().refine((n) => n < 0)]), 1],
  both: [z.object({ a: z.number() }).and(z.object({ b: z.number() })), { a: 1, b: 1 }],
  named: [z.object({ a: z.number() }).meta({ id: "Named" }), { a: 1 }],
};
const INFERRED = {
  series: [(kit) => kit.tuple([kit.string()], kit.number()), ["a", 1]],
  cents: [(kit) => kit.number().multipleOf(0.01), 0.07],
  inherited: [(kit) => kit.exactObject({ toString: kit.number().optional() }), {}],
};
const values = { root: { by: "a" } };
const tools = {
  root: tool({
    output: z.discriminatedUnion("by", [tagged("a"), tagged("b")]),
    execute: () => values.root,
  }),
  progress: tool({
    input: {},
    execute(_input, { progress }) {
      for (const args of [[0], [NaN], [0], [-1], [Infinity], [1, NaN], [2, 3, 4]])
        progress(...args);
      return new Promise((resolve) => setTimeout(resolve, 50, "ok"));
    },
  }),
};
for (const [name, [schema, value]] of Object.entries({ ...EXPLICIT, ...INFERRED })) {
  values[name] = { value };
  const execute = () => values[name];
  tools[name] =
    name in EXPLICIT
      ? tool({ output: z.object({ value: schema }), execute })
      : tool(execute, { format: 1, output: (kit) => kit.object({ value: schema(kit) }) });
}

describe.each([
  ["1.x", OldClient, OldTransport, undefined],
  ["2025", current.Client, current.StreamableHTTPClientTransport, "legacy"],
  ["2026", current.Client, current.StreamableHTTPClientTransport, { pin: "2026-07-28" }],
])("the %s client", (_name, Client, Transport, mode) => {
  let http, client;
  beforeAll(async () => {
    http = await createServer({ name: "test", version: "1", tools }).serveHttp({ port: 0 });
    client = new Client({ name: "test", version: "1" }, mode && { versionNegotiation: { mode } });
    await client.connect(new Transport(new URL(http.url)));
    await client.listTools();
  });
  afterAll(() => client.close().then(() => http.close()));

  test.each(Object.keys(values))("takes the result of %s", async (name) => {
    expect((await client.callTool({ name })).structuredContent).toEqual(values[name]);
  });

  test("hears only of progress that increases", async () => {
    const seen = [];
    client.onerror = (error) => seen.push(error);
    const options = { onprogress: ({ progress }) => seen.push(progress) };
    await client.callTool({ name: "progress" }, ...(mode ? [options] : [undefined, options]));
    expect(seen).toEqual([0, 1, 2]);
  });

  test("is refused a cursor that it was never given", async () => {
    await expect(client.listTools({ cursor: "2" })).rejects.toMatchObject({ code: -32602 });
  });
});

test("an output keeps the keywords that clients read rightly", () => {
  const output = z.object({ n: z.int().multipleOf(5), id: z.string().regex(/^[a-z.]+$/) });
  const { properties } = single({ output }).registry.list()[0].outputSchema;
  expect(properties).toMatchObject({ n: { multipleOf: 5 }, id: { pattern: "^[a-z.]+$" } });
});

test("an input's pattern that JSON Schema cannot say moves to the description", () => {
  const { properties } = single({ input: { id: z.string().regex(/^a$/i) } }).registry.list()[0]
    .inputSchema;
  expect(properties.id).toEqual({ type: "string", description: "Must match /^a$/i." });
});

test.each(Object.keys(FORMATS))("what passes for the format %s here passes with Ajv", (format) => {
  const { test: fits, example } = FORMATS[format];
  const isValid = validatorFor({ type: "string", format });
  const edit = fc.tuple(
    fc.nat(example.length),
    fc.nat(example.length),
    fc.constantFrom("", ..."a0:/?#[]@.-%=TZ+"),
  );
  const edited = fc
    .array(edit, { maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (sum, [at, cut, added]) => sum.slice(0, at) + added + sum.slice(at + cut),
        example,
      ),
    );
  const taken = fc.sample(edited, { seed: SEED, numRuns: 3000 * SCALE }).filter(fits);
  expect(taken.length).toBeGreaterThan(100);
  expect([...new Set(taken.filter((value) => !isValid(value)))]).toEqual([]);
});

test.each([
  [{ output: z.object({ a: z.unknown() }), execute: () => ({ a: undefined }) }],
  [{ execute: () => mcpResult({ content: [], _meta: { progressToken: {} } }) }],
  [
    {
      execute: () =>
        mcpResult({ content: [], _meta: { "io.modelcontextprotocol/related-task": 1 } }),
    },
  ],
  [{ execute: () => mcpResult({ resultType: "complete", content: [{ type: "video" }] }) }],
])("a result that would make a client throw is a private failure (%#)", async (options) => {
  expect(await single(options).call()).toEqual(PRIVATE_FAILURE);
});

test("another server's result can be passed on", async () => {
  const upstream = { resultType: "complete", content: text("ok") };
  expect(said(await single({ execute: () => mcpResult(upstream) }).call())).toBe("ok");
});

const header = (schema, name) => schema.meta({ "x-mcp-header": name });
test.each([
  { a: header(z.string(), "a b") },
  { a: header(z.number(), "A") },
  { a: z.array(header(z.string(), "A")) },
  { a: header(z.string(), "A"), b: z.object({ c: header(z.boolean(), "a") }) },
])("an x-mcp-header that would make clients drop the tool is refused (%#)", (input) => {
  expect(() => single({ input })).toThrow(ToolSchemaError);
});

test("registerTools names the package that it needs", () => {
  const server = new OldServer({ name: "test", version: "1" });
  expect(() => registerTools(server, single({}).registry)).toThrow("@modelcontextprotocol/server");
});

import { z } from "zod";
import { createRegistry, mcpResult, tool, ToolError } from "../../runtime/index.js";
import { nested, PRIVATE_FAILURE, settle, single, text } from "../support/calls.js";

const resultOf = (value, output?) => single({ output, execute: async () => value }).call();

async function failureOf(value, output?) {
  const { call, failures } = single({ output, execute: () => value });
  expect(await call()).toEqual(PRIVATE_FAILURE);
  expect(failures).toHaveLength(1);
  return failures[0];
}

describe("without an output", () => {
  test("a string is text, and nothing is empty", async () => {
    expect(await resultOf("")).toEqual({ content: text("") });
    expect(await resultOf(undefined)).toEqual({ content: [] });
  });

  const shared = { n: 1 };
  test.each([
    0,
    false,
    null,
    [[shared, shared]],
    { content: [], isError: true },
    { resultType: "input_required" },
    Object.create(null),
  ])("%j is data", async (value) => {
    const result = await resultOf(value);
    expect(result).toEqual({ content: text(JSON.stringify(value)), structuredContent: value });
  });

  test("an object from another realm is plain", async () => {
    expect((await resultOf(structuredClone({ a: [{}] }))).structuredContent).toEqual({ a: [{}] });
  });

  const cycle = { self: {} };
  cycle.self = cycle;
  test.each([
    [undefined, "undefined"],
    [NaN, "NaN"],
    [1n, "a bigint"],
    [() => 1, "a function"],
    [new Date(), "an instance of Date"],
    [new (class Row {})(), "an instance of Row"],
  ])("%p is refused by its path", async (bad, what) => {
    expect((await failureOf({ rows: [{ "a b": bad }] })).message).toContain(
      `result.rows[0]["a b"] is ${what}, which is not JSON.`,
    );
  });

  test("so are a cycle, a hole, and what is too deep", async () => {
    expect((await failureOf(cycle)).message).toContain("result.self is a cycle");
    expect((await failureOf(new Array(1))).message).toContain("result[0]");
    expect((await resultOf(nested(256))).isError).toBeUndefined();
    expect((await failureOf(nested(257))).message).toContain("more than 256 levels");
  });
});

describe('with results: "stringify"', () => {
  const stringified = (value) => single({ execute: () => value }, { results: "stringify" });
  class Row {
    id = 1;
    note = undefined;
    at = new Date(0);
    price = { toJSON: (key) => `${key}: 1.50` };
    list = [undefined, () => {}, Object(1), Buffer.from("a")];
    save = () => {};
  }

  test.each([new Row(), [new Row()], new Date(0), JSON.parse('{ "__proto__": { "a": 1 } }')])(
    "%j leaves as JSON.stringify writes it",
    async (value) => {
      const json = JSON.stringify(value);
      const expected = { content: text(json), structuredContent: JSON.parse(json) };
      expect(await stringified(value).call()).toEqual(expected);
      expect(
        await stringified(mcpResult({ content: [], structuredContent: value })).call(),
      ).toEqual(expected);
    },
  );

  const cycle = new Row();
  cycle.note = cycle;
  const garbled = [
    NaN,
    1n,
    new Map(),
    new Set(),
    new Date(NaN),
    /a/,
    new Error(),
    new Uint8Array(1),
    Promise.resolve(),
    (function* () {})(),
    (async function* () {})(),
    { [Symbol.iterator]: () => [1].values() },
    new (class Money {
      #cents = 1;
      static of = (sum) => sum.#cents;
    })(),
    cycle,
  ];
  test.each(garbled.map((bad) => [bad]))("%p still fails, by its path", async (bad) => {
    const { call, failures } = stringified({ bad });
    expect(await call()).toEqual(PRIVATE_FAILURE);
    expect(failures[0].message).toMatch(/^result\.bad/);
  });

  test("the strict default names the option, where it would help", async () => {
    for (const value of [new Row(), new Date()])
      expect((await failureOf(value)).message).toContain('results: "stringify"');
    expect((await failureOf(new Map())).message).not.toContain("stringify");
  });
});

describe("with an output", () => {
  const output = z.object({
    a: z.number().refine(async () => true),
    b: z.number().default(2),
    c: z.string().optional(),
  });

  test("the client gets the parsed value, less undefined keys", async () => {
    const expected = { content: text('{"b":2,"a":1}'), structuredContent: { a: 1, b: 2 } };
    const value = { a: 1, c: undefined, secret: 1n };
    expect(await resultOf(value, output)).toStrictEqual(expected);
    expect(
      await resultOf(mcpResult({ content: [], structuredContent: value }), output),
    ).toStrictEqual(expected);
  });

  test("a string is structured too", async () => {
    expect(await resultOf("a", z.string())).toEqual({
      content: text('"a"'),
      structuredContent: "a",
    });
  });

  test("an invalid or missing value is a private failure", async () => {
    expect((await failureOf({ a: "1" }, output)).issues).toMatchObject([{ path: ["a"] }]);
    await failureOf(undefined, output);
    await failureOf({ any: 1n }, z.object({ any: z.any() }));
    await failureOf(mcpResult({ content: text("no data") }), output);
    await failureOf(mcpResult({ isError: true, content: [], structuredContent: {} }), output);
  });

  test("a default invents no data for an error", async () => {
    const error = { isError: true, content: text("no") };
    expect(await resultOf(mcpResult(error), output.default({ a: 1, b: 1 }))).toStrictEqual(error);
  });

  test("a very deep result is named as such", async () => {
    const chain = z.object({
      get next() {
        return chain.optional();
      },
    });
    for (const depth of [257, 20_000])
      expect((await failureOf(nested(depth), chain)).message).toContain("more than 256 levels");
  });
});

describe("mcpResult", () => {
  test("passes every kind of content on as it is", async () => {
    const fields = {
      content: [
        { type: "text", text: "t", annotations: { audience: ["user"], priority: 1 } },
        { type: "image", data: "AA==", mimeType: "image/png" },
        { type: "audio", data: "AA==", mimeType: "audio/wav" },
        { type: "resource_link", uri: "file:///a", name: "a" },
        { type: "resource", resource: { uri: "file:///a", blob: "AA==" } },
      ],
      structuredContent: { n: 1 },
      _meta: { trace: "1" },
    };
    expect(await resultOf(mcpResult(fields))).toEqual(fields);
  });

  test.each([
    [
      { content: [{ type: "image", data: "not base64!", mimeType: "image/png" }] },
      "content[0].data",
    ],
    [{ content: [{ type: "video" }] }, "content[0].type"],
    [{ content: "text" }, "content"],
    [{ content: [], structured_content: {} }, "structured_content"],
    [{ content: [], _meta: { n: NaN } }, "_meta.n"],
    [{ content: [], structuredContent: { n: undefined } }, "result.n"],
    [{ resultType: "input_required" }, "MCP client"],
  ])("refuses %j", async (fields, mention) => {
    expect((await failureOf(mcpResult(fields))).message).toContain(mention);
  });
});

describe("every result", () => {
  test.each([undefined, z.looseObject({})])("is the value of that moment (%#)", async (output) => {
    const ticket = { moves: [] };
    const { call } = single({ output, execute: () => (ticket.moves.push(1), ticket) });
    const [first] = await Promise.all([call(), call()]);
    expect(first.structuredContent).toEqual({ moves: [1] });
  });

  test("has a size limit, even as a ToolError's text", async () => {
    const execute = () => Promise.reject(new ToolError("a".repeat(2000)));
    const { content } = await single({ execute }, { maxResultBytes: 1000 }).call();
    expect(content[0].text).toContain("too large");
  });

  test("has no unpaired surrogate", async () => {
    const [cut, mended] = ["\\ud83d 🚀 \ud83d", "\\ud83d 🚀 \ufffd"];
    expect(await resultOf(cut)).toEqual({ content: text(mended) });
    const structuredContent = { [mended]: [mended] };
    expect(await resultOf({ [cut]: [cut] })).toEqual({
      content: text(JSON.stringify(structuredContent)),
      structuredContent,
    });
    expect(await resultOf(mcpResult({ content: text(cut) }))).toEqual({ content: text(mended) });
    const { call } = single({ execute: () => Promise.reject(new ToolError(cut)) });
    expect((await call()).content).toEqual(text(mended));
  });

  test.each([
    ["é".repeat(500), "content[0].text"],
    [[{ id: 1 }, { id: 2, body: "a".repeat(500) }], "result[1].body"],
    [{ total: 1, page: { rows: Array(100).fill("row") } }, "result.page.rows"],
    [
      mcpResult({ content: text("a".repeat(1000)), structuredContent: { n: 1 } }),
      "content[0].text",
    ],
  ])("is measured as it is sent (%#)", async (value, part) => {
    const whole = await resultOf(value);
    const bytes = Buffer.byteLength(JSON.stringify(whole));
    const within = (maxResultBytes) => single({ execute: () => value }, { maxResultBytes });
    expect(await within(bytes).call()).toEqual(whole);
    const { call, failures } = within(bytes - 1);
    const { isError, content } = await call();
    expect([isError, failures.length]).toEqual([true, 1]);
    for (const words of ["did run", `${bytes} bytes`, `is ${part}.`])
      expect(content[0].text).toContain(words);
  });
});

describe("failures", () => {
  const secret = new Error("secret");
  const fail = () => {
    throw secret;
  };
  const reject = () => Promise.reject(secret);

  test.each([
    { execute: fail },
    { execute: reject },
    { input: z.object({}).refine(fail) },
    { input: z.object({}).refine(reject) },
    { input: z.object({}).transform(fail) },
    { output: z.string().refine(reject) },
  ])("go to onError alone (%#)", async (options) => {
    const { call, failures } = single(options);
    expect(await call()).toEqual(PRIVATE_FAILURE);
    expect(failures).toEqual([secret]);
  });

  test.each([fail, reject])("a failing onError disturbs nothing (%#)", async (failing) => {
    const onError = jest.fn(failing);
    expect(await createRegistry({ tools: { t: tool(fail) }, onError }).call("t")).toEqual(
      PRIVATE_FAILURE,
    );
    await settle();
    expect(onError.mock.calls).toEqual([[secret, { toolName: "t" }]]);
  });

  test("go to stderr by default", async () => {
    const log = jest.spyOn(console, "error").mockImplementation(() => {});
    await createRegistry({ tools: { t: tool(fail) } }).call("t");
    expect(log.mock.calls).toEqual([['Tool "t" failed:', secret]]);
    log.mockRestore();
  });
});

import { z } from "zod";
import { createRegistry, tool } from "../../runtime/index.js";
import { forAnthropic, forOpenAI } from "../../runtime/providers/index.js";
import { validatorFor } from "../support/ajv.js";
import { nested } from "../support/calls.js";
import { probeOf } from "../support/in-memory.js";
import { expectAccepted, STRICT_APIS, strictly } from "./strict-form.js";

const [text, number] = [z.string(), z.number()];
const inferred = (declarations) => probeOf(declarations).definition.input;
const many = (count, each) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`k${at}`, each]));
const Tree = z.object({
  name: text,
  get twigs() {
    return z.array(Tree).optional();
  },
});
const Place = z.object({ city: text, zip: text.nullish() }).meta({ id: "a/place~" });

/** A schema for the key `v`, then values for it. `undefined` leaves the key out. */
const ROWS = {
  nullish: [text.nullish(), undefined, null, "a"],
  "an enum with null": [z.literal(["a", 1, true, null]).optional(), undefined, null, "a", 1, true],
  "null twice": [z.unknown().meta({ anyOf: [{ type: "null" }, { type: "null" }] }), null],
  "only null": [z.null().optional(), undefined, null],
  "deep inside": [
    z.array(z.object({ a: z.object({ b: number.nullish() }).nullish() })),
    [{}, { a: null }, { a: {} }, { a: { b: null } }],
  ],
  "a discriminated union": [
    z.discriminatedUnion("k", [
      z.object({ k: z.literal(1), m: text.optional() }),
      z.object({ k: z.literal(2), m: text.nullable() }),
    ]),
    { k: 1 },
    { k: 2, m: null },
  ],
  "members told apart by their keys": [
    z.union([z.object({ a: text, m: text.optional() }), z.object({ b: text, m: text.nullable() })]),
    { a: "" },
    { b: "", m: null },
  ],
  "an exclusive union": [z.xor([text, number]), "a", 1],
  "a record": [
    z.record(text, number.nullable()),
    {},
    { a: null, entries: 1, "": 2, constructor: 3 },
  ],
  "a record of records": [
    z.record(text, z.record(text, z.object({ a: text.optional() }))),
    { x: { y: {} }, z: {} },
  ],
  "a record with every key": [z.record(z.enum(["a", "b"]), number), { a: 1, b: 2 }],
  "a record with some keys": [z.partialRecord(z.enum(["a", "b"]), number), {}, { b: 2 }],
  "a record with number keys": [z.record(z.number(), text), { 1: "a", 2.5: "b" }],
  "a record with listed number keys": [z.partialRecord(z.literal([1, 2]), text), { 1: "a" }],
  "a record with a pattern": [z.record(text.regex(/^x-/), text), { "x-a": "b" }],
  "a loose record": [z.looseRecord(text.regex(/^x-/), text), { "x-a": "b" }],
  "a loose object": [
    z.looseObject({ entries: text }),
    { entries: "a" },
    { entries: "a", b: [{ c: null }] },
  ],
  "a catchall": [z.object({ a: text.optional() }).catchall(number), { b: 1 }, { a: "", b: 1 }],
  "a record or a list": [
    z.union([z.record(text, text), z.array(text), z.literal("")]),
    {},
    [],
    "",
    { a: "b" },
  ],
  "a strict object": [z.strictObject({ a: z.never().optional(), b: text }), { b: "" }],
  "an empty object": [z.object({}).optional(), undefined, {}],
  "an intersection": [
    z.intersection(z.object({ a: text }), z.object({ b: text.optional() })),
    { a: "" },
    { a: "", b: "" },
  ],
  "an intersection with a union": [
    z
      .object({ id: number })
      .and(z.union([z.object({ a: text }), z.object({ b: text.nullish(), c: number })])),
    { id: 1, a: "" },
    { id: 1, b: null, c: 1 },
  ],
  "an intersection with a record": [
    z.object({ a: text }).and(z.record(text, text)),
    { a: "", b: "" },
  ],
  "a pair": [z.tuple([number, number]), [1, 2]],
  "a tuple": [
    z.tuple([text, number.nullish(), z.boolean().optional()]),
    ["a"],
    ["a", null],
    ["a", 1, true],
  ],
  "a tuple with a rest": [
    z.tuple([text], z.object({ a: text.optional() })),
    ["a"],
    ["a", {}, { a: "" }],
  ],
  "a long tuple": [
    z.tuple([text, ...Array(11).fill(number)]),
    ["a", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11],
  ],
  "an empty tuple": [z.tuple([]), []],
  "a list of nothing": [z.array(z.never()), []],
  unknown: [
    z.unknown().optional(),
    undefined,
    null,
    "{}",
    1,
    false,
    [null],
    { json: "1" },
    { isNull: true },
  ],
  "a list of anything": [z.array(z.any()), [null, "a", [[]], {}]],
  "a shared definition": [
    z.object({ from: Place.describe("Start."), to: Place.nullish() }),
    { from: { city: "" }, to: null },
    { from: { city: "", zip: null } },
  ],
  formats: [
    z.object({
      a: z.url(),
      b: z.email(),
      c: z.base64(),
      d: z.iso.datetime(),
      e: z.emoji(),
      f: z.int32(),
    }),
    {
      a: "https://a.example/",
      b: "a@b.example",
      c: "AAAA",
      d: "2030-01-02T03:04:05Z",
      e: "🙂",
      f: 1,
    },
  ],
  "two patterns": [text.startsWith("a").endsWith("z"), "az"],
  "keys named like keywords": [
    z.object({ type: text, $ref: text.optional(), properties: text.optional(), anyOf: text }),
    { type: "", anyOf: "" },
  ],
};

describe.each(STRICT_APIS)("%s", (api) => {
  async function expectRoundTrips(input, values) {
    const { schema, strict, notes, encode, send } = strictly(api, input);
    expect({ strict, notes }).toMatchObject({ strict: true });
    expectAccepted(api, schema);
    for (const value of values) {
      const ways = encode(value).filter((way) => validatorFor(schema)(way));
      expect({ value, isWritable: ways.length > 0 }).toEqual({ value, isWritable: true });
      for (const way of ways) expect(await send(way)).toEqual({ received: value });
    }
  }

  test.each(Object.keys(ROWS))("%s goes through the strict form and back", (name) => {
    const [v, ...values] = ROWS[name];
    return expectRoundTrips(
      { v },
      values.map((value) => (value === undefined ? {} : { v: value })),
    );
  });

  test.each([
    ["{ [name: string]: number }", { a: 1 }, {}],
    ["{ id: string; [name: `x-${string}`]: number }", { id: "", "x-a": 1 }],
    ["{ v: { [at: number]: string } }", { v: { 1: "a" } }],
    ["{ v: [string, ...number[], boolean] }", { v: ["a", true] }, { v: ["a", 1, 2, true] }],
    ['{ k: "a"; m?: string } | { k: "b"; m: string | null }', { k: "a" }, { k: "b", m: null }],
    [
      '{ k: "a"; v: Record<string, 1> } | { k: "b"; v: [1, ""] }',
      { k: "a", v: { 0: 1 } },
      { k: "b", v: [1, ""] },
    ],
    ['{ k: "a"; n?: number } | { k: "b"; [key: string]: string }', { k: "a" }, { k: "b", x: "" }],
    ['{ v: "a" | (string & {}); w?: never }', { v: "b" }],
  ])("so does %s", (type, ...values) => expectRoundTrips(inferred(`type Input = ${type}`), values));

  test("a constraint that the dialect lacks is described, noted and enforced", async () => {
    const { schema, notes, send } = strictly(api, {
      a: z.object({ code: text.max(3).describe("A code.") }),
      n: z.int().max(12),
    });
    expect(schema.properties.a.properties.code).toEqual({
      type: "string",
      description: "A code.\n(maxLength: 3)",
    });
    const bound = api === "anthropic" ? { description: "(maximum: 12)" } : { maximum: 12 };
    expect(schema.properties.n).toEqual({ type: "integer", ...bound });
    expect(notes.map(({ path }) => path)).toEqual(
      api === "anthropic" ? ["a.code", "n"] : ["a.code"],
    );
    expect((await send({ a: { code: "long" }, n: 13 })).feedback).toMatch(
      /a\.code: Too big.*n: Too big/s,
    );
  });

  test("a check that is added to a schema with an id stays in the strict form", () => {
    const { schema } = strictly(api, { code: text.meta({ id: "Code" }).regex(/^a/) });
    expect(schema.properties.code).toEqual({ type: "string", pattern: "^a" });
  });

  test("a format on a number is described", () => {
    const { schema } = strictly(api, { n: number.meta({ format: "double" }) });
    expect(schema.properties.n).toEqual({ type: "number", description: '(format: "double")' });
  });

  test("defaults and transforms apply to what was restored", async () => {
    const { encode, send } = strictly(api, {
      n: number.default(2),
      s: text.transform((s) => s.length),
    });
    expect(await send(encode({ s: "abc" })[0])).toEqual({ received: { n: 2, s: 3 } });
  });

  test("a hidden key cannot come back as an entry", async () => {
    const { send } = strictly(
      api,
      inferred("interface Input { /** @hidden */ token?: string; [key: string]: unknown }"),
    );
    const entries = ["token", "a"].map((key) => ({ key, value: "x" }));
    expect(await send({ entries })).toEqual({ received: { a: "x" } });
  });

  const entry = (key) => ({ key, value: 1 });
  test.each([
    [z.record(text, number), { entries: [entry("a"), entry("a")] }, "v.a: This key is given twice"],
    [
      z.object({ a: number }).catchall(number),
      { a: 1, entries: [entry("a")] },
      "v.a: This key is given twice",
    ],
    [z.record(text, number), { entries: [{ key: "a" }] }, "v.entries[0]: Expected just"],
    [z.record(text, number), { entries: 1 }, "v.entries: Expected a list"],
    [z.record(text, text), { entries: [entry("a")] }, /v\.a: .*string.*\{key, value\}/s],
    [z.unknown(), { json: "{" }, "v.json: Not JSON"],
    [
      z.tuple([text, number.optional()], z.boolean()),
      { 0: "", 1: api === "anthropic" ? undefined : null, rest: [true] },
      "Required when a later",
    ],
  ])("what could only be guessed at is refused: %#", async (v, sent, said) => {
    const { feedback } = await strictly(api, { v }).send(JSON.parse(JSON.stringify({ v: sent })));
    expect(feedback).toMatch(said);
  });

  test("a model that sends the published form is understood too", async () => {
    const { send } = strictly(api, {
      r: z.record(text, number),
      t: z.tuple([text, number]),
      u: z.unknown(),
      o: text.optional(),
    });
    const value = { r: { a: 1 }, t: ["a", 1], u: { b: [] } };
    expect(await send(value)).toEqual({ received: value });
  });

  test.each([
    ["look alike", z.union([z.record(text, text), z.object({ entries: z.array(text) })])],
    ["look alike", z.union([z.tuple([text, number]), z.object({ 0: text, 1: number })])],
    [
      '"if" has no strict form',
      z.object({}).meta({ if: { required: ["a"] }, then: { required: ["b"] } }),
    ],
    ["JSON Schema has no strict form", z.unknown().meta({ const: { a: 1 } })],
  ])("a tool with no faithful strict form is sent as published: %s", (reason, v) => {
    const { strict, schema, published, notes } = strictly(api, { v, other: text.max(1) });
    expect({ strict, schema }).toEqual({ strict: false, schema: published });
    expect(notes).toEqual([{ tool: "t", path: "v", message: expect.stringContaining(reason) }]);
  });
});

describe("OpenAI", () => {
  test("the strict form, written out", () => {
    const { schema } = strictly("responses", {
      seating: z.enum(["inside", "terrace"]).optional().describe("Where."),
      note: text.optional(),
      due: text.nullish(),
      labels: z.record(text, number),
      pair: z.tuple([text, number]),
      raw: z.unknown(),
    });
    expect(schema).toMatchSnapshot();
  });

  test("null leaves a key out, and feedback says so", async () => {
    const { send } = strictly("responses", {
      due: text.nullish(),
      n: number.optional(),
      m: text.nullable(),
    });
    expect(await send({ due: null, n: null, m: null })).toStrictEqual({ received: { m: null } });
    expect(await send({ due: { isNull: true }, n: 0, m: "" })).toEqual({
      received: { due: null, n: 0, m: "" },
    });
    expect((await send({ due: { isNull: false }, n: null, m: "" })).feedback).toContain(
      "due.isNull",
    );
    expect((await send({ due: 1, n: null, m: "" })).feedback).toMatch(
      /send null for it.*"isNull":true/s,
    );
  });

  test("a union in which null could mean either is not strict, so null stays null", async () => {
    const v = z.union([z.strictObject({ a: text.optional() }), z.object({ a: z.null() })]);
    const { strict, send } = strictly("responses", { v });
    expect([strict, await send({ v: { a: null } })]).toEqual([
      false,
      { received: { v: { a: null } } },
    ]);
  });

  test.each([
    [Tree, { name: "a", twigs: [{ name: "b", twigs: [{ name: "c" }] }] }],
    [{ v: z.json() }, { v: { a: [null, { entries: [] }] } }],
  ])("recursion is strict here, and not for Anthropic: %#", async (input, value) => {
    const { schema, encode, send } = strictly("responses", input);
    expectAccepted("responses", schema);
    expect(await send(encode(value)[0])).toEqual({ received: value });
    expect(strictly("anthropic", input).notes[0].message).toContain("no recursive schema");
  });

  test("a tuple has items even when it is not strict", () => {
    const input = inferred("type Input = { pair: [string, number] }");
    const [{ parameters }] = forOpenAI(
      createRegistry({ tools: { t: tool({ input, execute() {} }) } }),
    ).tools;
    expect(parameters.properties.pair).toHaveProperty("items");
    expect(
      [
        ["a", 1],
        [1, 1],
        ["a", 1, 1],
      ].map((pair) => validatorFor(parameters)({ pair })),
    ).toEqual([true, false, false]);
  });

  test("a reference adds no level", () => {
    const deep = (leaf) => nested(8, (inner) => z.object({ inner }), leaf);
    expect(strictly("responses", deep(deep(text).meta({ id: "Deep" }))).strict).toBe(true);
  });

  const words = (count, length = 1) =>
    z.enum(Object.keys(many(count, 0)).map((key) => key.padEnd(length, "x")));
  test.each([
    ["5000 properties", (n) => many(5000 + n, z.boolean())],
    ["10 levels of nesting", (n) => nested(11 + n, (inner) => z.object({ inner }), text)],
    ["1000 enum values", (n) => ({ a: words(500), b: words(500 + n) })],
    ["120000 characters in names", (n) => ({ a: z.literal("x".repeat(119_999 + n)) })],
    ["15000 characters in an enum", (n) => ({ a: words(300 + n, 50) })],
    ["line break", (n) => ({ a: z.enum(["a", n ? "\n" : "\t"]) })],
  ])("the note names the limit: %s", (limit, input) => {
    expect(strictly("responses", input(0)).strict).toBe(true);
    expect(strictly("responses", input(1))).toMatchObject({
      strict: false,
      notes: [{ message: expect.stringContaining(limit) }],
    });
  });
});

test.each([
  ["20 strict tools", [...Array(21).fill({ a: text })], 20],
  ["24 optional keys", [20, 5, 4].map((count) => many(count, text.optional())), 1],
  ["16 keys with a union type", [10, 7, 6].map((count) => many(count, text.nullable())), 1],
])("Anthropic's %s go to tools in order, while they last", (limit, inputs, loose) => {
  const tools = Object.fromEntries(
    inputs.map((input, at) => [`t${at}`, tool({ input, execute() {} })]),
  );
  const registry = createRegistry({ tools });
  const { tools: sent, notes } = forAnthropic(registry, { strict: true });
  expect(sent.filter(({ strict }) => !strict).map(({ name }) => name)).toEqual([`t${loose}`]);
  expect(notes).toEqual([{ tool: `t${loose}`, path: "", message: expect.stringContaining(limit) }]);
  expect(forAnthropic(registry, { strict: true }).tools).toEqual(sent);
  expect(forOpenAI(registry, { strict: true }).notes).toEqual([]);
});

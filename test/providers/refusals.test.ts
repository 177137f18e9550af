// In any mode, nothing is sent over which a provider would refuse the whole request.
import { z } from "zod";
import { mcpResult } from "../../runtime/index.js";
import { inferred, single, text } from "../support/calls.js";
import { connect } from "./clients.js";
import { nodesOf, strictly } from "./strict-form.js";

const [string, number] = [z.string(), z.number()];

/** One tool that gives its input back. */
function offer(api, input, options?) {
  const { registry } = single({ input, execute: (args) => args });
  const { declared, notes, ask } = connect(api, registry, options);
  const send = async (args) => (await ask([["t", args]]))[0].said;
  return { ...declared[0], notes, send, published: registry.list()[0].inputSchema };
}

describe.each([false, true])("keys that Anthropic refuses, with strict: %s", (strict) => {
  const long = "k".repeat(70);

  test("are renamed and get their names back, at any depth", async () => {
    const where = z.array(z.union([z.object({ $gt: number }), z.object({ "a b": number })]));
    const input = { $top: number, _top: number, "": number, [long]: number, 名前: string, where };
    const { schema, notes, send, ...tool } = offer("anthropic", input, { strict });
    expect(Boolean(tool.strict)).toBe(strict);
    const keys = nodesOf(schema).flatMap(({ properties = {} }) => Object.keys(properties));
    expect(keys).toEqual(["_top_2", "_top", "_", "k".repeat(64), "__", "where", "_gt", "a_b"]);
    expect(schema.properties.__.description).toContain('"名前"');
    expect(notes.map(({ path }) => path)).toContain("where.$gt");

    const sent = {
      _top_2: 1,
      _top: 2,
      _: 3,
      [keys[3]]: 4,
      __: "x",
      where: [{ _gt: 5 }, { a_b: 6 }],
    };
    expect(JSON.parse(await send(sent))).toEqual({
      $top: 1,
      _top: 2,
      "": 3,
      [long]: 4,
      名前: "x",
      where: [{ $gt: 5 }, { "a b": 6 }],
    });
  });

  test("are explained in feedback, and cannot be sent twice", async () => {
    const { send } = offer("anthropic", { $top: number }, { strict });
    expect(await send({ _top: "1" })).toMatch(/\$top: .*Send "\$top" as "_top"/s);
    expect(await send({ _top: 1, $top: 2 })).toContain("given twice");
  });

  test("leave a record's keys alone", async () => {
    const input = { $top: number, labels: z.record(string, number) };
    const labels = strict ? { entries: [{ key: "_top", value: 2 }] } : { _top: 2 };
    const said = await offer("anthropic", input, { strict }).send({ _top: 1, labels });
    expect(JSON.parse(said)).toEqual({ $top: 1, labels: { _top: 2 } });
  });

  test("may tell the members of a root union apart", async () => {
    const member = (z, tag, key) => z.object({ "@type": z.literal(tag), [key]: z.number() });
    const { registry } = inferred((z) => z.union([member(z, "a", "$a"), member(z, "b", "$b")]));
    const { declared, ask } = connect("anthropic", registry, { strict });
    expect(declared[0].schema.description).toContain('{ _type: "b", _b }');
    const [{ said }, wrong] = await ask(["b", "c"].map((_type) => ["t", { _type, _b: 1 }]));
    expect(wrong.said).toMatch(/@type.*"a".*"b"/);
    expect(JSON.parse(said)).toEqual({ "@type": "b", $b: 1 });
  });
});

test("a key in a recursive type is renamed at every level", async () => {
  const Filter = z.object({
    get $or() {
      return z.array(Filter).optional();
    },
  });
  const said = await offer("anthropic", Filter).send({ _or: [{ _or: [{}] }] });
  expect(JSON.parse(said)).toEqual({ $or: [{ $or: [{}] }] });
});

test("a key that cannot be renamed gets a note", () => {
  const input = z.object({ $top: number }).meta({ unevaluatedProperties: false });
  expect(offer("anthropic", input).notes).toEqual([
    { tool: "t", path: "$top", message: expect.stringContaining("refuses this key") },
  ]);
});

describe.each([false, true])("patterns that OpenAI cannot compile, with strict: %s", (strict) => {
  const patternsOf = (schema) => JSON.stringify(schema).match(/"pattern(Properties)?":/g);

  test.each([/^\p{L}$/u, /^(?<a>x)\k<a>$/u, /^\u{1F600}$/u, /(?<=a+)x/u, /^[^]x$/u, /^\cJ$/u])(
    "%s is described, noted and enforced",
    async (pattern) => {
      const input = { list: z.array(z.object({ name: string.regex(pattern) })) };
      const { schema, notes, send } = offer("responses", input, { strict });
      expect(patternsOf(schema)).toBeNull();
      expect(schema.properties.list.items.properties.name.description).toContain(pattern.source);
      expect(notes).toMatchObject([{ path: "list.name" }]);
      expect(await send({ list: [{ name: "1" }] })).toContain("list[0].name");
    },
  );

  test.each([
    ["a record's keys", z.record(string.regex(/^\p{L}$/u), number)],
    ["a loose record's keys", z.looseRecord(string.regex(/^\p{L}$/u), number)],
    ["two of them", string.regex(/\p{L}/u).regex(/\p{Lu}/u)],
    ["a negation", string.meta({ not: { pattern: "\\p{N}" } })],
    ["a schema with no type", z.unknown().meta({ pattern: "\\p{N}" })],
  ])("so is one in %s", (_, v) => {
    const { schema, notes } = offer("chat", { v }, { strict });
    expect(patternsOf(schema)).toBeNull();
    expect(notes).toContainEqual(expect.objectContaining({ path: "v" }));
  });

  test("any other stays", () => {
    const { schema, notes } = offer("responses", { v: string.regex(/^\\p\[\]$/) }, { strict });
    expect([schema.properties.v.pattern, notes]).toEqual(["^\\\\p\\[\\]$", []]);
  });
});

test("a tool that needs no mending is sent as published", () => {
  const input = {
    n: z.int().default(1),
    pair: z.tuple([string, number]),
    s: string.regex(/(?=a)/),
  };
  for (const api of ["responses", "anthropic"]) {
    const { schema, published } = offer(api, input);
    expect(schema).toEqual(published);
  }
});

test.each([{ v: z.enum(['5"', "6"]) }, { 'a"': string }])(
  "a quote in a literal or a key makes a tool not strict on OpenAI: %#",
  (input) => {
    expect(strictly("responses", input)).toMatchObject({
      strict: false,
      notes: [{ message: expect.stringContaining("quote") }],
    });
  },
);

test("for Gemini, a required key that closes a cycle is optional, and still enforced", async () => {
  const Tree = z.object({
    name: string,
    get twigs() {
      return z.array(Tree).describe("Below.");
    },
    get parent() {
      return Tree.optional();
    },
  });
  const { schema, notes, send } = offer("gemini", { top: Tree });
  const [definition] = Object.values(schema.$defs);
  expect([schema.required, definition.required]).toEqual([["top"], ["name"]]);
  expect(definition.properties.twigs.description).toBe("Below.\n(required)");
  expect(notes).toMatchObject([{ path: "top", message: expect.stringContaining('"twigs"') }]);
  expect(await send({ top: { name: "" } })).toContain("top.twigs");
});

describe("Anthropic's results", () => {
  const image = { type: "image", mimeType: "image/png", data: "AAAA" };
  const answer = async (execute) =>
    (await connect("anthropic", single({ execute }).registry).ask([["t", {}]]))[0];

  test.each([
    [undefined, "[The result is empty.]"],
    [" \n", "[The result is empty.]"],
    [mcpResult({ isError: true, content: text(" ") }), "Tool execution failed"],
    [mcpResult({ content: [...text(""), ...text("\t"), image] }), [{ type: "image" }]],
  ])("are never blank: %#", async (result, said) => {
    expect(await answer(() => result)).toMatchObject({ said });
  });

  test("have no unpaired surrogate, and nor have its tools", async () => {
    const { registry } = single({
      description: "a\ud800",
      input: { v: string.describe("\udc00") },
    });
    const { tools, ask } = connect("anthropic", registry);
    const results = await ask([
      ["t", "\ud800"],
      ["\ud800", {}],
    ]);
    expect(JSON.stringify([tools, results])).not.toMatch(/\\ud[89a-f]/);
  });
});

test.each(["anthropic", "gemini"])("a mended schema stays closed on %s", (api) => {
  const { registry } = inferred((z) => z.object({ $top: z.number() }), { unknownKeys: "refuse" });
  expect(connect(api, registry).declared[0].schema.additionalProperties).toBe(false);
});

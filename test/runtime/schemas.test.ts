// Schemas of the user's own: in a tool's `schemas`, and from other libraries.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { Decimal } from "decimal.js";
import { buildSync } from "esbuild";
import * as v from "valibot";
import { z } from "zod";
import { createRegistry, tool, ToolSchemaError } from "../../runtime/index.js";
import { HOT_AFTER } from "../../runtime/source/parsers.js";
import { PRIVATE_FAILURE, said, single } from "../support/calls.js";

/** ArkType is ESM only, which Jest cannot load. */
function loadArkType() {
  const entryPoints = ["arktype"];
  const { outputFiles } = buildSync({ entryPoints, bundle: true, format: "cjs", write: false });
  const loaded = { exports: { type: undefined } };
  new Function("module", outputFiles[0].text)(loaded);
  return loaded.exports;
}
const { type } = loadArkType();

const Money = z.codec(z.string().regex(/^\d+\.\d\d$/), z.instanceof(Decimal), {
  decode: (text) => new Decimal(text),
  encode: (sum) => sum.toFixed(2),
});
const Page = z.object({ size: z.int().max(50).default(10) });

function using(schemas, inferred, options = {}) {
  const execute = jest.fn(options.execute ?? (() => "ok"));
  const definition = tool(
    { ...options, execute, schemas },
    { format: 3, input: (kit) => kit.object({}), ...inferred },
  );
  const onError = jest.fn();
  const registry = createRegistry({ tools: { t: definition }, onError });
  async function send(args) {
    const result = await registry.call("t", args);
    return result.isError ? said(result) : execute.mock.lastCall[0];
  }
  return { definition, registry, onError, send };
}

describe.each([
  ["Zod", z.object({ size: z.number().max(50).default(10) })],
  ["ArkType", type({ size: "number <= 50 = 10" })],
  [
    "Valibot",
    toStandardJsonSchema(v.object({ size: v.optional(v.pipe(v.number(), v.maxValue(50)), 10) })),
  ],
])("%s", (_name, schema) => {
  test("in `schemas` is published, and parses its part of the input", async () => {
    const input = (kit) => kit.object({ pages: kit.array(kit.schema(0)) });
    const { send, registry, definition } = using([schema], { input });
    expect(registry.list()[0].inputSchema.properties.pages.items.properties.size.maximum).toBe(50);
    expect(await send({ pages: [{}] })).toEqual({ pages: [{ size: 10 }] });
    expect(await send({ pages: [{}, { size: 51 }] })).toContain("- pages[1].size: ");
    expect(await send({ pages: [{ Size: 1 }] })).toContain(
      '[0].Size: Unknown key: did you mean "size"',
    );
    expect(definition.input.safeParse({ pages: [{ size: 51 }] }).success).toBe(false);
  });

  test("as the whole input takes `omit`, and lasts in a variant", async () => {
    const { definition } = using([schema], { input: (kit) => kit.schema(0) });
    for (const options of [definition, { input: schema }]) {
      const echo = { ...options, execute: (args) => args };
      expect(said(await single(echo).call({ size: 51 }))).toContain("- size: ");
      const { call, registry } = single({ ...echo, omit: ["size"] });
      expect(JSON.stringify(registry.list())).not.toContain("size");
      expect((await call({ size: 1 })).structuredContent).toEqual({ size: 10 });
    }
  });

  test("as the output is published, and parses the result", async () => {
    const { call, registry } = single({ output: schema, execute: () => ({}) });
    expect(registry.list()[0].outputSchema.properties.size.maximum).toBe(50);
    expect((await call()).structuredContent).toEqual({ size: 10 });
    const wrong = single({ output: schema, execute: () => ({ size: 51 }) });
    expect(await wrong.call()).toEqual(PRIVATE_FAILURE);
    expect(wrong.failures[0].message).toContain("size");
  });
});

test.each([
  ["input", () => single({ input: v.object({}) }), "toStandardJsonSchema"],
  ["output", () => single({ output: v.object({}) }), "toStandardJsonSchema"],
  ["input", () => using([v.object({})], { input: (kit) => kit.schema(0) }), "toStandardJsonSchema"],
  ["input", () => using([], { input: (kit) => kit.schema(0) }), "`schemas`"],
])("an %s that cannot be published says what to do (%#)", (schemaKind, create, advice) => {
  expect(create).toThrow(ToolSchemaError);
  expect(create).toThrow(
    expect.objectContaining({ schemaKind, message: expect.stringContaining(advice) }),
  );
});

describe("a codec", () => {
  const sums = (kit) => kit.object({ sums: kit.jsonSet(kit.array(kit.schema(0))) });

  test("carries a class in and out", async () => {
    const execute = (args) => ({ sums: new Set([...args.sums].map((sum) => sum.minus(2))) });
    const { registry, send } = using([Money], { input: sums, result: sums }, { execute });
    const { structuredContent } = await registry.call("t", { sums: ["1.25", "3.00"] });
    expect(structuredContent).toEqual({ sums: ["-0.75", "1.00"] });
    expect(await send({ sums: ["1"] })).toContain("- sums[0]: ");
    expect(await send({ sums: ["1.00", "1.00"] })).toContain("unique");
  });

  test("is held to a published output", async () => {
    const execute = () => ({ sums: new Set([new Decimal(-1)]) });
    const { registry } = using([Money], { output: sums }, { output: "infer", execute });
    expect(await registry.call("t")).toEqual(PRIVATE_FAILURE);
  });
});

test("a schema that is no codec has no say in a result", async () => {
  const result = (kit) => kit.schema(0, kit.object({ size: kit.number() }));
  const { registry } = using([Page], { result }, { execute: () => ({ size: 51, more: 1 }) });
  expect((await registry.call("t")).structuredContent).toEqual({ size: 51 });
});

describe.each([
  ["synchronous", (check) => check],
  ["asynchronous", (check) => async (value) => check(value)],
])("a %s refinement", (_name, made) => {
  test("runs once for each value, in overlapping unions and however hot the tool", async () => {
    const check = jest.fn((n) => n > 0);
    const member = (kit, more) => kit.object({ all: kit.array(kit.schema(0)), more });
    const input = (kit) => kit.union([member(kit, kit.number()), member(kit, kit.string())]);
    const { send } = using([z.number().refine(made(check), "Too low")], { input });
    for (let count = 0; count < HOT_AFTER + 3; count++) {
      check.mockClear();
      expect(await send({ all: [1, 1, 2], more: "" })).toEqual({ all: [1, 1, 2], more: "" });
      expect(check).toHaveBeenCalledTimes(3);
    }
    check.mockClear();
    expect(await send({ all: [1, 0], more: "" })).toContain("- all[1]: Too low");
    expect(check).toHaveBeenCalledTimes(2);
  });

  test("that fails leaves the value to the next member", async () => {
    const schemas = [(n) => n > 0, (n) => n < 0].map((check) => z.number().refine(made(check)));
    const input = (kit) =>
      kit.object({ all: kit.array(kit.union([kit.schema(0), kit.schema(1)])) });
    const { send } = using(schemas, { input });
    const all = Array.from({ length: 2500 }, (_, n) => (n % 2 ? n : -1));
    expect(await send({ all })).toEqual({ all });
    expect(await send({ all: [...all, 0] })).toContain("- all[2500]: ");
  });

  test("that refuses much of a long list is not asked about all of it", async () => {
    const check = jest.fn(() => false);
    const input = (kit) => kit.object({ all: kit.array(kit.schema(0)) });
    const { send } = using([z.number().refine(made(check))], { input });
    expect(await send({ all: Array(20_000).fill(1) })).toContain("first 20");
    expect(check.mock.calls.length).toBeLessThan(2000);
  });

  test("runs once for each default, on a copy of it", async () => {
    const check = jest.fn(() => true);
    const row = (kit) =>
      kit.object({
        listed: kit.schema(0).optional().default({ seen: [] }),
        open: kit.unknown().optional().default({ seen: [] }),
      });
    const input = (kit) => kit.object({ rows: kit.array(row(kit)) });
    const { send } = using([z.unknown().refine(made(check))], { input });
    const { rows } = await send({ rows: [{}, {}] });
    expect(check).toHaveBeenCalledTimes(2);
    for (const { seen } of Object.values(rows[0])) seen.push(1);
    const untouched = { listed: { seen: [] }, open: { seen: [] } };
    expect([rows[1], await send({ rows: [{}] })]).toEqual([untouched, { rows: [untouched] }]);
  });

  test("that throws is a private failure", async () => {
    const fail = () => {
      throw new RangeError("Maximum call stack");
    };
    const input = (kit) => kit.object({ all: kit.array(kit.schema(0)) });
    const { send, onError } = using([z.number().refine(made(fail))], { input });
    expect(await send({ all: [1, 2] })).toBe(said(PRIVATE_FAILURE));
    expect(onError).toHaveBeenCalledTimes(1);
  });
});

test("equal values do not share what a transform made", async () => {
  const input = (kit) => kit.object({ a: kit.schema(0), b: kit.schema(0) });
  const { send } = using([z.string().transform((text) => [text])], { input });
  const { a, b } = await send({ a: "x", b: "x" });
  expect([a, b, a === b]).toEqual([["x"], ["x"], false]);
});

test("a union of schemas is picked by its tag, and loses no key", async () => {
  const tagged = ["a", "b"].map((by) => z.object({ by: z.literal(by), [by]: z.number() }));
  const either = (kit) => kit.union([kit.schema(0), kit.schema(1)]);
  expect(await using(tagged, { input: either }).send({ by: "b", b: "" })).toMatch(
    /:\n- b: [^\n]*$/,
  );

  const id = z.object({ id: z.number() });
  const { send } = using([id, id.extend({ text: z.string() })], { input: either });
  expect(await send({ id: 1, text: "t" })).toEqual({ id: 1, text: "t" });
  expect(await send({ id: 1, text: 1 })).toContain("- text: ");
});

test("only a listed schema is searched for slips, and it may take more than it publishes", async () => {
  const loose = z.object({ size: z.coerce.number(), dryRun: z.boolean().optional() });
  const { send } = using([loose], { input: (kit) => kit.schema(0) });
  expect(await send({ size: "1", other: 1 })).toEqual({ size: 1 });
  expect(await send({ size: "1", dryRn: true })).toMatch(/:\n- dryRn: [^\n]*$/);
  const input = toStandardJsonSchema(v.object({ dryRun: v.optional(v.boolean()) }));
  expect(said(await single({ input }).call({ dryRn: true }))).toBe("ok");
});

test("one that refuses very many values leaves them to the next member", async () => {
  const schemas = [z.number().refine(async () => false, "No"), z.number()];
  const input = (kit) => kit.object({ all: kit.array(kit.union([kit.schema(0), kit.schema(1)])) });
  const t = tool({ schemas, execute: ({ all }) => String(all.length) }, { format: 3, input });
  const registry = createRegistry({ tools: { t } });
  const all = Array(12_000).fill(1);
  expect(said(await registry.call("t", { all }))).toBe("12000");
  expect(said(await registry.call("t", { all: [...all, "1"] }))).toContain("- all[12000]: ");
});

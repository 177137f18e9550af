// A hidden key stays hidden, whatever a user makes of the schema that hides it.
import { z } from "zod";
import * as mini from "zod/mini";
import { createRegistry, schemaOf, tool } from "../../runtime/index.js";
import { PRIVATE_FAILURE, settle, said, single } from "../support/calls.js";

const hiding = (fields, extra = (_kit) => ({})) =>
  schemaOf({
    format: 3,
    input: (kit) => kit.exactObject(fields(kit), { hidden: ["token"], ...extra(kit) }),
  }) as z.ZodObject;

const named = (kit) => ({ name: kit.string() });
const strings = (kit) => ({ rest: kit.string() });
const [closed, open, bare] = [hiding(named), hiding(named, strings), hiding(() => ({}), strings)];
const other = z.object({ n: z.number().optional() });

async function received(input, args, options = {}) {
  const execute = jest.fn(() => "ok");
  const result = await single({ input, execute, ...options }).call(args);
  return result.isError ? said(result) : execute.mock.lastCall[0];
}

async function sent(output, value) {
  return (await single({ output, execute: () => value }).call()).structuredContent;
}

describe.each([
  ["a loose object of its shape", z.looseObject(closed.shape)],
  ["a loose object of Mini's", mini.looseObject(closed.shape)],
  ["a catchall beside its shape", z.object({ ...closed.shape }).catchall(z.string())],
  ["a loose object that it extends", other.loose().extend(closed.shape)],
  ["a loose object of its partial shape", z.looseObject(closed.partial().required().shape)],
  ["a loose object of a changed field", z.looseObject({ name: closed.shape.name.pipe(z.any()) })],
  ["a merge", other.merge(open)],
  ["a merge that takes only its index signature", other.merge(bare)],
  ["a merge that is then loosened", other.merge(closed).partial().loose()],
  ["an intersection with a loose object", closed.and(other.loose())],
  ["an intersection with a record", z.record(z.string(), z.string()).and(open)],
  ["an intersection of its extension", closed.extend(other.shape).and(z.unknown())],
  ["an intersection of three", other.loose().and(other.and(closed.optional()))],
])("%s", (_name, schema) => {
  const shown = { name: "a", more: "b" };
  const whole = { ...shown, token: "t" };

  test("lets no hidden key in, even to a refinement", async () => {
    const check = jest.fn(() => true);
    const a = schema.check(z.refine(check));
    expect(await received({ a }, { a: whole })).toEqual({ a: shown });
    expect(check.mock.calls).toEqual([[shown]]);
  });

  test("lets none out", async () => {
    expect(await sent(z.array(schema), [whole])).toEqual([shown]);
  });
});

test("the other side of an intersection keeps no hidden key at any depth", async () => {
  const a = z.object({ all: z.array(closed) }).and(z.looseObject({}));
  const value = { all: [{ name: "a", token: "t" }] };
  expect(await received({ a }, { a: value })).toEqual({ a: { all: [{ name: "a" }] } });
  expect(await sent(a, value)).toEqual({ all: [{ name: "a" }] });
});

test.each([
  z.looseObject({ ...closed.shape, token: z.string() }),
  z.object({ token: z.string() }).merge(open),
  open.and(z.looseObject({ token: z.string() })),
])("a key that the user names anew is kept (%#)", async (a) => {
  const args = { a: { name: "a", token: "t" } };
  expect(await received({ a }, args)).toEqual(args);
});

test.each([other.merge(open), open.extend(other.shape), z.strictObject(closed.shape)])(
  "no refusal gives a hidden key away (%#)",
  async (input) => {
    const unknown = await received(input, { name: "a", more: 1 });
    expect(unknown).toContain("more");
    expect(await received(input, { name: "a", token: 1 })).toBe(unknown.replace("more", "token"));
  },
);

test("a key stays hidden when the field beside it is filled", async () => {
  const fill = { name: () => "mine" };
  const input = z.looseObject(closed.shape);
  expect(await received(input, { token: "t" }, { fill })).toEqual({ name: "mine" });
});

describe("a result that a listed schema encodes", () => {
  const day = z.codec(z.string(), z.date(), {
    decode: (text) => new Date(text),
    encode: (date) => date.toISOString().slice(0, 10),
  });
  const Row = z.object({ kind: z.literal("row"), on: day, hash: z.string() });
  const row = (kit) =>
    kit.object({ kind: kit.literal("row"), on: kit.jsonDate() }, { hidden: ["hash"] });
  const value = { kind: "row", on: new Date(0), hash: "secret" };
  const shown = { kind: "row", on: "1970-01-01" };

  const Link = z.object({
    row: Row,
    get next() {
      return Link.optional();
    },
  });
  function link(kit) {
    const self = kit.named("Link", () => kit.object({ row: row(kit), next: self.optional() }));
    return self;
  }
  const Sum = z.object({ kind: z.literal("sum"), hash: z.string() });
  const sum = (kit) => kit.object({ kind: kit.literal("sum"), hash: kit.string() });
  const Rows = z.codec(z.array(Row), z.instanceof(Set), {
    decode: (rows) => new Set(rows),
    encode: async (rows) => [...rows],
  });

  async function written(schemas, asType, returned) {
    const result = (kit) => kit.schema(0, asType(kit));
    const t = tool({ input: {}, schemas, execute: () => returned }, { format: 3, result });
    return (await createRegistry({ tools: { t } }).call("t")).structuredContent;
  }

  test.each([
    ["a union", z.union([Row, z.null()]), (kit) => kit.union([row(kit), kit.null()]), (it) => it],
    [
      "a tagged union, whose other member shows that key",
      z.array(z.discriminatedUnion("kind", [Row, Sum])),
      (kit) => kit.array(kit.union([row(kit), sum(kit)])),
      (it) => [it, { kind: "sum", hash: "shown" }],
    ],
    [
      "a record",
      z.record(z.string(), Row),
      (kit) => kit.object({}).catchall(row(kit)),
      (a) => ({ a }),
    ],
    [
      "a catchall",
      z.object({}).catchall(Row),
      (kit) => kit.object({}).catchall(row(kit)),
      (a) => ({ a }),
    ],
    ["a tuple", z.tuple([Row], Row), (kit) => kit.tuple([row(kit)], row(kit)), (it) => [it, it]],
    ["an intersection", Row.and(z.object({})), row, (it) => it],
    ["z.lazy", z.lazy(() => Row), row, (it) => it],
    ["a recursive type", Link, link, (it) => ({ row: it, next: { row: it, next: { row: it } } })],
    [
      "another listed schema",
      z.tuple([z.lazy(() => Row)]),
      (kit) => kit.tuple([kit.schema(1, row(kit))]),
      (it) => [it],
    ],
  ])("has no hidden key in %s", async (_name, schema, asType, wrap) => {
    const schemas = [schema, z.lazy(() => Row)];
    expect(await written(schemas, asType, wrap(value))).toEqual(wrap(shown));
  });

  test.each([
    ["its parts", Row, row],
    ["the whole", z.lazy(() => Row), row],
  ])("publishes none as an inferred output, where it encodes %s", async (_name, schema, asType) => {
    const output = (kit) => kit.schema(0, asType(kit));
    const options = { input: {}, output: "infer", schemas: [schema], execute: () => value };
    const registry = createRegistry({ tools: { t: tool(options, { format: 3, output }) } });
    expect(JSON.stringify(registry.list())).not.toContain("hash");
    expect((await registry.call("t")).structuredContent).toEqual(shown);
  });

  test("keeps a key that only a member which does not fit hides", async () => {
    const schema = z.union([Row, z.object({ page: z.number(), hash: z.string() })]);
    const page = (kit) => kit.object({ page: kit.number(), hash: kit.string() });
    const returned = { page: 1, hash: "next" };
    const asType = (kit) => kit.union([row(kit), page(kit)]);
    expect(await written([schema], asType, returned)).toEqual(returned);
  });

  test("leaves no rejection unhandled where another codec throws", async () => {
    const broken = (encode) => z.codec(z.string(), z.number(), { decode: Number, encode });
    const fail = () => {
      throw new Error("Broken");
    };
    let isLateOver = false;
    const late = () =>
      settle()
        .then(() => (isLateOver = true))
        .then(fail);
    const schemas = [z.tuple([broken(late), broken(fail)])];
    const result = (kit) => kit.schema(0, kit.tuple([kit.number(), kit.number()]));
    const t = tool({ input: {}, schemas, execute: () => [1, 2] }, { format: 3, result });
    const onError = jest.fn();
    expect(await createRegistry({ tools: { t }, onError }).call("t")).toEqual(PRIVATE_FAILURE);
    expect([isLateOver, onError.mock.calls[0][0].message]).toEqual([true, "Broken"]);
  });

  test("has none in what a codec passes on", async () => {
    const asType = (kit) => kit.jsonSet(kit.array(row(kit)));
    expect(await written([Rows], asType, new Set([value]))).toEqual([shown]);
  });
});

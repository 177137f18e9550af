// Every schema is published from a tree, so it is the same wherever it came from.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { z } from "zod";
import { schemaOf, ToolSchemaError } from "../../runtime/index.js";
import { validatorFor } from "../support/ajv.js";
import { inferred, single } from "../support/calls.js";

const inputOf = ({ registry }) => registry.list()[0].inputSchema;
const outputOf = (output) => single({ output }).registry.list()[0].outputSchema;
const typed = (input) => schemaOf({ format: 3, input });
const [text, number] = [z.string(), z.number()];

const find = (kit) =>
  kit.union([
    kit.object({ by: kit.literal("id"), id: kit.number().describe("A key.") }),
    kit.object({ by: kit.literal("name"), id: kit.string().optional(), at: kit.jsonDate() }),
  ]);
const tree = (kit) => {
  const node = kit.named("Node", () => kit.object({ kids: kit.array(node) }));
  return node;
};

describe("an explicit schema is published as Zod writes it", () => {
  const Place = z.object({ city: text }).meta({ id: "a/place~" });
  test.each(
    Object.entries({
      rules: z.int().min(1).multipleOf(2).default(2).describe("Even."),
      formats: z.object({ a: z.email(), b: z.cuid2(), c: z.base64() }),
      nullable: z.object({ a: text.nullable(), b: text.min(1).nullish(), c: z.null() }),
      literals: z.union([z.enum(["a", "b"]), z.literal([1, true]), z.literal(null)]),
      exclusive: z.xor([text.min(1), text.max(2)]),
      closed: z.strictObject({ a: z.never().optional().describe("No.") }),
      records: z.record(text.min(1), z.array(z.unknown()).max(3)),
      listed: z.record(z.enum(["a", "b"]), number),
      definitions: z.object({ from: Place.describe("Start."), to: Place.nullable() }),
      unmodelled: z.object({ a: text }).meta({ minProperties: 1, anyOf: [{ required: ["b"] }] }),
      opaque: z.unknown().meta({ if: { minimum: 1 }, then: { maximum: 2 } }),
    }),
  )("%s", (_name, value) => {
    const input = z.object({ value });
    expect(inputOf(single({ input }))).toEqual(z.toJSONSchema(input, { io: "input" }));
  });
});

describe("an inferred schema is published the same wherever it stands", () => {
  test("a union at the root is one object that describes its members", () => {
    expect(inputOf(inferred(find))).toMatchObject({
      type: "object",
      description: expect.stringContaining(
        '- { by: "id", id: {"type":"number"} }\n- { by: "name", id?: {"type":"string"}, at }',
      ),
      properties: {
        by: { type: "string", enum: ["id", "name"] },
        id: { type: ["number", "string"], description: "A key." },
        at: { type: "string", format: "date-time" },
      },
      required: ["by"],
    });
  });

  test.each([find, tree])("refined, described or nested (%#)", (build) => {
    const [schema, bare] = [typed(build), inputOf(inferred(build))];
    expect(inputOf(single({ input: schema.refine(() => true) }))).toEqual(bare);
    expect(inputOf(single({ input: schema.describe("Mine.") }))).toEqual({
      ...bare,
      description: ["Mine.", bare.description ?? []].flat().join("\n"),
    });
    expect(inputOf(single({ input: { value: schema } }))).toEqual(
      inputOf(inferred((kit) => kit.object({ value: build(kit) }))),
    );
  });

  test("a union of the user's own is no root", () => {
    const input = z.union([z.object({ a: text }), z.object({ b: text })]);
    expect(() => single({ input })).toThrow(ToolSchemaError);
  });

  test("an output says that it is an object only if all its members are", () => {
    expect(outputOf(typed(find))).toMatchObject({ type: "object", anyOf: [{}, {}] });
    expect(outputOf(typed(find).nullable()).type).toBeUndefined();
  });
});

describe("an intersection that its library leaves in parts", () => {
  const paged = z.object({ pageSize: number, token: text.optional() });
  const query = z.object({ q: text });
  const inValibot = v.object({ pageSize: v.number(), token: v.optional(v.string()) });
  const byTag = v.variant("q", [v.object({ q: v.literal("a") }), v.object({ q: v.literal("b") })]);

  test.each([
    ["described", paged.describe("A page.").and(query.describe("A query."))],
    ["named", paged.meta({ id: "Paged" }).and(query)],
    ["Valibot's", toStandardJsonSchema(v.intersect([inValibot, v.object({ q: v.string() })]))],
    ["Valibot's, with a union", toStandardJsonSchema(v.intersect([inValibot, byTag]))],
  ])("is a root, hides a key and is repaired: %s", async (_name, input) => {
    const made = single({ input, omit: ["token"], execute: (args) => args }, { repair: true });
    expect(inputOf(made).required.toSorted()).toEqual(["pageSize", "q"]);
    expect(JSON.stringify(inputOf(made))).not.toContain("token");
    const { structuredContent } = await made.call({ page_size: "2", q: "a", token: "t" });
    expect(structuredContent).toEqual({ pageSize: 2, q: "a" });
  });

  test("is flattened where it is written as an object that is also a union", () => {
    const member = (key) => ({ properties: { [key]: { type: "string" } }, required: [key] });
    const json = () => ({ type: "object", oneOf: [member("a"), member("b")] });
    const validate = (value) => ({ value });
    const input = { "~standard": { version: 1, validate, jsonSchema: { input: json } } };
    const { oneOf, properties } = inputOf(single({ input }));
    expect([oneOf, Object.keys(properties)]).toEqual([undefined, ["a", "b"]]);
  });

  test.each([
    [paged.meta({ id: "Paged" }).and(query), false],
    [paged.describe("A page.").and(z.union([query, z.object({ id: number })])), false],
    [query.and(z.record(text, z.unknown())), true],
  ])("takes the keys of both sides in an output (%#)", (output, isOpen) => {
    const isValid = validatorFor(outputOf(output));
    const value = { pageSize: 1, q: "a" };
    const verdicts = [value, { ...value, q: 1 }, { ...value, other: 1 }].map((each) =>
      isValid(each),
    );
    expect(verdicts).toEqual([true, false, isOpen]);
  });

  test("ends where it is recursive", () => {
    const next = z.lazy(() => link).optional();
    const link = z.object({ next }).meta({ id: "Link" });
    const input = link.and(z.object({ next: link.describe("Another.").optional() }));
    expect(validatorFor(inputOf(single({ input })))({ next: { next: 1 } })).toBe(false);
  });

  test("and cannot be merged still loses, in an output, what clients misjudge", () => {
    const value = number.multipleOf(0.01).and(number.multipleOf(0.07));
    expect(JSON.stringify(outputOf(z.object({ value })))).not.toContain("multipleOf");
  });
});

describe("a tuple has items", () => {
  test.each([
    [z.tuple([number, number]), { type: "number" }],
    [z.tuple([number, text.optional()]), { type: ["number", "string"] }],
    [z.tuple([text], number), { type: "number" }],
    [z.tuple([]), {}],
    [typed((kit) => kit.tuple([kit.null(), kit.string()])), { type: ["null", "string"] }],
  ])("%#", (value, items) => {
    expect(inputOf(single({ input: { value } })).properties.value.items).toEqual(items);
  });

  test("and still has its length", () => {
    const isValid = validatorFor(inputOf(single({ input: { at: z.tuple([number, text]) } })));
    const lists = [[1, "a"], [1], [1, "a", 1], ["a", 1]];
    expect(lists.map((at) => isValid({ at }))).toEqual([true, false, false, false]);
  });

  test("that do not double with each tuple around it", () => {
    const deep = (kit, depth) => (depth ? kit.tuple([deep(kit, depth - 1)]) : kit.string());
    const published = inputOf(inferred((kit) => kit.object({ at: deep(kit, 60) })));
    expect(JSON.stringify(published).length).toBeLessThan(10_000);
  });
});

describe('unknownKeys: "refuse"', () => {
  const refusing = { unknownKeys: "refuse" };

  test("closes each inferred object, but not a record", () => {
    const build = (kit) =>
      kit.object({ tree: tree(kit), env: kit.object({}).catchall(kit.string()) });
    expect(inputOf(inferred(build, refusing))).toMatchObject({
      additionalProperties: false,
      properties: { env: { additionalProperties: { type: "string" } } },
      $defs: { Node: { additionalProperties: false } },
    });
    expect(inputOf(inferred(find, refusing)).additionalProperties).toBe(false);
  });

  test("leaves the user's own objects as they are", () => {
    const published = inputOf(single({ input: { own: z.object({}), a: typed(find) } }, refusing));
    expect(published.additionalProperties).toBeUndefined();
    expect(published.properties.own.additionalProperties).toBeUndefined();
    expect(published.properties.a.anyOf[0].additionalProperties).toBe(false);
  });
});

test("repair reads through conversions, and an inferred schema in an explicit one", async () => {
  const build = (kit) =>
    kit.object({
      ids: kit.jsonSet(kit.array(kit.number())),
      sizes: kit.jsonMap(kit.object({}).catchall(kit.number())),
      big: kit.jsonBigint(),
    });
  const execute = ({ value }) => `${[...value.ids]} ${value.sizes.get("a") + 1} ${value.big}`;
  const { call } = single({ input: { value: typed(build) }, execute }, { repair: true });
  const { content } = await call({ value: { ids: '["1"]', Sizes: { a: "2" }, big: "3" } });
  expect(content[0].text).toBe("1 3 3");
});

// An inferred schema means the same wherever it stands in an explicit one.
import { z } from "zod";
import * as mini from "zod/mini";
import { Refusal } from "../../runtime/base/issues.js";
import { schemaOf } from "../../runtime/index.js";
import { createInputParser } from "../../runtime/source/parsers.js";
import { givenSource, withOptionalKeys } from "../../runtime/source/source.js";
import { treeOf } from "../../runtime/zod/leaf.js";
import { validatorFor } from "../support/ajv.js";
import { nested, PRIVATE_FAILURE, said, single } from "../support/calls.js";

const inferredSchema = (input) => schemaOf({ format: 3, input }) as z.ZodObject;

const env = inferredSchema((kit) =>
  kit.exactObject({ name: kit.string() }, { rest: kit.string(), hidden: ["token"] }),
);
const job = inferredSchema((kit) =>
  kit.exactObject(
    {
      at: kit.jsonDate(),
      ids: kit.jsonSet(kit.array(kit.jsonBigint())).optional(),
      byDay: kit.jsonMap(kit.array(kit.tuple([kit.number(), kit.string()]))).optional(),
      dryRun: kit.boolean().optional(),
    },
    { hidden: ["token"] },
  ),
);
const find = inferredSchema((kit) =>
  kit.union([
    kit.object({ by: kit.literal("id"), id: kit.number() }),
    kit.object({ by: kit.literal("name"), matchCase: kit.boolean().optional() }),
  ]),
);
const at = "2030-01-31T09:30:00.000Z";

/** A name, a schema around the leaf, and the value around the leaf's. */
const PLACES = [
  ["bare", (leaf) => leaf, (value) => value],
  ["described", (leaf) => leaf.describe("Text.").meta({ title: "T" }), (value) => value],
  ["refined", (leaf) => leaf.refine(async () => true), (value) => value],
  ["in a record of schemas", (leaf) => z.object({ a: leaf.optional() }), (a) => ({ a })],
  ["in Mini", (leaf) => mini.object({ a: mini.array(leaf) }), (value) => ({ a: [value] })],
  ["in a union", (leaf) => z.object({ a: z.union([z.string(), leaf]) }), (a) => ({ a })],
  ["in a record", (leaf) => z.record(z.string(), leaf.refine(Boolean)), (a) => ({ a })],
  ["behind z.lazy", (leaf) => z.object({ a: z.lazy(() => leaf) }), (a) => ({ a })],
  ["in an intersection", (leaf) => z.object({ a: leaf.and(z.object({})) }), (a) => ({ a })],
] as const;

function receiving(input, registryOptions?, toolOptions?) {
  const execute = jest.fn(() => "ok");
  const subject = single({ input, execute, ...toolOptions }, registryOptions);
  async function send(args) {
    const result = await subject.call(args);
    return result.isError ? said(result) : execute.mock.lastCall[0];
  }
  return { ...subject, send };
}

describe.each(PLACES)("%s", (_name, around, wrap) => {
  const sent = { at, ids: ["1"], byDay: [] };
  const parsed = { at: new Date(at), ids: new Set([1n]), byDay: new Map() };

  test("hides its keys, coming in and going out", async () => {
    const whole = wrap({ name: "a", more: "b", token: "t" });
    const shown = wrap({ name: "a", more: "b" });
    expect(await receiving(around(env)).send(whole)).toEqual(shown);
    const { call, registry } = single({ output: around(env), execute: () => whole });
    expect((await call()).structuredContent).toEqual(shown);
    expect(JSON.stringify(registry.list())).not.toContain("token");
  });

  test("converts, coming in and going out", async () => {
    expect(await receiving(around(job)).send(wrap(sent))).toEqual(wrap(parsed));
    const { call, registry } = single({ output: around(job), execute: () => wrap(parsed) });
    expect((await call()).structuredContent).toEqual(wrap(sent));
    expect(validatorFor(registry.list()[0].outputSchema)(wrap(sent))).toBe(true);
    const wrong = single({ output: around(job), execute: () => wrap({ at: 1 }) });
    expect(await wrong.call()).toEqual(PRIVATE_FAILURE);
  });

  test("refuses slips, unless told not to", async () => {
    const slip = wrap({ at, dry_run: true });
    expect(await receiving(around(job)).send(slip)).toContain('did you mean "dryRun"?');
    const stripping = receiving(around(job), { unknownKeys: "strip" });
    expect(await stripping.send(slip)).toEqual(wrap({ at: new Date(at) }));
  });

  test("refuses a hidden key as any unknown one", async () => {
    const { send } = receiving(around(job), { unknownKeys: "refuse" });
    const unknown = await send(wrap({ at, other: "t" }));
    expect(unknown).toContain("other: Unknown key");
    expect(await send(wrap({ at, token: "t" }))).toBe(unknown.replace("other", "token"));
  });

  test("has the limit on depth", async () => {
    const args = wrap({ at, other: nested(300) });
    expect(await receiving(around(job)).send(args)).toContain("more than 256 levels");
  });
});

test("a refinement of a result sees what the handler returned, less what is not declared", async () => {
  const seen = [];
  const see = (value) => seen.push(structuredClone(value)) > 0;
  const output = z.object({ job: job.refine(see) }).refine(see);
  const { call } = single({ output, execute: () => ({ job: { at: new Date(at), token: "t" } }) });
  expect((await call()).structuredContent).toEqual({ job: { at } });
  expect(seen).toEqual([{ at: new Date(at) }, { job: { at: new Date(at) } }]);
});

test("a refined union at the root is published as a bare one, and refined", async () => {
  const bare = receiving(find);
  const refined = receiving(find.refine((input) => input.id !== 0, "Too low"));
  expect(refined.registry.list()).toEqual(bare.registry.list());
  expect(await refined.send({ by: "id", id: 0 })).toContain("Too low");
});

test("omit hides a key of a refined root, and no refusal gives it away", async () => {
  const { send } = receiving(job.refine(Boolean), { unknownKeys: "refuse" }, { omit: ["dryRun"] });
  const unknown = await send({ at, other: true });
  expect(await send({ at, dryRun: true })).toBe(unknown.replace("other", "dryRun"));
});

test("a nested one is published as a bare one, with the user's prose and each definition", () => {
  const chainOf = (kind) =>
    inferredSchema((kit) => {
      const self = kit.named("Link", () => kit.object({ n: kit[kind](), next: self.optional() }));
      return self;
    });
  const input = { job: job.describe("Text."), a: chainOf("number"), b: chainOf("string") };
  const { inputSchema } = single({ input }).registry.list()[0];
  const { $schema: _, ...bare } = single({ input: job }).registry.list()[0].inputSchema;
  expect(inputSchema.properties.job).toEqual({ ...bare, description: "Text." });
  const isValid = validatorFor(inputSchema);
  const withLast = (n) => ({ job: { at }, a: { n: 1 }, b: { n: "", next: { n } } });
  expect([isValid(withLast("")), isValid(withLast(1))]).toEqual([true, false]);
});

test("a check with a keyword of its own is enforced and published", async () => {
  const names = inferredSchema((kit) => kit.array(kit.string())).check(z.maxLength(1));
  const { send, registry } = receiving({ names });
  expect(registry.list()[0].inputSchema.properties.names.maxItems).toBe(1);
  expect(await send({ names: ["a", "b"] })).toContain("Too big");
});

test("the other side of an intersection may take a key that this one does not know", async () => {
  const input = { a: job.and(z.object({ n: z.number() })).and(z.object({ m: z.number() })) };
  const { send } = receiving(input, { unknownKeys: "refuse" });
  expect(await send({ a: { at, n: 1, m: 2 } })).toEqual({ a: { at: new Date(at), n: 1, m: 2 } });
  expect(await send({ a: { at, n: 1, m: 2, k: 3 } })).toContain("a.k: Unknown key");
});

test.each([
  ["extend", env.extend({ n: z.number().optional() })],
  ["pick", env.pick({ name: true })],
  ["omit", env.omit({ name: true })],
  ["partial", env.partial()],
  ["required", env.required()],
  ["catchall", env.catchall(z.unknown())],
  ["loose", job.partial().loose()],
])("what %s makes of one lets no hidden key through", async (_name, schema) => {
  const args = { name: "a", token: "t" };
  expect(schema.parse(args)).toEqual({ name: "a" });
  expect(await receiving(schema).send(args)).toEqual({ name: "a" });
  const { call } = single({ output: z.object({ a: schema }), execute: () => ({ a: args }) });
  expect((await call()).structuredContent).toEqual({ a: { name: "a" } });
});

test("an extended one keeps its fields' trees, and may name a hidden key anew", async () => {
  const { send } = receiving(job.extend({ token: z.string() }));
  expect(await send({ at, token: "t" })).toEqual({ at: new Date(at), token: "t" });
  expect(await send({ at, token: "t", ids: ["1", "01"] })).toContain("ids: Items must be unique");
});

test("Zod's own encode and compile agree with the tree", () => {
  const sent = { at, ids: ["1"], byDay: [[1, "a"]] };
  expect(z.encode(job, job.parse(sent))).toEqual(sent);
  const either = inferredSchema((kit) => kit.union([kit.object({}), kit.jsonDate()]));
  expect(z.encode(either, new Date(at))).toBe(at);
  const compiled = z.compile(z.object({ env }));
  expect(compiled.parse({ env: { name: "a", token: "t" } })).toEqual({ env: { name: "a" } });
});

test("a list that the tree parses keeps its rules for Zod, which reports each once", () => {
  const row = inferredSchema((kit) =>
    kit.items(kit.tuple([kit.unknown()], kit.number()), { maxItems: 2, uniqueItems: true }),
  );
  const verdicts = [[1, 2], [], [1, 1], [1, 2, 3]].map((list) => [
    row.safeParse(list).error?.issues.length,
    list.length > 0 && z.safeEncode(row, list).success,
  ]);
  expect(verdicts).toEqual([
    [undefined, true],
    [1, false],
    [1, false],
    [1, false],
  ]);
  expect(z.toJSONSchema(row)).toMatchObject({ minItems: 1, maxItems: 2, uniqueItems: true });
});

test("only an inferred schema has a tree", () => {
  const kinds = [job.refine(Boolean), job.shape.dryRun, job.partial(), z.object({})].map(
    (schema) => treeOf(schema)?.kind,
  );
  expect(kinds).toEqual(["object", "optional", undefined, undefined]);
});

test('import "zod/compile" changes no verdict', async () => {
  const { postProcessor } = z.config();
  await import("zod/compile");
  try {
    const tree = z.object({
      n: z.union([z.number(), z.array(z.string())]),
      get kids() {
        return z.array(tree).optional();
      },
    });
    tree.parse({ n: 1 });
    const { send } = receiving({ tree });
    for (let round = 0; round < 3; round++) {
      const args = { tree: { n: 1, kids: [{ n: ["a"] }] } };
      expect(await send(args)).toEqual(args);
      expect(await send({ tree: { n: [1] } })).toContain("tree.n[0]");
    }
  } finally {
    z.config({ postProcessor });
  }
});

test("feedback keeps an author's message, whatever its words", async () => {
  const input = {
    a: z.union([z.string(), z.number()], "Invalid input"),
    b: z.string("Invalid input: expected never, ever"),
  };
  expect((await receiving(input).send({})).split("\n").slice(1)).toEqual([
    "- a: Invalid input",
    "- b: Invalid input: expected never, ever",
  ]);
});

test.each([
  ["an inferred one", job],
  ["a refined one", job.refine(({ dryRun }) => !dryRun, "No")],
  [
    "an explicit one",
    z.object({ at: z.string(), dryRun: z.literal(false).optional() }).refine(Boolean),
  ],
])("a required key of %s can be made optional, and then hidden", (_name, schema) => {
  const source = withOptionalKeys(givenSource(schema, "input"), ["at"]);
  const parse = createInputParser(source, ["at"]);
  expect(parse({ at, dryRun: false })).toEqual({ dryRun: false });
  expect(parse({ dryRun: true }) instanceof Refusal).toBe(schema !== job);
});

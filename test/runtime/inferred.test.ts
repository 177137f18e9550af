import { z } from "zod";
import { HOT_AFTER } from "../../runtime/source/parsers.js";
import { createRegistry, tool } from "../../runtime/index.js";
import { Parse } from "../../runtime/schema/parse.js";
import { validatorFor } from "../support/ajv.js";
import { inferred, nested, PRIVATE_FAILURE, said, single } from "../support/calls.js";

const mixed = (kit) =>
  kit.object({
    n: kit.number(),
    note: kit.string().nullable().optional(),
    all: kit.array(kit.unknown()).optional(),
    by: kit.object({}).catchall(kit.number()).optional(),
  });

async function heat({ call }, args) {
  for (let count = 0; count < HOT_AFTER; count++) await call(args);
}

afterEach(() => jest.restoreAllMocks());

describe("a hot tool", () => {
  test("runs generated code", async () => {
    const subject = inferred(mixed);
    await heat(subject, { n: 1 });
    const interpreted = jest.spyOn(Parse.prototype, "value");
    const args = { n: 1, note: null, all: [{}], by: { a: 1 } };
    expect((await subject.call({ ...args, other: [1] })).structuredContent).toEqual(args);
    expect(interpreted).not.toHaveBeenCalled();
  });

  test("generates none when Zod is told not to", async () => {
    const subject = inferred(mixed);
    z.config({ jitless: true });
    await heat(subject, { n: 1 }).finally(() => z.config({ jitless: false }));
    const interpreted = jest.spyOn(Parse.prototype, "value");
    await subject.call({ n: 1 });
    expect(interpreted).toHaveBeenCalled();
  });

  test("gives what a cold one gives, for values that JSON cannot hold too", async () => {
    const cases = [
      { n: -0 },
      { n: 1, all: Object.assign([1], { 2: 2 }) },
      { n: 1, note: undefined },
      { n: 1, by: { a: undefined } },
      { n: 1, by: Object.create({ a: 1 }) },
      { n: 1, other: Infinity },
      Object.create({ n: 1 }),
      Object.defineProperty({ other: nested(300) }, "n", { value: 1 }),
      ...[255, 256].flatMap((depth) => [
        { n: 1, other: nested(depth) },
        { n: 1, all: [nested(depth - 1)] },
      ]),
    ];
    let received;
    const subject = inferred(mixed, {}, { execute: (input) => void (received = input) });
    async function outcomes() {
      const all = [];
      for (const args of cases) all.push([await subject.call(args), received]);
      return all;
    }
    const cold = await outcomes();
    await heat(subject, { n: 1 });
    expect(await outcomes()).toStrictEqual(cold);
  });
});

test("a number that JSON.parse made infinite is refused, wherever it stands", async () => {
  const args = JSON.parse('{ "n": 1, "all": [{ "size": 1e999 }] }');
  for (const { call } of [inferred(mixed), single({ input: mixed(z) })])
    expect(said(await call(args))).toContain(
      "all[0].size: Invalid input: expected a finite number",
    );
});

describe("feedback", () => {
  const build = (kit) =>
    kit.object({
      size: kit.union([kit.literal("auto"), kit.object({ width: kit.number() })]),
      note: kit.string().nullable(),
      count: kit
        .union([kit.number().min(1), kit.literal("all")])
        .nullable()
        .optional(),
      mode: kit.enum(["a", "b"]).optional(),
    });
  afterEach(() => z.config(z.locales.en()));

  test.each(["en", "ja"])(
    "names all that a path allows, in English under the locale %s",
    async (locale) => {
      z.config(z.locales[locale]());
      const args = { size: true, note: 5, count: 0, mode: null };
      const [ours, zods] = [inferred(build), single({ input: build(z) })];
      const lines = [
        '- size: Invalid input: expected "auto" or object',
        "- note: Invalid input: expected string, received number (or send null)",
        '- count: Too small: expected number to be >=1 (or send "all" or null, or leave this key out)',
        '- mode: Invalid option: expected one of "a"|"b" (or leave this key out)',
      ];
      for (const { call } of [ours, zods])
        expect(
          said(await call(args))
            .split("\n")
            .slice(1),
        ).toEqual(lines);
    },
  );
});

test("each index signature that matches a key keeps what it declares", async () => {
  const { call } = inferred((kit) =>
    kit.exactObject(
      {},
      {
        patterns: [
          [/^x-/u, kit.object({ a: kit.number() })],
          [/-y$/u, kit.object({ b: kit.number() })],
        ],
      },
    ),
  );
  expect((await call({ "x-y": { a: 1, b: 2, c: 3 } })).structuredContent).toEqual({
    "x-y": { a: 1, b: 2 },
  });
  expect(said(await call({ "x-y": { a: 1 } }))).toContain('["x-y"].b');
});

test("a record's keys may have rules of their own", async () => {
  const { call, registry, definition } = inferred((kit) =>
    kit.exactObject(
      { id: kit.number() },
      { rest: kit.number(), keys: kit.format("email"), hidden: ["root@example.com"] },
    ),
  );
  const isPublished = validatorFor(registry.list()[0].inputSchema);
  const [good, bad] = [
    { id: 1, "a@example.com": 2 },
    { id: 1, a: 2 },
  ];
  expect((await call({ ...good, "root@example.com": 1 })).structuredContent).toEqual(good);
  expect(said(await call(bad))).toContain("- a: Invalid key: Invalid email");
  for (const accepts of [isPublished, (args) => definition.input.safeParse(args).success])
    expect([accepts(good), accepts(bad)]).toEqual([true, false]);
});

test("items that differ only in keys of different members are unique", async () => {
  const member = (kit, key) => kit.object({ [key]: kit.number().optional() });
  const items = (kit) =>
    kit.items(kit.array(kit.union([member(kit, "a"), member(kit, "b")])), { uniqueItems: true });
  const { call } = inferred((kit) =>
    kit.union([kit.object({ items: items(kit) }), kit.object({ items: kit.null() })]),
  );
  const args = {
    items: [
      { a: 1, b: 1 },
      { a: 1, b: 2 },
    ],
  };
  expect((await call(args)).structuredContent).toEqual(args);
  expect(
    said(
      await call({
        items: [
          { a: 1, c: 1 },
          { a: 1, c: 2 },
        ],
      }),
    ),
  ).toContain("unique");
});

test("an omitted key is named nowhere, and a member that requires it is out", async () => {
  const member = (kit, by, token) => kit.object({ by: kit.literal(by), [by]: kit.number(), token });
  const { call, registry } = inferred(
    (kit) =>
      kit.union([
        ...["a", "b"].map((by) => member(kit, by, kit.string().optional())),
        member(kit, "c", kit.string()),
      ]),
    {},
    { omit: ["token"] },
  );
  expect(JSON.stringify(registry.list())).not.toContain("token");
  expect((await call({ by: "a", a: 1, token: "t" })).structuredContent).toEqual({ by: "a", a: 1 });
  expect(said(await call({ by: "c", c: 1, token: "t" }))).toContain('one of "a"|"b"');
});

test("an inferred schema that Zod cannot express can be described and extended", () => {
  const { input } = inferred((kit) =>
    kit.exactObject({ toString: kit.number().optional() }),
  ).definition;
  expect(input.describe("Text.").safeParse({}).success).toBe(true);
  expect(input.extend({ n: z.number() }).safeParse({ toString: 1 }).success).toBe(false);
});

test("a result that is a cycle is a private failure, however hot the tool", async () => {
  const cycle = { next: {} };
  cycle.next = cycle;
  function output(kit) {
    const self = kit.named("Self", () => kit.object({ next: self.optional() }));
    return self;
  }
  const onError = jest.fn();
  const registry = createRegistry({
    tools: { t: tool(() => cycle, { format: 1, output }) },
    onError,
  });
  for (let count = 0; count <= HOT_AFTER; count++)
    expect(await registry.call("t")).toEqual(PRIVATE_FAILURE);
  expect(onError.mock.lastCall[0].message).toContain("a cycle");
});

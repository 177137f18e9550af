// What a call costs, counted as reads of its arguments, so that no test depends on a clock.
import { z } from "zod";
import { HOT_AFTER } from "../../runtime/source/parsers.js";
import { inferred, nested, said, single } from "../support/calls.js";

const list = (length, item) => Array.from({ length }, (_, index) => item(index));
const keyed = (length, value) => Object.fromEntries(list(length, (n) => [`k${n}`, value(n)]));

async function cost({ call }, args) {
  const keys = [];
  const count =
    (trap) =>
    (...args) => (keys.push(args[1]), Reflect[trap](...args));
  function watched(value) {
    if (typeof value !== "object" || value === null) return value;
    const entries = Object.entries(value).map(([key, child]) => [key, watched(child)]);
    const copy = Object.assign(Array.isArray(value) ? [] : {}, Object.fromEntries(entries));
    return new Proxy(copy, { get: count("get"), has: count("has"), ownKeys: count("ownKeys") });
  }
  const result = await call(watched(args));
  return {
    reads: keys.length,
    rowsParsed: keys.filter((key) => key === "k1").length,
    text: said(result),
  };
}

const recursive = (define, options?) =>
  inferred(
    (kit) => {
      const [a, b] = [0, 1].map((n) => kit.named(`T${n}`, () => define(kit, a, b)[n]));
      return kit.object({ next: a.optional() });
    },
    options,
    { execute: () => "ok" },
  );

function explicit(define) {
  const self = z.lazy(() => schema);
  const schema = define(self.optional());
  return single({ input: { next: self.optional() } });
}

const chain =
  (wrap, leaf = {}) =>
  (depth) => ({ next: nested(depth, wrap, leaf) });
const link = (next) => ({ next });

describe.each([
  [
    "overlapping index signatures",
    () =>
      recursive((kit, a) => [
        kit.exactObject(
          {},
          {
            patterns: [
              [/^x-/u, a],
              [/-y$/u, a],
            ],
          },
        ),
      ]),
    chain((inner) => ({ "x-y": inner })),
  ],
  [
    "overlapping recursive unions",
    () =>
      recursive((kit, a, b) => [
        kit.union([kit.object({ next: a.optional(), x: kit.number().optional() }), b]),
        kit.object({ next: b.optional(), y: kit.number().optional() }),
      ]),
    chain((next) => ({ next, x: 1, y: 1 })),
  ],
  [
    "a union whose first member fails only at the bottom",
    () =>
      recursive((kit, a, b) => [
        kit.union([b, kit.object({ next: a.optional(), end: kit.string().optional() })]),
        kit.object({ next: b.optional(), end: kit.number().optional() }),
      ]),
    chain(link, { end: "s" }),
  ],
  [
    "a union of tuples",
    () =>
      recursive((kit, a) => [
        kit.union([kit.tuple([a, kit.number()]), kit.tuple([a, kit.string()]), kit.null()]),
      ]),
    chain((inner) => [inner, "s"], null),
  ],
  [
    "a tuple beside a recursive object",
    () =>
      recursive((kit, a) => [
        kit.union([kit.tuple([kit.null()]), kit.object({ next: a.optional() })]),
      ]),
    chain(link),
  ],
  [
    "nested unique lists",
    () =>
      recursive((kit, a) => [
        kit.items(kit.array(kit.union([a, kit.number()])), { uniqueItems: true }),
      ]),
    chain((inner) => [inner, 1, 2], []),
  ],
  [
    "an explicit union",
    () => explicit((next) => z.union([z.object({ next, a: z.number() }), z.object({ next })])),
    chain(link),
  ],
  [
    "an explicit intersection",
    () => explicit((next) => z.object({ next }).and(z.object({ next, a: z.number().optional() }))),
    chain(link),
  ],
])("%s", (_name, create, make) => {
  test.each([0, HOT_AFTER])("cost in step with depth, after %i calls", async (calls) => {
    const subject = create();
    for (let count = 0; count < calls; count++) await subject.call({});
    const [small, large] = [await cost(subject, make(20)), await cost(subject, make(200))];
    expect([small.text, large.text]).toEqual(["ok", "ok"]);
    expect(large.reads).toBeLessThan(12 * small.reads);
  });
});

describe("a refusal stops at the faults that it can show", () => {
  const shapeOf = (kit) => keyed(10, () => kit.number());
  const rows = list(3000, () => ({}));
  const byKey = keyed(3000, () => ({}));
  const waiting = z.object({
    ...shapeOf(z),
    k0: z
      .any()
      .optional()
      .refine(async () => true),
  });

  test.each([
    ["an array", (kit) => kit.array(kit.object(shapeOf(kit))), rows],
    ["a tuple's rest", (kit) => kit.tuple([kit.unknown()], kit.object(shapeOf(kit))), rows],
    ["extra keys", (kit) => kit.object({}).catchall(kit.object(shapeOf(kit))), byKey],
    ["a union", (kit) => kit.union([1, 2].map(() => kit.array(kit.object(shapeOf(kit))))), rows],
  ])("in %s", async (_name, build, value) => {
    const subjects = [
      inferred((kit) => kit.object({ value: build(kit) })),
      single({ input: { value: build(z) } }),
    ];
    for (const subject of subjects) {
      const { rowsParsed, text } = await cost(subject, { value });
      expect(text).toMatch(/^Invalid arguments/);
      expect(rowsParsed).toBeLessThan(50);
    }
  });

  test.each([
    ["a record", z.record(z.string(), z.object(shapeOf(z))), byKey],
    ["rows that wait on a refinement", z.array(waiting), list(3000, () => ({ k0: 1 }))],
  ])("in %s", async (_name, schema, value) => {
    const { rowsParsed, text } = await cost(single({ input: { value: schema } }), { value });
    expect(text).toContain("first 20");
    expect(rowsParsed).toBeLessThan(600);
  });

  const tree = (depth) => (depth > 0 ? { left: tree(depth - 1), right: tree(depth - 1) } : {});
  const fork = (kit, self, shape) =>
    kit.object({ left: self.optional(), right: self.optional(), ...shape });

  test.each([
    ["objects", (kit, self) => fork(kit, self, shapeOf(kit))],
    [
      "unions",
      (kit, self) =>
        kit.union([shapeOf(kit), { x: kit.null() }].map((shape) => fork(kit, self, shape))),
    ],
  ])("in a tree of %s", async (_name, build) => {
    const subjects = [recursive((kit, a) => [build(kit, a)]), explicit((self) => build(z, self))];
    for (const subject of subjects) {
      const { rowsParsed, text } = await cost(subject, { next: tree(11) });
      expect(text).toMatch(/^Invalid arguments/);
      expect(rowsParsed).toBeLessThan(500);
    }
  });

  test.each([{ k0: 1, k1: 1, k2: 1 }, keyed(10, () => "x")])(
    "and so does repair: %j",
    async (row) => {
      const build = (kit) => kit.object({ value: kit.array(kit.object(shapeOf(kit))) });
      const value = list(3000, () => row);
      const [plain, repairing] = [{}, { repair: true }].map((options) => inferred(build, options));
      const extra = (await cost(repairing, { value })).reads - (await cost(plain, { value })).reads;
      // The list is copied, and its depth measured again, but its rows are not searched.
      expect(extra).toBeLessThan(8 * value.length);
    },
  );

  test("and no refinement sees the elements that were skipped", async () => {
    const refine = jest.fn(() => true);
    const { call } = single({ input: { value: z.array(z.string().min(2)).refine(refine) } });
    expect(said(await call({ value: [...list(30, () => ""), 5] }))).toContain("first 20");
    expect(refine).not.toHaveBeenCalled();
  });

  test("but not where an intersection's other side takes the keys", async () => {
    const value = z
      .record(z.string().regex(/^k/), z.number())
      .and(z.record(z.string().regex(/^x/), z.number()));
    const { call } = single({ input: { value } });
    const many = keyed(50, () => 1);
    expect(said(await call({ value: { ...many, x: 1 } }))).toBe("ok");
    expect(said(await call({ value: { ...many, x: "1" } }))).toContain("value.x");
    expect(said(await call({ value: { ...many, y: 1 } }))).toContain("value.y");
  });
});

test("many elements that wait are all refined, once each", async () => {
  const refine = jest.fn(async (n) => n !== 2999);
  const { call } = single({ input: { value: z.array(z.number().refine(refine)) } });
  expect(said(await call({ value: list(3000, (n) => n) }))).toContain("value[2999]");
  expect(refine).toHaveBeenCalledTimes(3000);
});

test("an intersection's sides are merged as Zod merges them", async () => {
  const side = (key) => z.object({ rows: z.array(z.object({ [key]: z.number().default(1) })) });
  const input = z.object({ value: side("a").and(side("b").refine(async () => true)) });
  const args = { value: { rows: [{ a: 2, c: 3 }] } };
  const { structuredContent } = await single({ input, execute: (parsed) => parsed }).call(args);
  expect(structuredContent).toEqual(await input.parseAsync(args));
});

describe("a very long string", () => {
  const text = `${"a".repeat(9e6)}€::b`;

  test("fits a template", async () => {
    const form = (kit) => kit.template("::", ["", "::", ""], ["string", "string"]);
    const build = (kit) => kit.object({ text: kit.string().regex(form(kit)) });
    const { call } = inferred(build, {}, { execute: () => "ok" });
    expect((await call({ text })).isError).toBeUndefined();
    expect(said(await call({ text: "a:b" }))).toContain("the form `${string}::${string}`");
  });

  test("that overflows a pattern is refused, and is no failure", async () => {
    const build = (kit) => kit.object({ text: kit.string().regex(/^(?:.|\n)*$/u) });
    for (const { call, failures } of [inferred(build), single({ input: build(z) })]) {
      expect(said(await call({ text }))).toContain("too long");
      expect(failures).toEqual([]);
    }
  });
});

test.each([0, HOT_AFTER])("a tag picks its member in one step, after %i calls", async (calls) => {
  async function readsWith(members) {
    const member = (kit, n) => kit.object({ kind: kit.literal(-n), n: kit.number().optional() });
    const build = (kit) =>
      kit.object({ ops: kit.array(kit.union(list(members, (n) => member(kit, n + 1)))) });
    const subject = inferred(build, {}, { execute: () => "ok" });
    for (let count = 0; count < calls; count++) await subject.call({ ops: [] });
    const { reads, text } = await cost(subject, { ops: list(50, () => ({ kind: -members })) });
    expect(text).toBe("ok");
    return reads;
  }
  expect(await readsWith(100)).toBe(await readsWith(2));
});

test("few verdicts are kept for a wide value whose unions overlap", async () => {
  const build = (kit) => {
    const [texts, numbers] = [kit.array(kit.string()), kit.array(kit.number())];
    return kit.object({ rows: kit.array(kit.union([texts, numbers])), more: texts.optional() });
  };
  const rows = list(20_000, () => [1, 2]);
  for (const { call } of [
    inferred(build, {}, { execute: () => "ok" }),
    single({ input: build(z) }),
  ]) {
    const kept = jest.spyOn(Map.prototype, "set");
    const result = await call({ rows });
    const { length } = kept.mock.calls;
    kept.mockRestore();
    expect([said(result), length < 3000]).toEqual(["ok", true]);
  }
});

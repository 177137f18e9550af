// An explicit schema gives Zod's own answers, and holds up where Zod would not.
import fc from "fast-check";
import { z } from "zod";
import { SCALE, SEED } from "../support/arbitraries.js";
import { PRIVATE_FAILURE, said, settle, single } from "../support/calls.js";

const fail = () => {
  throw new Error("Broken");
};

describe.each([
  ["a refinement", z.string().refine(fail)],
  ["a transform", z.string().transform(fail)],
  ["an asynchronous refinement", z.string().refine(async () => fail())],
])("%s that throws is a private failure", (name, broken) => {
  async function expectFailure(value, args) {
    const { call, failures } = single({ input: { value } });
    expect(await call({ value: args })).toEqual(PRIVATE_FAILURE);
    await settle();
    expect(failures.map(({ message }) => message)).toEqual(["Broken"]);
  }

  test("in a list of any length", async () => {
    for (const length of [1, 256, 2000])
      await expectFailure(z.array(broken), Array(length).fill(""));
  });

  test("though the schema catches its issues", () => expectFailure(broken.catch(""), ""));

  test("though another member of a union would take the value", () => {
    const other = name.includes("asynchronous") ? z.string().refine(async () => true) : z.string();
    return expectFailure(z.union([broken, other]), "");
  });

  test("beside one that rejects later", () => {
    const late = z.string().refine(() => settle().then(fail));
    return expectFailure(z.tuple([late, broken]), ["", ""]);
  });
});

test("a cyclic result with two branches fails at once, also with callbacks", async () => {
  const output = z.object({
    n: z.number().default(1),
    get left() {
      return output;
    },
    get right() {
      return output;
    },
  });
  const cycle = {};
  Object.assign(cycle, { left: cycle, right: cycle });
  const { call, failures } = single({ output, execute: () => cycle });
  expect(await call()).toEqual(PRIVATE_FAILURE);
  expect(failures[0].message).toContain("more than 256 levels");
});

describe("an intersection", () => {
  test("takes what Zod takes, and gives what Zod gives", async () => {
    const inner = z.object({ a: z.number().default(0) });
    const side = fc.constantFrom(
      z.object({ a: z.number().optional() }),
      z.strictObject({ a: z.unknown().optional() }),
      z.strictObject({ b: z.array(inner).optional() }),
      z.looseObject({ c: inner.optional() }).refine(async ({ a }) => a !== 2),
      z.record(z.string().regex(/[bc]/), z.unknown()),
      z.partialRecord(z.enum(["a", "c"]), z.number()),
    );
    const part = fc.constantFrom(1, 2, {}, [{ b: 1 }]);
    const value = fc.record({ a: part, b: part, c: part }, { requiredKeys: [] });
    async function agrees(sides, sent) {
      const input = z.object({ value: sides.reduce((all, next) => all.and(next)) });
      const args = { value: { ...sent } };
      const { structuredContent } = await single({ input, execute: (parsed) => parsed }).call(args);
      expect(structuredContent).toEqual((await input.safeParseAsync(args)).data);
    }
    const sides = fc.array(side, { minLength: 2, maxLength: 3 });
    await fc.assert(fc.asyncProperty(sides, value, agrees), { seed: SEED, numRuns: 200 * SCALE });
  });

  test("names the keys that both sides refuse", async () => {
    const value = z.strictObject({ a: z.number() }).and(z.strictObject({ b: z.number() }));
    const result = await single({ input: { value } }).call({ value: { a: 1, b: 1, c: 1 } });
    expect(said(result)).toBe('Invalid arguments:\n- value: Unrecognized key: "c"');
  });

  test("whose sides disagree is a private failure that names the key", async () => {
    const side = (n) => z.object({ size: z.number().default(n) });
    const { call, failures } = single({ input: { value: side(1).and(side(2)) } });
    expect(await call({ value: {} })).toEqual(PRIVATE_FAILURE);
    expect(failures[0].message).toContain('"size"');
  });
});

describe("elements that wait on a callback", () => {
  const numbers = (length) => Array.from({ length }, (_, at) => at);
  const keyed = (values) => Object.fromEntries(values.map((value, at) => [`k${at}`, value]));
  const shapes = [
    ["a list", (item) => z.array(item), (values) => values],
    ["a tuple's rest", (item) => z.tuple([item], item), (values) => values],
    ["a record", (item) => z.record(z.string(), item), keyed],
    ["a catchall", (item) => z.object({}).catchall(item), keyed],
    [
      "lists in a list",
      (item) => z.array(z.array(item)),
      (values) => numbers(240).map((at) => values.slice(at * 50, at * 50 + 50)),
    ],
  ];

  test.each(shapes)("in %s keep their places, and few wait at once", async (_, around, wrap) => {
    let [started, waiting, most] = [0, 0, 0];
    const negated = z.number().transform(async (value) => {
      started++;
      most = Math.max(most, ++waiting);
      await settle();
      waiting--;
      return -1 - value;
    });
    const { call } = single({ input: { value: around(negated) }, execute: (args) => args });
    const sent = numbers(12_000);
    const { structuredContent } = await call({ value: wrap(sent) });
    expect(structuredContent).toEqual({ value: wrap(sent.map((value) => -1 - value)) });
    expect(started).toBe(sent.length);
    expect(most).toBeLessThan(5000);
  });

  test("do not change which member a later union picks", async () => {
    const mode = z.string();
    const input = {
      ids: z.array(z.number().refine(async () => true)),
      how: z.union([z.object({ mode, except: z.array(z.string()) }), z.object({ mode })]),
    };
    const how = { mode: "delete", except: ["a"] };
    const { call } = single({ input, execute: (args) => args.how });
    expect((await call({ ids: numbers(300), how })).structuredContent).toEqual(how);
  });

  test("each get an answer of their own, also for null", async () => {
    let count = 0;
    const id = z
      .string()
      .nullable()
      .transform(async (sent) => sent ?? `new-${++count}`);
    const either = z.union([z.object({ a: z.string() }), z.object({ b: z.string() })]);
    const input = { first: id, others: z.array(id), either: either.optional() };
    const { call } = single({ input, execute: ({ first, others }) => [first, ...others] });
    const { structuredContent } = await call({ first: null, others: [null, null] });
    expect(structuredContent).toEqual(["new-1", "new-2", "new-3"]);
  });

  test("are all checked where a record's keys become one", async () => {
    const item = z.number().refine(async (value) => value > 0, "No");
    const { call } = single({ input: { value: z.record(z.string().toLowerCase(), item) } });
    expect(said(await call({ value: { A: 0, a: 1 } }))).toContain("- value.A: No");
  });

  test("are refused by their paths, however late they come", async () => {
    const item = z.number().refine(async (value) => value % 1500 !== 1, "No");
    const { call } = single({ input: { value: z.tuple([z.number()], item) } });
    expect(said(await call({ value: numbers(3000) }))).toBe(
      "Invalid arguments:\n- value[1]: No\n- value[1501]: No",
    );
  });
});

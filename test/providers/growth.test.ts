// What the way back costs, counted as reads of its arguments, so that no test depends on a clock.
import { z } from "zod";
import { wayBackFrom } from "../../runtime/providers/restore.js";
import { nested } from "../support/calls.js";
import { strictly } from "./strict-form.js";

const list = (length, item) => Array.from({ length }, (_, index) => item(index));

function recursive(define) {
  const self = z.lazy(() => schema);
  const schema = define(self);
  return { v: self };
}

function reads(input, v) {
  let count = 0;
  const counting =
    (trap) =>
    (...args) => (count++, Reflect[trap](...args));
  const traps = Object.fromEntries(
    ["get", "ownKeys", "getOwnPropertyDescriptor"].map((trap) => [trap, counting(trap)]),
  );
  const args = JSON.parse(JSON.stringify({ v }), (_, value) =>
    typeof value === "object" && value !== null ? new Proxy(value, traps) : value,
  );
  wayBackFrom(strictly("responses", input).tree).restore(args);
  return count;
}

/** Members that differ only after all that is below them has been read. */
const LATE = recursive((self) =>
  z.union([1, 2, 3].map((n) => z.object({ next: self.optional(), tag: z.literal(n) }))),
);
const RECORDS = recursive((self) => z.record(z.string(), self));
const LISTS = recursive((self) =>
  z.union([z.string(), z.number()].map((item) => z.array(z.union([self, item])))),
);
const entries = (...values) => ({ entries: values.map((value, at) => ({ key: `k${at}`, value })) });
const chain = (leaf) => (size) => nested(size, (next) => ({ next, tag: 3 }), leaf);

test.each([
  ["a chain of unions", LATE, chain({ next: null, tag: 3 })],
  ["a chain of unions that ends badly", LATE, chain({ next: 1, tag: 3 })],
  [
    "a chain of unions with stray keys",
    LATE,
    (size) => nested(size, (next) => ({ next, tag: 3, x: 1 })),
  ],
  ["a wide object at the end of a chain", LATE, (size) => chain({ ...list(size, () => 1) })(size)],
  ["deep records", RECORDS, (size) => nested(size, entries, entries())],
  ["a wide record", RECORDS, (size) => entries(...list(size, () => entries()))],
  ["deep lists in a union", LISTS, (size) => nested(size, (inner) => [inner, 1], [true])],
])("reads grow in step with size: %s", (_, input, make) => {
  expect(reads(input, make(200))).toBeLessThan(reads(input, make(100)) * 2.1);
});

test("records may be as deep in the strict form as in the published one", async () => {
  const { send } = strictly("responses", RECORDS);
  expect(await send({ v: nested(255, entries, entries()) })).toHaveProperty("received");
  expect((await send({ v: nested(256, entries, entries()) })).feedback).toMatch(/256 levels/);
});

const deep = (open, close, levels) => `${open.repeat(levels)}null${close.repeat(levels)}`;
test.each([
  ["a deep chain", LATE, deep('{"tag":3,"next":', "}", 760), /256 levels/],
  ["a very deep chain", LATE, deep('{"tag":3,"next":', "}", 100_000), /256 levels/],
  ["deep lists", LISTS, deep("[", "]", 760), /256 levels/],
  [
    "deep JSON text",
    { v: z.unknown() },
    JSON.stringify({ json: deep("[", "]", 100_000) }),
    /256 levels/,
  ],
  ["an infinite number", LATE, '{"tag":1e999}', /v\.tag: This number is too large/],
  ["a long bad list", LISTS, JSON.stringify(list(150_000, () => true)), /v: Fits no/],
  [
    "many bad entries",
    RECORDS,
    JSON.stringify({ entries: list(150_000, (at) => ({ key: `${at}`, value: 1 })) }),
    /first 20/,
  ],
  [
    "a long rest",
    { v: z.tuple([z.string()], z.number()) },
    JSON.stringify({ 0: 1, rest: list(150_000, Number) }),
    /v\[0\]/,
  ],
  [
    "a long key, twice",
    RECORDS,
    JSON.stringify({ entries: list(2, () => ({ key: "k".repeat(1e6), value: 1 })) }),
    /twice/,
  ],
])("gets short feedback: %s", async (_, input, json, said) => {
  const { feedback } = await strictly("responses", input).send(`{"v":${json}}`);
  expect(feedback).toMatch(said);
  expect(feedback.length).toBeLessThan(5000);
});

test("an entry named __proto__ sets no prototype", async () => {
  const { send } = strictly("responses", { v: z.record(z.string(), z.unknown()) });
  const { received = { v: {} } } = await send({
    v: { entries: [{ key: "__proto__", value: { json: '{"isAdmin":true}' } }] },
  });
  expect([received.v.isAdmin, {}.isAdmin]).toEqual([undefined, undefined]);
});

test("a schema that would explode when written out is described instead", () => {
  const anyOf = list(10, (n) => ({ minLength: n }));
  const v = z.string().meta({ allOf: list(10, () => ({ anyOf })) });
  expect(strictly("responses", { v }).notes).toMatchObject([
    { message: expect.stringContaining("It is described") },
  ]);
});

import fc from "fast-check";
import { z } from "zod";
import * as mini from "zod/mini";
import { FORMATS } from "../../runtime/schema/formats.js";
import { HOT_AFTER } from "../../runtime/source/parsers.js";
import { validatorFor } from "../support/ajv.js";
import { SCALE, SEED } from "../support/arbitraries.js";
import { nested, single } from "../support/calls.js";
import { probeOf } from "../support/in-memory.js";

const echo = (input) => single({ input, execute: (args) => args });
const feedbackFor = async (input, args) => (await single({ input }).call(args)).content[0].text;

test("the handler gets the parsed value, and missing arguments are {}", async () => {
  const { call } = echo({ who: z.string().trim().default("all") });
  expect((await call()).structuredContent).toEqual({ who: "all" });
  expect((await call({ who: " a ", other: 1 })).structuredContent).toEqual({ who: "a" });
});

test("no callback runs twice, however hot the tool", async () => {
  const [refine, transform, fallback] = [
    jest.fn(async (n) => n > 0),
    jest.fn((n) => n),
    jest.fn(() => 1),
  ];
  const calls = 2 * HOT_AFTER;
  for (const field of [
    z.number().refine(refine),
    z.number().transform(transform),
    z.number().default(fallback),
  ]) {
    const { call } = single({ input: { field, other: z.string() } });
    fallback.mockClear();
    for (let n = 0; n < calls; n++)
      await call({ field: field.type === "default" ? undefined : n, other: n % 2 ? "" : 0 });
  }
  expect([refine, transform, fallback].map((spy) => spy.mock.calls.length)).toEqual([
    calls,
    calls,
    calls,
  ]);
});

test("an explicit schema gives the same answers when it is hot", async () => {
  const input = z.object({
    a: z.union([z.object({ b: z.int().min(0) }), z.array(z.email())]).optional(),
    b: z
      .record(z.string(), z.tuple([z.boolean()], z.null()))
      .nullable()
      .optional(),
  });
  const hot = echo(input);
  for (let call = 0; call <= HOT_AFTER; call++) await hot.call({});
  const key = fc.constantFrom("a", "b", "__proto__");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, -1, "a@example.com"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value"), { maxKeys: 2 }),
    ),
  }));
  const agree = async (args) => expect(await hot.call(args)).toEqual(await echo(input).call(args));
  await fc.assert(
    fc.asyncProperty(
      fc.dictionary(key, value).map((args) => JSON.parse(JSON.stringify(args))),
      agree,
    ),
    { seed: SEED, numRuns: 200 * SCALE },
  );
});

describe("feedback", () => {
  test("names each path and what it allows, for Mini too", async () => {
    const input = mini.object({
      size: mini.enum(["s", "l"]),
      rows: mini.array(mini.union([mini.string(), mini.object({ n: mini.number() })])),
    });
    expect(await feedbackFor(input, { size: "m", rows: [true, { n: "1" }] })).toBe(
      [
        "Invalid arguments:",
        '- size: Invalid option: expected one of "s"|"l"',
        "- rows[0]: Invalid input: expected string or object",
        "- rows[1].n: Invalid input: expected number, received string",
      ].join("\n"),
    );
  });

  test("keeps the author's own message", async () => {
    expect(
      await feedbackFor({ id: z.union([z.string(), z.number()], "Give an id") }, {}),
    ).toContain("id: Give an id");
  });

  test.each([null, 5, "text", []])("says that %j is no object", async (args) => {
    expect(await feedbackFor({}, args)).toContain("expected object");
  });

  test.each([
    [z.array(z.number()), Array(300_000).fill("x")],
    [
      z.array(
        z
          .string()
          .min(2)
          .refine(async () => true),
      ),
      Array(150_000).fill("x"),
    ],
    [
      z.record(z.string(), z.number()),
      Object.fromEntries(Array.from({ length: 150_000 }, (_, n) => [`k${n}`, "x"])),
    ],
  ])("has 20 faults at most (%#)", async (rows, value) => {
    const lines = (
      await feedbackFor({ outer: z.object({ rows }) }, { outer: { rows: value } })
    ).split("\n");
    expect(lines).toHaveLength(21);
    expect(lines[0]).toContain("first 20");
  });

  test("stays short when the keys are not", async () => {
    expect((await feedbackFor(z.strictObject({}), { ["k".repeat(1e6)]: 1 })).length).toBeLessThan(
      2100,
    );
    expect(
      (await feedbackFor(z.record(z.string(), z.null()), { ["k".repeat(1e6)]: 1 })).length,
    ).toBeLessThan(200);
  });
});

describe("limits", () => {
  const chain = z.object({
    get next() {
      return chain.optional();
    },
  });

  test("256 levels are taken, and no more, even where they would be stripped", async () => {
    expect(await feedbackFor(chain, nested(256))).toBe("ok");
    for (const [input, depth] of [
      [chain, 257],
      [chain, 100_000],
      [{}, 257],
    ]) {
      expect(await feedbackFor(input, nested(depth))).toContain("more than 256 levels");
    }
  });

  test.each([
    ["a declared key", { next: chain.optional() }, (inner) => ({ next: inner })],
    [
      "an unknown key",
      { a: z.object({ b: z.null().optional() }).optional() },
      (inner) => ({ a: inner }),
    ],
    ["an unknown value", { a: z.unknown().optional() }, (inner) => ({ a: inner })],
    ["a record", z.record(z.string(), z.any()), (inner) => ({ a: inner })],
  ])("a hot tool has the same limit under %s", async (_name, input, wrap) => {
    const { call } = single({ input });
    for (let count = 0; count <= HOT_AFTER; count++) await call({});
    const results = await Promise.all(
      [256, 257, 100_000].map((depth) => call(nested(depth, wrap))),
    );
    expect(results.map(({ content }) => /^ok$|256 levels/.exec(content[0].text)?.[0])).toEqual([
      "ok",
      "256 levels",
      "256 levels",
    ]);
  });

  test("a __proto__ key is refused where extra keys are kept, and stripped elsewhere", async () => {
    const args = JSON.parse('{ "__proto__": { "admin": true } }');
    expect(await feedbackFor(z.looseObject({}), args)).toContain("__proto__");
    expect((await echo({}).call(args)).structuredContent.admin).toBeUndefined();
  });

  // Each member reads `next` before it can fail, so trying them afresh would take 2^200 steps.
  const deepUnion = (leaf) => ({ next: nested(200, (next) => ({ next, b: 1 }), leaf) });

  test.each([false, true])(
    "explicit nested unions take linear time (async: %p)",
    async (isAsync) => {
      const leaf = isAsync
        ? mini.number().check(mini.refine(async (n) => n > 0))
        : mini.number().check(mini.positive());
      const next = mini.lazy(() =>
        mini.union([
          leaf,
          mini.object({ next, a: mini.number() }),
          mini.object({ next, b: mini.number() }),
        ]),
      );
      expect(await feedbackFor({ next }, deepUnion(1))).toBe("ok");
      expect(await feedbackFor({ next }, deepUnion(0))).toMatch(/^Invalid arguments/);
    },
  );

  test("inferred nested unions take linear time", async () => {
    const { send, definition } = probeOf(`
      type One = number | { next: Two; b?: string } | { next: One; b: number };
      type Two = number | { next: One; b?: boolean } | { next: Two; b: number };
      interface Input { next: One }`);
    expect(await send(deepUnion(1))).toEqual({ received: deepUnion(1) });
    expect((await send(deepUnion("x"))).feedback).toMatch(/^Invalid arguments/);
    expect(definition.input.parse(deepUnion(1))).toEqual(deepUnion(1));
  });

  test("a wide, wrong value inside an inferred union gets feedback", async () => {
    const { send } = probeOf("interface Input { rows: { a: 1 }[] | { a: 1; b?: 1 }[] }");
    for (const row of [{ a: 2 }, { a: 1, b: 2 }])
      expect((await send({ rows: Array(150_000).fill(row) })).feedback).toContain("rows[0]");
  });
});

test("an absent key named like an inherited one reads as undefined", async () => {
  const { received } = await probeOf("interface Input { toString?: number }").send({});
  expect([received.toString, Object.keys(received)]).toEqual([undefined, []]);
});

test("an inferred schema converts with Zod's own tools too", () => {
  const { definition } = probeOf(
    "interface Input { at: Date; tags: { [key: `x-${string}`]: number }; path: [...string[], number]; next?: Input }",
  );
  const isValid = validatorFor(z.toJSONSchema(definition.input, { io: "input" }));
  const args = { at: "2030-01-31T09:30:00Z", tags: { "x-a": 1 }, path: ["a", 1] };
  expect(
    [args, { ...args, tags: { "x-a": "1" } }, { ...args, at: "soon" }].map((each) => isValid(each)),
  ).toEqual([true, false, false]);
  expect(definition.input["~standard"].validate(args).value.at).toEqual(new Date(args.at));
});

test.each([
  [
    "email",
    ["o'neil+a@mail.example.com", "a=b@x1.io"],
    [
      "a@b",
      ".a@example.com",
      "a.@example.com",
      "a@example.com.",
      "a..b@example.com",
      "a@-x.com",
      "a@b@example.com",
    ],
  ],
  [
    "uri",
    ["https://u:p@[::1]:80/a?b=c#d", "mailto:a@example.com", "file:///a%20b"],
    ["/a", "http://a b", "http://é.com", "a:%zz", "a:b#c#d", "https://example.com\n"],
  ],
  [
    "uri-reference",
    ["", "../a?b#c", "//host/a", "a:b", "a/b:c"],
    ["a b", "%zz", "a#b#c", "a/[b]", "//[1::2::3]"],
  ],
  ["byte", ["", "AA==", "a+/9"], ["AA", "A===", "AA==AA==", "a-_9"]],
  ["uuid", ["FFFFFFFF-0000-0000-0000-000000000001"], ["ffffffff000000000000000000000001"]],
  ["date", ["2000-02-29", "0001-01-01"], ["1900-02-29", "2030-13-01", "2030-1-1"]],
  [
    "time",
    ["09:30:00.5-08:00", "15:59:60-08:00"],
    ["09:30:00", "09:30Z", "24:00:00Z", "12:00:60Z"],
  ],
  [
    "date-time",
    ["2030-01-31t09:30:00z"],
    ["2030-01-31", "2030-01-31T09:30:00", "2030-01-31T09:30Z"],
  ],
  ["duration", ["P2W", "PT1S", "P1Y2M3DT4H"], ["P", "PT", "P1W1D", "1D"]],
  ["ipv4", ["0.0.0.0"], ["256.0.0.1", "01.2.3.4", "1.2.3"]],
  [
    "ipv6",
    ["::", "::ffff:192.0.2.1", "1:2:3:4:5:6:7:8"],
    [":", "1::2::3", "1:2:3:4:5:6:7", "1.2.3.4", "12345::", "::1]/[", "::\t1"],
  ],
  ["hostname", ["localhost", "a-b.example.com."], ["-a.com", "a..b", "a_b", "x".repeat(64)]],
])("the format %s is what Ajv takes it for", (format, good, bad) => {
  const isValid = validatorFor({ type: "string", format });
  for (const value of [FORMATS[format].example, ...good, ...bad]) {
    const expected = !bad.includes(value);
    expect([value, FORMATS[format].test(value), isValid(value)]).toEqual([
      value,
      expected,
      expected,
    ]);
  }
  for (const unit of ["a", "a.", "1", ":", "a:/", "@"])
    expect(FORMATS[format].test(`a://${unit.repeat(500_000)} #\n#`)).toBe(false);
});

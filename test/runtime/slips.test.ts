// What models get wrong: refused with the key that was meant, or with `repair` mended.
import fc from "fast-check";
import { z } from "zod";
import { HOT_AFTER } from "../../runtime/source/parsers.js";
import { createRegistry } from "../../runtime/index.js";
import { Parse } from "../../runtime/schema/parse.js";
import { isOneLetterApart } from "../../runtime/schema/slips.js";
import { SEED } from "../support/arbitraries.js";
import { inferred, nested, said, single } from "../support/calls.js";

const deploy = (kit) => {
  const step = kit.named("Step", () =>
    kit.object({ runAs: kit.string().optional(), next: step.optional() }),
  );
  return kit.object({
    service: kit.string().optional(),
    dryRun: kit.boolean().optional(),
    count: kit.number().int().max(9).optional(),
    ratio: kit.union([kit.literal("auto"), kit.number()]).optional(),
    id: kit.union([kit.string(), kit.number()]).optional(),
    note: kit.string().nullable().optional(),
    tags: kit.array(kit.string()).optional(),
    at: kit.tuple([kit.number(), kit.string()]).optional(),
    limits: kit.object({ maxAge: kit.number().optional() }).optional(),
    steps: kit.array(step).optional(),
    env: kit.object({ logLevel: kit.number().optional() }).catchall(kit.number()).optional(),
    raw: kit.unknown().optional(),
    oldName: kit.never().optional(),
    token: kit.string().optional(),
    pay: kit
      .union([
        kit.object({
          by: kit.literal("card"),
          ref: kit.number(),
          lastFour: kit.string().optional(),
        }),
        kit.object({
          by: kit.literal("bank"),
          ref: kit.string(),
          sortCode: kit.string().optional(),
        }),
      ])
      .optional(),
    to: kit
      .union([
        kit.object({ userId: kit.number() }),
        kit.object({ team: kit.string().optional(), teamLead: kit.string().optional() }),
      ])
      .optional(),
  });
};
const find = (kit) =>
  kit.union([
    kit.object({ by: kit.literal("id"), key: kit.number() }),
    kit.object({ by: kit.literal("name"), key: kit.string() }),
  ]);

/** A row is arguments, then what the handler gets or a part of the refusal. Cold and hot alike. */
function testRows(schema, options, rows) {
  const make = () => inferred(schema, options, schema === deploy ? { omit: ["token"] } : {});
  const hot = make();
  beforeAll(async () => {
    for (let count = 0; count < HOT_AFTER; count++) await hot.call({});
  });
  test.each(rows.map(([args, expected = args]) => [args, expected]))(
    "%j",
    async (args, expected) => {
      const sent = JSON.stringify(args);
      const result = await make().call(args);
      if (typeof expected === "string")
        expect([result.isError, said(result)]).toEqual([true, expect.stringContaining(expected)]);
      else expect(result.structuredContent ?? said(result)).toEqual(expected);
      expect(await hot.call(args)).toEqual(result);
      expect(JSON.stringify(args)).toBe(sent);
    },
  );
}

describe("by default", () => {
  testRows(deploy, {}, [
    [{ dry_run: true }, 'dry_run: Unknown key: did you mean "dryRun"?'],
    [{ service: "a", "DRY-RUN": null }, '"dryRun"'],
    [{ limits: { "max-age": 1 } }, 'limits["max-age"]: Unknown key: did you mean "maxAge"?'],
    [{ steps: [{}, { next: { run_as: "" } }] }, "steps[1].next.run_as"],
    [{ pay: { by: "card", ref: 1, last_four: "" } }, '"lastFour"'],
    [{ to: { team: "a", team_lead: "b" } }, '"teamLead"'],
    [{ to: { user_id: 1 } }, '"userId"'],
    [{ input: { dryRun: true } }, 'input: Unknown key: send "dryRun" one level up'],
    [{ args: { dry_run: true } }, '"dryRun"'],
    [{ input: '{"dryRun":true}' }, '"dryRun"'],
    [{ name: "t", arguments: { dryRun: true } }, 'arguments: Unknown key: send "dryRun"'],
    [{ Limits: { count: 1 } }, 'did you mean "limits"'],
    [{ dryRun: true, dry_run: false }, { dryRun: true }],
    [{ pay: { by: "card", ref: 1, sort_code: "" } }, { pay: { by: "card", ref: 1 } }],
    [{ env: { log_level: 1 } }],
    [{ raw: { dryRun: true } }],
    [{ service: "a", old_name: 1, Token: "t", token: "t", in: { token: "t" } }, { service: "a" }],
    [{ service: "a", toolCallId: "1", _meta: { trace: 1 } }, { service: "a" }],
    // One letter, where the published key has five or more.
    ...["dryRn", "dryRunn", "dryRan", "ryRun", "dry_rn", "dryRnu"].map((key) => [
      { service: "a", [key]: true },
      'did you mean "dryRun"?',
    ]),
    [{ steps: [{ next: {}, runAss: "" }] }, 'steps[0].runAss: Unknown key: did you mean "runAs"?'],
    [{ to: { team: "a", teamLeed: "b" } }, 'did you mean "teamLead"?'],
    [{ service: "a", dryR: 1, tag: 1, notes: 1, services: 1 }, { service: "a" }],
    // A wrapper.
    [{ service: "a", options: { dryRun: true } }, 'options: Unknown key: send "dryRun" one level'],
    [{ limits: { other: { maxAge: 1 } } }, 'limits.other: Unknown key: send "maxAge"'],
    [{ pay: { by: "card", ref: 1, card: { lastFour: "" } } }, 'send "lastFour"'],
    [{ service: "a", context: { service: "b" } }, { service: "a" }],
    // One level too high.
    [{ service: "a", maxAge: 1 }, 'maxAge: Unknown key: send it inside "limits"'],
    [{ service: "a", sort_code: "" }, 'send it inside "pay"'],
    [{ steps: [{ runAs: "a", run_as: "b" }] }, 'send it inside "next"'],
    [{ limits: {}, maxAge: 1 }, { limits: {} }],
    // Left empty.
    [
      { colour: 1 },
      'colour: Unknown key: leave this key out. The keys here are "service", "dryRun"',
    ],
    [
      { limits: { size: 1 } },
      'limits.size: Unknown key: leave this key out. The keys here are "maxAge"',
    ],
    [{ steps: [{}, { user: "a" }] }, "steps[1].user"],
    [{ to: { group: "a" } }, '"team"'],
    [{ limits: {}, steps: [{}] }],
  ]);
  testRows(find, {}, [[{ input: { by: "id", key: 1 } }, '"by", "key" one level up']]);

  test("an explicit input strips as Zod does", async () => {
    const { call } = single({ input: { dryRun: z.boolean().optional() }, execute: (args) => args });
    expect((await call({ dry_run: true })).structuredContent).toEqual({});
  });

  test("a harmless unknown key stays on the hot path", async () => {
    const { call } = inferred(deploy);
    for (let count = 0; count < HOT_AFTER; count++) await call({});
    const interpreted = jest.spyOn(Parse.prototype, "value");
    await call({ service: "a", colour: { red: 1 } });
    expect(interpreted).not.toHaveBeenCalled();
    interpreted.mockRestore();
  });
});

test("keys are one letter apart exactly where one edit makes one of the other", () => {
  function editsOf(word) {
    const edits = [...word, ""].flatMap((letter, at) => {
      const [before, after] = [word.slice(0, at), word.slice(at + 1)];
      const written = ["", "a", "b", "c"].flatMap((other) => [other, other + letter]);
      const swapped = before + after.slice(0, 1) + letter + after.slice(1);
      return [swapped, ...written.map((middle) => before + middle + after)];
    });
    return edits.filter((edit) => edit !== word);
  }
  const word = fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 4 });
  const agrees = (a, b) => isOneLetterApart(a, b) === editsOf(a).includes(b);
  fc.assert(fc.property(word, word, agrees), { seed: SEED, numRuns: 3000 });
});

test("a hot tool finds the slips that a cold one finds, and runs on no other values", async () => {
  const key = fc.constantFrom("limits", "maxAge", "max_age", "steps", "next", "runAs", "runA", "x");
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, "a"),
      tie("object"),
      fc.tuple(tie("object")),
    ),
    object: fc.dictionary(key, tie("value"), { maxKeys: 2 }),
  }));
  const [hot, stripping] = [inferred(deploy), inferred(deploy, { unknownKeys: "strip" })];
  for (let count = 0; count < HOT_AFTER; count++) await hot.call({});
  const property = fc.asyncProperty(object, async (args) => {
    const result = await hot.call(args);
    expect(result).toEqual(await inferred(deploy).call(args));
    if (!result.isError) expect(result).toEqual(await stripping.call(args));
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

describe('unknownKeys: "refuse"', () => {
  testRows(deploy, { unknownKeys: "refuse" }, [
    [{ colour: 1 }, "colour: Unknown key: leave this key out"],
    [{ token: "t" }, "token: Unknown key: leave this key out"],
    [{ dryRun: true, dry_run: true }, "dry_run: Unknown key: leave"],
    [{ dry_run: true }, '"dryRun"'],
    [{ steps: [{ next: { x: 1 } }] }, "steps[0].next.x"],
    [{ pay: { by: "card", ref: 1, sortCode: "" } }, "pay.sortCode"],
    [JSON.parse('{"__proto__":1}'), "__proto__"],
    [{ to: { userId: 1, team: "a" }, env: { any: 1 }, raw: { any: 1 } }],
  ]);
});

describe('unknownKeys: "strip"', () => {
  testRows(deploy, { unknownKeys: "strip" }, [
    [{ dry_run: true, dryRn: true, maxAge: 1, options: { count: 1 } }, {}],
    [{ limits: { size: 1 } }, { limits: {} }],
  ]);
});

describe("a destructive tool", () => {
  const make = (options?) => inferred(deploy, options, { annotations: { destructiveHint: true } });
  const args = { steps: [{ runAs: "a", force: false }] };

  test("refuses any unknown key, hot too", async () => {
    const { call } = make();
    for (let count = 0; count <= HOT_AFTER; count++)
      expect(said(await call(args))).toContain("steps[0].force: Unknown key");
  });

  test("unless every such key is to be stripped", async () => {
    const { structuredContent } = await make({ unknownKeys: "strip" }).call(args);
    expect(structuredContent).toEqual({ steps: [{ runAs: "a" }] });
  });
});

test("slips are found in the values of a record and of a map", async () => {
  const record = (kit) => kit.object({}).catchall(kit.object({ dryRun: kit.boolean().optional() }));
  const { call } = inferred((kit) => kit.object({ a: record(kit), b: kit.jsonMap(record(kit)) }));
  const text = said(await call({ a: { x: { dryRn: true } }, b: { y: { other: true } } }));
  expect(text).toMatch(/a\.x\.dryRn: .*\n- b\.y\.other: /);
});

describe.each([undefined, "refuse", "strip"])("with unknownKeys: %s", (unknownKeys) => {
  const hiding = (kit, extra?) =>
    kit.exactObject({ tokens: kit.number().optional() }, { hidden: ["token"], ...extra });

  test.each([
    ["an object", (kit) => hiding(kit)],
    ["a record", (kit) => hiding(kit, { rest: kit.string() })],
    [
      "a record with rules for keys",
      (kit) => hiding(kit, { rest: kit.string(), keys: kit.format("email") }),
    ],
    ["a union", (kit) => kit.union([hiding(kit), kit.object({}).catchall(kit.string())])],
  ])("no answer tells a hidden key of %s from another", async (_name, build) => {
    const received = [];
    const { call } = inferred(
      build,
      { unknownKeys },
      { execute: (args) => void received.push(args) },
    );
    for (const value of ["t", 1, { tokens: 1 }]) {
      for (const others of [{}, { tokens: 1 }]) {
        const hidden = JSON.stringify(await call({ ...others, token: value }));
        const unknown = JSON.stringify(await call({ ...others, okens: value }));
        expect(hidden.replace("token:", "okens:")).toBe(unknown);
      }
    }
    expect(received.filter((args) => "token" in args)).toEqual([]);
  });
});

describe("repair", () => {
  testRows(deploy, { repair: true }, [
    [
      { count: "3", dryRun: "false", service: null },
      { count: 3, dryRun: false },
    ],
    [
      { count: "3.0", ratio: "-1e-1", id: "7", note: null },
      { count: 3, ratio: -0.1, id: "7", note: null },
    ],
    [
      { tags: '["1"]', limits: '{"max_age":"2"}', raw: "[]" },
      { tags: ["1"], limits: { maxAge: 2 }, raw: "[]" },
    ],
    [
      { at: ["1", "2"], env: { a: "1" } },
      { at: [1, "2"], env: { a: 1 } },
    ],
    [{ pay: { BY: "card", ref: "1" } }, { pay: { by: "card", ref: 1 } }],
    [{ pay: { by: "bank", ref: "1", sortCode: null } }, { pay: { by: "bank", ref: "1" } }],
    [{ steps: [{ next: { run_as: "a", next: null } }] }, { steps: [{ next: { runAs: "a" } }] }],
    [{ input: { dry_run: "true", token: "t" } }, { dryRun: true }],
    [{ input: '{"dryRun":true}' }, { dryRun: true }],
    ['{"dryRun":true}', { dryRun: true }],
    ...["3.5", 3.5, "", " ", "03", "0x3", "3 or 4", "10", true, "[3]"].map((count) => [
      { count },
      "count",
    ]),
    ...["9007199254740993", "0.10000000000000000001", "1e999", "1e-999"].map((ratio) => [
      { ratio },
      "ratio",
    ]),
    [{ limits: '{"maxAge":9007199254740993}' }, "limits"],
    ...["yes", "True", "1", 1].map((dryRun) => [{ dryRun }, "dryRun"]),
    [{ service: 3 }, "service"],
    [{ tags: "a" }, "tags"],
    [{ tags: [null] }, "tags[0]"],
    [{ env: { a: null } }, "env.a"],
    [{ pay: { by: "card", ref: null } }, "received null"],
    [{ dry_run: true, "dry-run": false }, '"dryRun"'],
    [{ Limits: { count: 1 } }, "Limits"],
    [{ options: { count: 1 }, dry_run: true }, '"dryRun"'],
    [
      { Raw: { count: 1 }, Service: "a" },
      { raw: { count: 1 }, service: "a" },
    ],
  ]);
  testRows(find, { repair: true }, [
    [
      { by: "id", key: "1" },
      { by: "id", key: 1 },
    ],
    [{ input: { by: "name", key: "1" } }, { by: "name", key: "1" }],
  ]);

  test("mends any number of values, whatever an earlier call left unmended", async () => {
    const { call } = inferred((kit) => kit.object({ n: kit.array(kit.number()) }), {
      repair: true,
    });
    expect(said(await call({ n: ["1", ...Array(99).fill("x")] }))).not.toContain("n[0]");
    const { structuredContent } = await call({ n: Array(100).fill("1") });
    expect(structuredContent).toEqual({ n: Array(100).fill(1) });
  });

  test("mends an explicit input, and parses a valid call once", async () => {
    const refine = jest.fn(async () => true);
    const input = z.object({ pageSize: z.int(), q: z.string().default("") }).refine(refine);
    const { call } = single({ input, execute: (args) => args }, { repair: true });
    expect((await call({ pageSize: 1 })).structuredContent).toEqual({ pageSize: 1, q: "" });
    expect(refine).toHaveBeenCalledTimes(1);
    expect((await call({ page_size: "2", q: null })).structuredContent).toEqual({
      pageSize: 2,
      q: "",
    });
  });

  test("keeps to the limit on depth, inside text too", async () => {
    const { call, failures } = inferred(deploy, { repair: true });
    const text = `[${'{"next":'.repeat(50_000)}{}${"}".repeat(50_000)}]`;
    for (const steps of [text, [nested(50_000)]])
      expect(said(await call({ steps }))).toContain("more than 256 levels");
    expect(failures).toEqual([]);
  });

  test("leaves valid arguments alone, and gets them back from their text", async () => {
    const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0);
    const valid = fc.record(
      {
        ratio: number,
        dryRun: fc.boolean(),
        tags: fc.array(fc.json()),
        limits: fc.record({ maxAge: number }),
      },
      { requiredKeys: [] },
    );
    const { call } = inferred(deploy, { repair: true });
    const property = fc.asyncProperty(valid, fc.json(), async (args, service) => {
      const texts = Object.entries(args).map(([key, value]) => [
        key.toUpperCase(),
        JSON.stringify(value),
      ]);
      const { structuredContent } = await call({ ...Object.fromEntries(texts), service });
      expect(structuredContent).toEqual({ ...args, service });
    });
    await fc.assert(property, { seed: 14, numRuns: 300 });
  });
});

test("feedback says to leave a key out only where that would do, and shows a template", async () => {
  const input = z
    .object({
      a: z.string().optional(),
      id: z.templateLiteral([z.enum(["x", "y"]), "-", z.number()]),
    })
    .required();
  expect(
    said(await single({ input }).call({ a: 1, id: "" }))
      .split("\n")
      .slice(1),
  ).toEqual([
    "- a: Invalid input: expected string, received number",
    "- id: Invalid string: expected the form `${x|y}-${number}`",
  ]);
  const { call } = inferred((kit) =>
    kit.union([kit.literal("a").optional(), kit.literal("b")].map((by) => kit.object({ by }))),
  );
  expect(said(await call({ by: "c" }))).toContain("leave this key out");
});

test.each([{ repair: "yes" }, { unknownKeys: "keep" }])("%j is refused by name", (options) => {
  expect(() => createRegistry({ tools: {}, ...options })).toThrow(`"${Object.keys(options)[0]}"`);
});

// Results that are written by their declared type.
import fc from "fast-check";
import { z as zod } from "zod";
import { createRegistry, mcpResult, tool } from "../../runtime/index.js";
import { HOT_AFTER_OBJECTS } from "../../runtime/schema/write-fields.js";
import { PRIVATE_FAILURE, said, text } from "../support/calls.js";

const EPOCH = "1970-01-01T00:00:00.000Z";

function returning(result, { inferred = {}, options = {}, ...registryOptions } = {}) {
  const failures = [];
  let returned;
  const t = tool({ execute: () => returned, ...options }, { format: 3, result, ...inferred });
  const onError = (error) => failures.push(error);
  const registry = createRegistry({ tools: { t }, onError, ...registryOptions });
  function call(value) {
    returned = value;
    return registry.call("t");
  }
  async function data(value) {
    const answer = await call(value);
    expect(failures).toEqual([]);
    return answer.structuredContent;
  }
  async function failure(value) {
    expect(await call(value)).toEqual(PRIVATE_FAILURE);
    return failures.pop().message;
  }
  return { definition: t, call, data, failure };
}

const account = (z) => {
  const self = z.named("Account", () =>
    z.object({ id: z.number(), team: z.array(self).optional() }, { hidden: ["hash"] }),
  );
  return self;
};
const at = (build) => returning((z) => z.object({ v: build(z) }));

describe("an object", () => {
  test("gives its declared keys, at any depth, as a copy", async () => {
    const row = {
      id: 1,
      hash: "secret",
      more: 1,
      team: [{ id: 2, hash: "secret", team: undefined }],
    };
    const result = await returning(account).call(row);
    row.team[0].id = 3;
    const structuredContent = { id: 1, team: [{ id: 2 }] };
    expect(result).toStrictEqual({
      content: text(JSON.stringify(structuredContent)),
      structuredContent,
    });
  });

  test("may be an instance with getters, and has none of Object.prototype's keys", async () => {
    class Row {
      get label() {
        return "a";
      }
      toJSON() {
        return { hash: "secret" };
      }
    }
    const { data } = returning((z) =>
      z.object({ label: z.string(), valueOf: z.string().optional() }),
    );
    expect(await data(new Row())).toStrictEqual({ label: "a" });
  });

  test("with an index signature gives its other keys, less hidden ones", async () => {
    const { call } = returning((z) => z.object({}, { rest: account(z), hidden: ["own"] }));
    const value = JSON.parse('{ "own": { "id": 0 }, "__proto__": { "id": 1, "hash": "" } }');
    expect(said(await call(value))).toBe('{"__proto__":{"id":1}}');
  });

  test("may lie inside itself if its type ends, and is a cycle if not", async () => {
    const row = { id: 1, team: [] };
    row.team.push(row);
    const flat = returning((z) => z.object({ team: z.array(z.object({ id: z.number() })) }));
    expect(await flat.data(row)).toEqual({ team: [{ id: 1 }] });
    expect(await returning(account).failure(row)).toContain("result.team[0] is a cycle");
  });
});

describe("a union of objects", () => {
  const { data } = returning((z) =>
    z.union([
      z.object({ kind: z.literal("a"), a: z.number() }, { hidden: ["token"] }),
      z.object({ kind: z.literal("b"), b: z.number(), token: z.string() }),
    ]),
  );
  const all = { a: 1, b: 2, token: "t", more: 3 };

  test("gives the keys of the member that fits", async () => {
    expect(await data({ ...all, kind: "a" })).toEqual({ kind: "a", a: 1 });
    expect(await data({ ...all, kind: "b" })).toEqual({ kind: "b", b: 2, token: "t" });
  });

  test("or else those that some member declares and none hides", async () => {
    expect(await data({ ...all, kind: "c" })).toEqual({ kind: "c", a: 1, b: 2 });
  });

  test("is told apart below its top, and loses no key where several members fit", async () => {
    const by = (z, role) => z.object({ role: z.literal(role) });
    const { data } = returning((z) =>
      z.union([
        z.object({ by: by(z, "guest") }),
        z.object({ by: by(z, "guest"), note: z.string() }),
        z.object({ by: by(z, "admin"), salary: z.number() }),
      ]),
    );
    const value = { by: { role: "guest" }, note: "n" };
    expect(await data({ ...value, salary: 1 })).toEqual(value);
  });

  test("is told apart by a template literal", async () => {
    const id = (z, start) => z.string().regex(new RegExp(`^${start}`));
    const { data } = returning((z) =>
      z.union([
        z.object({ id: id(z, "admin_"), pin: z.string() }),
        z.object({ id: id(z, "user_") }),
      ]),
    );
    expect(await data({ id: "user_1", pin: "1" })).toEqual({ id: "user_1" });
  });

  test.each([(z) => z.unknown(), (z) => z.object({}, { rest: z.unknown() })])(
    "keeps a key hidden beside a member that takes anything (%#)",
    async (open) => {
      const { data } = returning((z) => z.union([account(z), open(z)]));
      expect(await data({ id: null, hash: "secret", more: 1 })).toEqual({ id: null, more: 1 });
    },
  );
});

test("conversions have their wire form", async () => {
  const { data } = returning((z) =>
    z.object({
      id: z.jsonBigint(),
      link: z.jsonUrl(),
      bytes: z.jsonBytes(),
      set: z.jsonSet(z.array(account(z))),
      byName: z.jsonMap(z.object({}, { rest: z.jsonDate() })),
      byYear: z.jsonMap(z.array(z.tuple([z.number(), account(z)]))),
    }),
  );
  const row = { id: 1, hash: "secret" };
  const value = {
    id: 2n ** 63n,
    link: new URL("https://files.example/a"),
    bytes: Buffer.from([1, 2, 3]),
    set: new Set([row]),
    byName: new Map([["a", new Date(0)]]),
    byYear: new Map([[2030, row]]),
  };
  const wire = {
    id: "9223372036854775808",
    link: "https://files.example/a",
    bytes: "AQID",
    set: [{ id: 1 }],
    byName: { a: EPOCH },
    byYear: [[2030, { id: 1 }]],
  };
  expect(await data(value)).toEqual(wire);
  expect(await data(wire)).toEqual(wire);
});

describe("a class with toJSON", () => {
  test("gives what that is declared to give", async () => {
    const { data } = at((z) => z.union([account(z).viaToJson(), z.object({ n: z.number() })]));
    expect(await data({ v: { toJSON: () => ({ id: 1, hash: "" }) } })).toEqual({ v: { id: 1 } });
    expect(await data({ v: { n: 1, id: 1 } })).toEqual({ v: { n: 1 } });
  });

  test("is not stood in for by a row that would give all it holds", async () => {
    expect(await at((z) => z.unknown().viaToJson()).failure({ v: { hash: "" } })).toMatch(
      /^result\.v/,
    );
  });
});

test.each([false, true])("a codec encodes its class (async: %s)", async (isAsync) => {
  class Money {
    #cents = 250;
    format = () => (this.#cents / 100).toFixed(2);
  }
  const encode = (sum) => (isAsync ? Promise.resolve(sum.format()) : sum.format());
  const codec = zod.codec(zod.string(), zod.instanceof(Money), {
    decode: () => new Money(),
    encode,
  });
  const { data } = returning((z) => z.array(z.schema(0).nullable()), {
    options: { schemas: [codec] },
  });
  expect(await data([new Money(), null, new Money()])).toEqual(["2.50", null, "2.50"]);
});

test("undefined is null as the result or an element, and void is empty", async () => {
  expect(await returning((z) => account(z).nullable()).call(undefined)).toEqual({
    content: text("null"),
    structuredContent: null,
  });
  expect(await returning((z) => z.array(z.number().nullable())).data([undefined])).toEqual([null]);
  for (const returned of [undefined, { hash: "secret" }, "secret"])
    expect(await returning((z) => z.never().optional()).call(returned)).toEqual({ content: [] });
  expect(await returning((z) => z.unknown()).call(undefined)).toEqual({ content: [] });
});

test("what is unknown leaves as JSON.stringify writes it, unless that would garble it", async () => {
  const { data, failure } = at((z) => z.unknown());
  const v = { at: new Date(0), gone: undefined, save() {} };
  expect(await data({ v })).toStrictEqual({ v: { at: EPOCH } });
  for (const bad of [1n, NaN, new Map()])
    expect(await failure({ v: [bad] })).toMatch(/^result\.v\[0\]/);
});

describe("where the type lies", () => {
  test.each([(z) => z.string(), account, (z) => z.array(z.number()), (z) => z.jsonBytes()])(
    "a scalar, a Date or a missing key goes out as it is (%#)",
    async (build) => {
      const { data } = at(build);
      for (const v of [null, 1, "a", true, undefined]) expect(await data({ v })).toEqual({ v });
      expect(await data({ v: new Date(0) })).toEqual({ v: EPOCH });
      expect(await data({ v: 5n })).toEqual({ v: "5" });
    },
  );

  test.each([
    [(z) => z.string(), { hash: "secret" }],
    [(z) => z.string(), ["secret"]],
    [(z) => z.number(), NaN],
    [(z) => z.jsonDate(), new Date(NaN)],
    [(z) => z.array(z.number()), { length: 0 }],
    [account, [{ id: 1 }]],
    [account, Promise.resolve({ id: 1 })],
    [(z) => z.object({}, { rest: z.number() }), new Map([["a", 1]])],
  ])("anything else is a private failure that names the path (%#)", async (build, v) => {
    expect(await at(build).failure({ v })).toMatch(/^result\.v is /);
  });

  test("a tuple that is too long is not cut, and gives no object", async () => {
    const { data, failure } = returning((z) => z.tuple([z.number()]));
    expect(await data([1, 2])).toEqual([1, 2]);
    expect(await failure([1, { hash: "secret" }])).toMatch(/^result\[1\]/);
  });
});

test("structured content is written too", async () => {
  const row = { id: 1, hash: "secret" };
  const { call } = returning((z) => z.string(), { inferred: { structured: account } });
  expect(await call(mcpResult({ content: [], structuredContent: row }))).toEqual({
    content: text('{"id":1}'),
    structuredContent: { id: 1 },
  });
  expect(await call("plain")).toEqual({ content: text("plain") });
});

test("middleware gets the written value, and what it makes of that is unknown", async () => {
  const use = [async (_call, next) => ({ found: await next(), at: new Date(0) })];
  const row = { id: 1, hash: "secret" };
  expect(await returning(account, { use }).data(row)).toEqual({ found: { id: 1 }, at: EPOCH });
  const passing = returning(account, { use: [(_call, next) => next()] });
  expect(await passing.data(mcpResult({ content: [], structuredContent: row }))).toEqual({ id: 1 });
});

test("with an inferred output too, and no codec then runs twice", async () => {
  const shout = zod.codec(zod.string(), zod.string(), {
    decode: String,
    encode: (word) => `${word}!`,
  });
  const output = (z) =>
    z.object({ word: z.schema(0, z.string()), tags: z.jsonSet(z.array(account(z))) });
  const seen = [];
  async function layer(_call, next) {
    seen.push(await next());
    return { ...seen.at(-1), more: 1 };
  }
  const options = { output: "infer", schemas: [shout] };
  const { data } = returning(undefined, { inferred: { output }, options, use: [layer] });
  const written = { word: "a!", tags: [{ id: 1 }] };
  expect(await data({ word: "a", tags: new Set([{ id: 1, hash: "secret" }]) })).toEqual(written);
  expect(seen).toEqual([written]);
});

test("a listed object gives only its codecs a say", async () => {
  const day = zod.codec(zod.string(), zod.date(), {
    decode: (text) => new Date(text),
    encode: (date) => date.toISOString().slice(0, 10),
  });
  const schemas = [
    zod.object({ id: zod.int(), hash: zod.string(), days: zod.array(day).optional() }),
  ];
  const asType = (z) =>
    z.object({ id: z.number(), days: z.array(z.jsonDate()).optional() }, { hidden: ["hash"] });
  const { data } = returning((z) => z.schema(0, asType(z)), { options: { schemas } });
  expect(await data({ id: null, hash: "secret", days: [new Date(0)] })).toEqual({
    id: null,
    days: ["1970-01-01"],
  });
});

test("a variant is written as its base is, unless it says `output: false`", async () => {
  const { definition, call } = returning(account);
  await call({ id: 1, more: 2 });
  const tools = {
    same: tool({ ...definition, title: "" }),
    raw: tool({ ...definition, output: false }),
  };
  const registry = createRegistry({ tools: { ...tools, again: tool({ ...tools.raw }) } });
  const texts = await Promise.all(
    ["same", "raw", "again"].map((name) => registry.call(name).then(said)),
  );
  expect(texts).toEqual(['{"id":1}', '{"id":1,"more":2}', '{"id":1,"more":2}']);
});

test("generated code writes what the first call did", async () => {
  const build = (z) =>
    z.array(
      z.object({ 'a"\n': z.string(), b: z.jsonDate().optional(), c: account(z), d: z.unknown() }),
    );
  const part = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(undefined, 1n, NaN, new Date(0), { id: 1, hash: "" }),
  );
  const hot = returning(build);
  await hot.call(Array(HOT_AFTER_OBJECTS + 1).fill({ c: { id: 1 } }));
  const row = fc.record({ 'a"\n': part, b: part, c: part, d: part, e: part }, { requiredKeys: [] });
  await fc.assert(
    fc.asyncProperty(row, async (value) => {
      expect(await hot.call([value])).toStrictEqual(await returning(build).call([value]));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a proxy that only answers reads gives its declared keys", async () => {
  const row = new Proxy({}, { get: (_target, key) => (key === "id" ? 1 : undefined) });
  expect(await returning(account).data(row)).toEqual({ id: 1 });
});

test("a set that holds itself is a cycle", async () => {
  const sets = (z) => {
    const self = z.named("Sets", () => z.jsonSet(z.array(self)));
    return self;
  };
  const set = new Set();
  expect(await returning(sets).failure(set.add(set))).toContain("result[0] is a cycle");
});

// "Not breaking" is a proof, and a harmless change raises no alarm.
import fc from "fast-check";
import { diffTools, NOT_KNOWN } from "../../runtime/diff/index.js";
import { validatorFor } from "../support/ajv.js";
import { SCALE, SEED } from "../support/arbitraries.js";
import { inferred, nested } from "../support/calls.js";
import { editedDocuments, values } from "../support/json-schemas.js";

const [string, number, integer, boolean, nil] = [
  "string",
  "number",
  "integer",
  "boolean",
  "null",
].map((type) => ({ type }));
const of = (...literals) => ({ enum: literals });
const any = (...anyOf) => ({ anyOf });
const one = (...oneOf) => ({ oneOf });
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const list = (items, more = {}) => ({ type: "array", items, ...more });
const tuple = (...prefixItems) => list(false, { prefixItems, minItems: prefixItems.length });
const record = (additionalProperties) => ({ type: "object", additionalProperties });

/** A key that ends in a question mark is optional. */
function object(fields, more = {}) {
  const entries = Object.entries(fields).map(([key, field]) => [key.replace(/\?$/, ""), field]);
  const required = Object.keys(fields).filter((key) => !key.endsWith("?"));
  return { type: "object", properties: Object.fromEntries(entries), required, ...more };
}

const tool = (parts) => [{ name: "t", inputSchema: object({}), ...parts }];
const changes = (direction, before, after) =>
  diffTools(tool({ [`${direction}Schema`]: before }), tool({ [`${direction}Schema`]: after }));
const breaks = (...args) =>
  changes(...args).flatMap(({ breaking, path }) => (breaking ? path : []));
const linesOf = (found) => found.map(({ path, message }) => `${path} ${message}`);
const [cat, dog] = [object({ k: of("cat"), lives: number }), object({ k: of("dog") })];

describe.each([
  [of("a"), of("a", "b"), ""],
  [of("a", "b"), { type: ["string", "null"] }, ""],
  [of("ab"), { ...string, pattern: "^a", maxLength: 2 }, ""],
  [of(true), boolean, ""],
  [{ ...integer, maximum: 5 }, { ...number, maximum: 9 }, ""],
  [{ ...number, exclusiveMinimum: 0 }, { ...number, minimum: 0 }, ""],
  [{ ...number, multipleOf: 6 }, { ...integer, multipleOf: 3 }, ""],
  [{ ...integer, minimum: 1, maximum: 2 }, of(1, 2, 3), ""],
  [{ ...string, format: "cuid" }, string, ""],
  [string, {}, ""],
  [list(object({ s: of("x") })), list(object({ s: of("x", "y") })), "[].s"],
  [list(string, { uniqueItems: true }), list(string), ""],
  [tuple(string, of(1)), tuple(string, number), "[1]"],
  [object({ a: string }), object({ "a?": string }), ".a"],
  [record(integer), record(number), ".*"],
  [cat, any(dog, cat), ".k"],
  [one(cat, dog), one(dog, object({ k: of("eel") }), cat), ".k"],
  [one(string, nil), one(string, nil, list(string)), ""],
  [any(object({ a: string }), string), any(string, object({ a: any(nil, string) })), ".a"],
  [object({}, { minProperties: 2 }), object({}, { minProperties: 1 }), ""],
  [{ ...string, not: of("a") }, string, ""],
])("%j within %j", (narrow, wide, path) => {
  const [few, many] = [object({ v: narrow }), object({ v: wide })];

  test("an input may widen and a result narrow, and that is shown", () => {
    for (const found of [changes("input", few, many), changes("output", many, few)])
      expect(new Set(found.map(({ breaking }) => breaking))).toEqual(new Set([false]));
  });

  test("the other way round breaks", () => {
    expect(breaks("input", many, few)).toEqual([`input.v${path}`]);
    expect(breaks("output", few, many)).toEqual([`output.v${path}`]);
  });
});

test.each([
  [any(cat, dog, string), any(string, dog, cat)],
  [boolean, of(false, true)],
  [
    { ...integer, exclusiveMinimum: 0 },
    { ...integer, minimum: 1 },
  ],
  [tuple(string), list([string], { additionalItems: false, minItems: 1 })],
  [object({ a: string, b: nil }), { allOf: [object({ b: nil }), object({ a: string })] }],
  [one({ minimum: 1, title: "A" }, { maximum: 2 }), one({ maximum: 2 }, { minimum: 1 })],
])("%j is no other than %j", (a, b) => {
  for (const direction of ["input", "output"])
    expect(changes(direction, object({ v: a }), object({ v: b }))).toEqual([]);
});

test.each([
  [
    { ...string, pattern: "^a" },
    { ...string, pattern: "^a|^b" },
  ],
  [
    { ...string, format: "cuid" },
    { ...string, format: "ulid" },
  ],
  [one(string, number), one(string, number, integer, nil, { minimum: 1 })],
  [{ minimum: 1 }, { minimum: 0 }],
  [{ $ref: "other.json" }, { $ref: "other.json", title: "It may have changed" }],
  [NOT_KNOWN, NOT_KNOWN],
])("what cannot be decided breaks: %j to %j", (a, b) => {
  for (const direction of ["input", "output"])
    expect(breaks(direction, object({ v: a }), object({ v: b }))).toEqual([`${direction}.v`]);
});

describe("keys", () => {
  const closed = { additionalProperties: false };
  const a = object({ a: string });

  test.each([
    ["input", a, object({ a: string, "b?": nil }), []],
    ["input", a, object({ a: string, b: nil }), ["input.b"]],
    ["input", object({ "a?": nil }), object({ "b?": nil }), ["input.a"]],
    ["input", any(a, dog), dog, ["input.a"]],
    ["input", a, { ...a, ...closed }, ["input.*"]],
    ["input", { ...a, ...closed }, a, []],
    ["input", { ...a, ...closed }, record(string), []],
    ["input", record(string), object({ "a?": number }, record(string)), ["input.a"]],
    ["input", record(true), object({}), ["input.*"]],
    ["input", { type: "object" }, object({ "a?": nil }), []],
    ["input", object({ "a?": nil }), { type: "object" }, ["input.a"]],
    ["input", object({ k: of("cat", "dog") }), any(object({ k: of("cat") }), dog), []],
    [
      "input",
      object({ ok: boolean }),
      any(object({ ok: of(true) }), object({ ok: of(false) })),
      [],
    ],
    ["output", { ...a, ...closed }, object({ a: string, b: nil }, closed), []],
    ["output", object({ a: string, "b?": nil }), a, ["output.b"]],
    ["output", record(string), object({ a: number }, record(string)), ["output.a"]],
  ])("%s: %j to %j", (direction, before, after, expected) => {
    expect(breaks(direction, before, after)).toEqual(expected);
  });
});

test("each change says what it was and is", () => {
  const before = object({ n: { ...number, maximum: 9 }, "s?": of("x", "y"), pet: any(cat, dog) });
  const after = object({ n: { ...number, maximum: 5 }, s: of("x"), pet: cat, "a b?": list(nil) });
  expect(linesOf(changes("input", before, after))).toEqual([
    "input.s was optional; is required",
    "input.n may refuse what it took: was number (maximum 9); is number (maximum 5)",
    'input.s no longer takes "y": was "x" | "y"; is "x"',
    'input.pet.k no longer takes { k: "dog" }: was { k: "cat", lives } | { k: "dog" }; is { k: "cat", lives }',
    'input["a b"] is new, and optional: null[]',
  ]);
});

describe("definitions", () => {
  const tree = (name, leaf) => ({
    ...object({ t: ref(name) }),
    $defs: { [name]: any(leaf, object({ kids: list(ref(name)) })) },
  });

  test("are compared by what they say, under any name", () => {
    expect(changes("input", tree("A", string), tree("B", string))).toEqual([]);
    expect(breaks("input", tree("A", string), tree("A", number))).toEqual(["input.t"]);
  });

  test("that have changed are found through keys and definitions that have not", () => {
    const $defs = (leaf) => ({
      A: object({ b: ref("B") }),
      B: object({ "a?": ref("A"), c: ref("C") }),
      C: leaf,
      D: object({ a: list(ref("A")) }),
    });
    const root = (leaf) => ({ ...object({ first: ref("B"), d: ref("D") }), $defs: $defs(leaf) });
    expect(breaks("input", root(string), root(nil))).toEqual(["input.first.c"]);
    const without = (leaf) => ({ ...root(leaf), properties: { d: ref("D") }, required: [] });
    expect(breaks("input", without(string), without(nil))).toEqual(["input.d.a[].b.c"]);
  });

  test("are followed from a keyword that is not modelled", () => {
    const unless = (name, target) => object({}, { not: ref(name), $defs: { [name]: target } });
    expect(changes("input", unless("A", cat), unless("B", cat))).toEqual([]);
    expect(breaks("input", unless("A", cat), unless("A", dog))).toEqual(["input"]);
  });

  test("do not fit on the strength of a trial that failed", () => {
    const $defs = (last) => ({ A: object({ b: ref("B"), last }), B: object({ "a?": ref("A") }) });
    const root = (first) => object({ first, second: any(ref("B"), dog) });
    const before = { ...root(any(ref("A"), cat)), $defs: $defs(string) };
    const spare = object({ b: {}, last: string });
    const after = { ...root(any(ref("A"), spare, cat)), $defs: $defs(number) };
    expect(breaks("input", before, after)).toEqual(["input.second.a.last"]);
  });

  test("that double at each level are compared once", () => {
    const doubling = (leaf) => {
      const levels = Array.from({ length: 300 }, (_, n) =>
        object({ a: ref(n + 1), b: ref(n + 1) }),
      );
      return { ...ref(0), $defs: { ...[...levels, leaf] } };
    };
    expect(breaks("output", doubling(string), doubling(number))).toHaveLength(1);
  });
});

describe("a key that is unchanged", () => {
  test("is not read, so its depth does not matter", () => {
    const deep = nested(600, (a) => object({ a }), string);
    const beside = (n) => structuredClone(object({ deep, n }));
    expect(breaks("input", beside(number), beside(integer))).toEqual(["input.n"]);
  });

  test("still breaks if it is now required, or a pattern now binds it", () => {
    const before = object({ "a?": string });
    expect(breaks("input", before, object({ a: string }))).toEqual(["input.a"]);
    const bound = { ...before, patternProperties: { "^a": { ...string, maxLength: 1 } } };
    expect(breaks("input", before, bound)).toContain("input.a");
  });

  test("is not one that every object inherits", () => {
    const named = (key) => JSON.parse(`{ "type": "object", "properties": { "${key}": {} } }`);
    expect(breaks("input", named("__proto__"), named("a"))).toEqual(["input.__proto__"]);
  });
});

test("a part that is not known is marked, and rules out no member of a union", () => {
  const union = (n) => object({ n, v: any(object({ a: NOT_KNOWN }), object({ b: NOT_KNOWN })) });
  const found = changes("input", union(number), union(integer));
  expect(found.map(({ path, isNotKnown }) => [path, isNotKnown])).toEqual([
    ["input.n", undefined],
    ["input.v.a", true],
    ["input.v.b", true],
  ]);
});

test("a schema that cannot be read breaks, and hides no other change", () => {
  const deep = (leaf) => nested(2000, (a) => object({ a }), leaf);
  const found = diffTools(
    tool({ inputSchema: deep(string) }),
    tool({ inputSchema: deep(nil), title: "T" }),
  );
  expect(found).toMatchObject([{ breaking: true, path: "input" }, { breaking: false }]);
});

describe("a union at the root, which is published as one object", () => {
  const published = (...members) =>
    inferred((kit) => kit.union(members.map((member) => kit.object(member(kit))))).registry.list();
  const byId = (kit) => ({ by: kit.literal("id"), id: kit.number(), q: kit.null() });
  const byName = (kit) => ({
    by: kit.enum(["name", 'a, "b" }']),
    "id, or": kit.string(),
    q: kit.null(),
  });
  const before = published(byId, byName);
  const after = (more) => published(byName, (kit) => ({ ...byId(kit), ...more(kit) }));

  test.each([
    [() => ({}), []],
    [(kit) => ({ at: kit.string().optional() }), ["safe input.at"]],
    [(kit) => ({ at: kit.string() }), ["breaking input.at"]],
    [(kit) => ({ "id, or": kit.string() }), ['breaking input["id, or"]']],
  ])("is compared member by member (%#)", (more, expected) => {
    const found = diffTools(before, after(more));
    expect(found.map((each) => `${each.breaking ? "breaking" : "safe"} ${each.path}`)).toEqual(
      expected,
    );
  });

  test("shows a key that is narrowed in one member, though another takes more", () => {
    const upTo = (most) =>
      published(
        (kit) => ({ by: kit.literal("a"), n: kit.number().max(most) }),
        (kit) => ({ by: kit.literal("b"), n: kit.number() }),
      );
    expect(diffTools(upTo(9), upTo(5))).toMatchObject([{ path: "input.n", breaking: true }]);
    expect(diffTools(upTo(5), upTo(9))).toMatchObject([{ path: "input.n", breaking: false }]);
  });
});

test("the bounds that Zod writes on every integer are no change", () => {
  const listed = (n) => [{ name: "t", inputSchema: { type: "object", properties: { n } } }];
  const bounds = { minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER };
  expect(diffTools(listed({ type: "integer" }), listed({ type: "integer", ...bounds }))).toEqual(
    [],
  );
});

test.each([
  [{ readOnlyHint: true }, {}, true],
  [{}, { readOnlyHint: true }, false],
  [{}, { destructiveHint: true }, true],
  [{ destructiveHint: false }, undefined, true],
  [{ destructiveHint: true }, {}, false],
  [{ idempotentHint: true }, { idempotentHint: false }, false],
])("hints from %j to %j", (before, after, breaking) => {
  const found = diffTools(tool({ annotations: before }), tool({ annotations: after }));
  expect(found).toMatchObject([{ breaking }]);
});

test("tools are matched by name, and those that break come first", () => {
  const named = (name, more?) => tool({ name, ...more })[0];
  const before = [named("z"), named("b", { outputSchema: cat }), named("c")];
  const after = [named("c", { outputSchema: cat }), named("b", { description: "B." }), named("a")];
  expect(diffTools(before, after).map(Object.values)).toEqual([
    ["b", "output", true, "no longer has a schema"],
    ["b", "", false, "has another description"],
    ["z", "", true, "is gone"],
    ["a", "", false, "is new"],
    ["c", "output", false, "now has a schema"],
  ]);
});

test("property: no value shows that a change called safe is not", () => {
  const samples = fc.sample(values, { seed: SEED, numRuns: 600 });
  const opened = (schema) =>
    JSON.parse(JSON.stringify(schema).replaceAll('"additionalProperties":false', '"title":""'));
  let proofs = 0;
  for (const [a, b] of fc.sample(editedDocuments, { seed: SEED, numRuns: 100 * SCALE })) {
    for (const [sent, taken] of [
      [a, b],
      [b, a],
    ]) {
      const found = {
        input: changes("input", sent, taken),
        output: changes("output", taken, sent),
      };
      const safe = Object.keys(found).filter((key) => found[key].every((each) => !each.breaking));
      if (safe.length === 0 || JSON.stringify(a) === JSON.stringify(b)) continue;
      const [isSent, isTaken] = [validatorFor(sent), validatorFor(taken)];
      const refused = samples.filter((value) => isSent(value) && !isTaken(value));
      for (const direction of safe) {
        proofs++;
        // The two allowances: nobody has sent an input's new key, and a result may gain keys.
        const newKeys = found[direction].filter(({ message }) => message.startsWith("is new"));
        const hasNewKey = (value) =>
          newKeys.some(({ path }) => JSON.stringify(value).includes(`"${path.at(-1)}":`));
        const isAllowed =
          direction === "input" || refused.length === 0 ? hasNewKey : validatorFor(opened(taken));
        const value = refused.find((each) => !isAllowed(each));
        if (value) throw new Error(JSON.stringify({ direction, sent, taken, value }));
      }
    }
  }
  expect(proofs).toBeGreaterThan(70 * SCALE);
});

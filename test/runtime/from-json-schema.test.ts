// A tree that is read from JSON Schema says what that schema says, and ends on any schema.
import fc from "fast-check";
import { fromJsonSchema } from "../../runtime/schema/from-json-schema.js";
import { fromAnySchema } from "../../runtime/schema/reading/any-schema.js";
import { normalized } from "../../runtime/schema/reading/normalized.js";
import { toDocument } from "../../runtime/schema/json-schema.js";
import { leavesOf, resolve } from "../../runtime/schema/node.js";
import { validatorFor } from "../support/ajv.js";
import { SCALE, SEED } from "../support/arbitraries.js";
import { nested } from "../support/calls.js";
import { documents, values } from "../support/json-schemas.js";

const rewritten = (document) => toDocument(fromAnySchema(document));

const ref = (name) => ({ $ref: `#/$defs/${name}` });
const object = (properties, required = []) => ({ type: "object", properties, required });

test("property: a schema that is read and written again takes the same values", () => {
  const samples = fc.sample(values, { seed: SEED, numRuns: 400 });
  let taken = 0;
  for (const document of fc.sample(documents, { seed: SEED, numRuns: 100 * SCALE })) {
    const before = validatorFor(document);
    const plain = fromJsonSchema(document);
    const trees = [plain, normalized(plain), fromAnySchema(document)];
    for (const again of new Set(trees.map((tree) => JSON.stringify(toDocument(tree))))) {
      const after = validatorFor(JSON.parse(again));
      const value = samples.find((each) => before(each) !== after(each));
      if (value) throw new Error(JSON.stringify({ document, again: JSON.parse(again), value }));
    }
    taken += samples.filter((each) => before(each)).length;
  }
  expect(taken).toBeGreaterThan(4000);
});

test.each([
  [
    { type: "integer", minimum: 1 },
    { kind: "number", rules: [{ name: "integer" }, { value: 1 }] },
  ],
  [{ type: ["string", "null"] }, { kind: "nullable", inner: { kind: "string" } }],
  [
    { type: "string", nullable: true },
    { kind: "nullable", inner: { kind: "string" } },
  ],
  [
    { type: "string", enum: ["a", 1] },
    { kind: "literal", values: new Set(["a"]) },
  ],
  [
    { type: "string", format: "cuid" },
    { kind: "string", notes: { format: "cuid" } },
  ],
  [
    { type: "string", pattern: "(" },
    { kind: "string", notes: { pattern: "(" } },
  ],
  [{ type: "object" }, { kind: "object", rest: { kind: "unknown" } }],
  [object({}), { kind: "object", rest: undefined }],
  [{ ...object({}), additionalProperties: false }, { rest: { kind: "never" } }],
  [{ oneOf: [{ type: "string" }, true] }, { kind: "union", isExclusive: true }],
  [{ type: "object", anyOf: [object({}), object({})] }, { kind: "union" }],
  [{ minimum: 1 }, { kind: "opaque", json: { minimum: 1 } }],
  [{ $ref: "https://example.com/a" }, { kind: "opaque" }],
  [
    { type: "array", items: [{ type: "string" }, true], additionalItems: false, minItems: 1 },
    { kind: "list", head: [{ kind: "string" }, { kind: "optional" }], rest: undefined },
  ],
])("%j", (schema, expected) => {
  expect(fromAnySchema(schema)).toMatchObject(expected);
});

test("an allOf of objects is one object", () => {
  const $defs = { Base: object({ kind: { type: "string" } }, ["kind"]) };
  const allOf = [ref("Base"), object({ kind: { const: "cat" }, lives: { type: "number" } })];
  expect(rewritten({ allOf, $defs })).toEqual(
    object({ kind: { type: "string", const: "cat" }, lives: { type: "number" } }, ["kind"]),
  );
});

test("references are followed wherever they point, and each target gets a name of its own", () => {
  const properties = {
    root: { $ref: "#" },
    escaped: ref("a~1b%5B0%5D"),
    old: { $ref: "#/definitions/Root" },
  };
  const $defs = { "a/b[0]": { type: "null" } };
  const tree = fromAnySchema({ ...object(properties), $defs, definitions: { Root: false } });
  const names = [...tree.fields.values()].map(({ inner }) => inner);
  expect(names.map((each) => resolve(each).kind)).toEqual(["object", "null", "never"]);
  expect(Object.keys(toDocument(tree).$defs)).toEqual(["Root", "a/b[0]", "Root2"]);
});

test("what is not modelled is written unchanged, with the definitions that it uses", () => {
  const schema = { type: "array", items: {}, contains: ref("A"), $defs: { A: { not: ref("B") } } };
  schema.$defs.B = { type: "null" };
  expect(rewritten(schema)).toEqual(schema);
});

describe("a hostile schema", () => {
  const chain = (length, link) =>
    Object.fromEntries(Array.from({ length }, (_, n) => [n, n ? link(ref(n - 1)) : object({})]));

  test.each([
    ["a name for itself", { 0: ref(0) }],
    ["a union that holds itself", { 0: { anyOf: [ref(0), { type: "null" }] } }],
    ["a long chain of names", chain(5000, (last) => last)],
    ["doubling unions", chain(200, (last) => ({ anyOf: [last, last] }))],
    ["doubling intersections", chain(200, (last) => ({ allOf: [last, last] }))],
    [
      "doubling inheritance",
      chain(200, (last) => {
        const derived = { allOf: [last, { required: ["a"] }] };
        return object({ a: derived, b: derived, c: derived, d: derived });
      }),
    ],
  ])("ends: %s", (_name, $defs) => {
    const document = { ...ref(Object.keys($defs).length - 1), $defs };
    expect(leavesOf(fromAnySchema(document))).toHaveLength(1);
    expect(JSON.stringify(rewritten(document)).length).toBeLessThan(5_000_000);
  });

  test("is refused if it is nested too deeply", () => {
    const deep = nested(50_000, (items) => ({ type: "array", items }));
    expect(() => fromAnySchema(deep)).toThrow("nested more than 256 levels");
  });
});

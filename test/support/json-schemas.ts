// Random JSON Schemas over a small alphabet, so that random values often fit them.
import fc from "fast-check";
import { isRecord } from "../../runtime/base/json.js";
import { subschemasOf } from "../../runtime/schema/subschemas.js";

const KEYS = ["a", "b", "k"];
const key = fc.constantFrom(...KEYS);
const scalar = fc.constantFrom(null, true, false, -1, 0, 1, 1.5, 2, 6, "", "a", "b", "ab", "a@b.c");
const small = fc.nat(3);
const some = (model, required = []) =>
  fc
    .tuple(
      fc.record(model),
      fc.subarray(Object.keys(model), { maxLength: Math.min(2, Object.keys(model).length) }),
    )
    .map(([all, kept]) => Object.fromEntries([...required, ...kept].map((k) => [k, all[k]])));
const joined = (...parts) => fc.tuple(...parts).map((all) => Object.assign({}, ...all));
const typed = (type, ...parts) => joined(fc.constant({ type }), ...parts);
const rarely = (part) =>
  fc.oneof({ weight: 4, arbitrary: fc.constant({}) }, { weight: 1, arbitrary: part });
const dictionary = (keys, values) =>
  fc.dictionary(keys, values, { maxKeys: 3, noNullPrototype: true });

const numberRules = some({
  minimum: small,
  maximum: small,
  exclusiveMinimum: small,
  exclusiveMaximum: small,
  multipleOf: fc.constantFrom(0.5, 1, 2, 3),
});
const stringRules = some({
  minLength: small,
  maxLength: small,
  pattern: fc.constantFrom("^a", "b$"),
  format: fc.constantFrom("email", "json-pointer"),
});

function schemaArbitrary(references) {
  return fc.letrec((tie) => {
    const schema = tie("schema");
    const schemas = fc.array(schema, { minLength: 1, maxLength: 3 });
    const objectRules = joined(
      fc.record({
        properties: dictionary(key, schema),
        required: fc.subarray(KEYS, { maxLength: 2 }),
      }),
      rarely(fc.record({ additionalProperties: fc.oneof(fc.boolean(), schema) })),
      rarely(
        some({
          patternProperties: dictionary(fc.constantFrom("^a", "z"), schema),
          propertyNames: fc.constantFrom({ enum: ["a", "z"] }, { type: "string", pattern: "^a" }),
          minProperties: small,
          dependentRequired: fc.constant({ a: ["b"] }),
        }),
      ),
    );
    const listRules = joined(
      some({ prefixItems: schemas, items: schema }),
      some({ minItems: small, maxItems: small, uniqueItems: fc.boolean() }),
      rarely(fc.record({ contains: schema })),
    );
    const type = fc.constantFrom(
      "string",
      "number",
      "integer",
      "boolean",
      "null",
      "array",
      "object",
    );
    const leaf = fc.oneof(
      fc.record({ type }),
      typed("string", stringRules),
      typed("number", numberRules),
      typed("integer", numberRules),
      joined(fc.record({ const: scalar }), rarely(fc.record({ type }))),
      joined(
        fc.record({ enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 3 }) }),
        rarely(fc.oneof(fc.record({ type }), stringRules)),
      ),
      fc.constantFrom(true, false, {}, { description: "Any." }, { const: [1] }),
      fc.record({ $ref: fc.constantFrom(...references) }),
    );
    const combinator = fc
      .tuple(fc.constantFrom("anyOf", "anyOf", "oneOf", "allOf"), fc.oneof(schemas, tie("objects")))
      .map(([keyword, members]) => ({ [keyword]: members }));
    const other = fc.oneof(
      some({ not: schema, if: schema, then: schema, unevaluatedProperties: fc.constant(false) }),
      fc.record({ $ref: fc.constantFrom(...references) }),
      fc.record({ type }),
      combinator,
      objectRules,
      numberRules,
    );
    return {
      object: typed("object", objectRules),
      objects: fc.array(tie("object"), { minLength: 2, maxLength: 3 }),
      schema: fc.oneof(
        { maxDepth: 3, depthSize: "medium" },
        { weight: 4, arbitrary: leaf },
        { weight: 2, arbitrary: joined(tie("object"), rarely(other)) },
        joined(typed("array", listRules), rarely(other)),
        joined(combinator, rarely(other)),
        joined(
          fc.record({ type: fc.uniqueArray(type, { minLength: 1, maxLength: 3 }) }),
          fc.oneof(stringRules, numberRules, listRules, objectRules, other),
        ),
      ),
    };
  });
}

const { schema } = schemaArbitrary(["#/$defs/A", "#/definitions/A"]);

/** Ajv wrongly lets an empty list pass `contains` where `prefixItems` stands beside it. */
function canBeJudged(schema) {
  const text = JSON.stringify(schema);
  return !(text.includes('"contains"') && text.includes('"prefixItems"'));
}

/** Whole documents. Each definition is a container, so that its recursion ends. */
export const documents = fc
  .tuple(schema, schema, schema)
  .map(([value, a, items]) => ({
    type: "object",
    properties: { value },
    required: ["value"],
    $defs: { A: { type: "object", properties: { a, k: { $ref: "#/$defs/A" } } } },
    definitions: { A: { type: "array", items } },
  }))
  .map((each) => JSON.parse(JSON.stringify(each)))
  .filter(canBeJudged);

/** The schemas in a document's `value` that are objects, so that they can be changed in place. */
function placesIn(schema) {
  return [schema, ...subschemasOf(schema).flatMap(([below]) => placesIn(below))];
}

const pick = (items, at) => items[at % items.length];

const EDITS = [
  (place, _other, at) => delete place[pick(Object.keys(place), at)],
  (place, other) => Object.assign(place, other),
  (place, other, at) => {
    const keyword = pick(Object.keys(other), at);
    if (keyword) place[keyword] = other[keyword];
  },
  (place, other, at) => {
    const members = [{ ...place }, other];
    for (const keyword of Object.keys(place)) delete place[keyword];
    place[pick(["anyOf", "anyOf", "oneOf", "allOf"], at)] = members;
  },
  (place, _other, at) => {
    const keyword = pick(Object.keys(place), at);
    const value = place[keyword];
    if (Array.isArray(value) && value.length > 1) place[keyword] = value.slice(1).reverse();
    else if (typeof value === "number") place[keyword] = value + 1;
  },
  (place, other, at) => {
    if (place.properties) place.properties[pick(KEYS, at)] = other;
  },
];

/** A document, and the same after one small edit. */
export const editedDocuments = fc
  .tuple(documents, schema, fc.constantFrom(...EDITS), fc.nat(999), fc.nat(999))
  .map(([before, other, edit, where, at]) => {
    const after = JSON.parse(JSON.stringify(before));
    const roots = [after.properties.value, after.$defs.A.properties.a, after.definitions.A.items];
    const isUsed = JSON.stringify(roots[0]).includes("$ref");
    const places = (isUsed ? roots : roots.slice(0, 1)).filter(isRecord).flatMap(placesIn);
    edit(pick(places, where) ?? {}, { ...other }, at);
    return [before, JSON.parse(JSON.stringify(after))];
  })
  .filter(canBeJudged);

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3, depthSize: "large" },
    scalar,
    fc.array(tie("value"), { maxLength: 3 }),
    dictionary(fc.constantFrom(...KEYS, ...KEYS, "z"), tie("value")),
  ),
}));

/** Values for those documents. */
export const values = value.map((each) => JSON.parse(JSON.stringify({ value: each })));

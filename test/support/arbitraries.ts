// Random TypeScript types, each with a generator of values that are right or nearly right.
import fc from "fast-check";

export const SEED = Number(process.env.PROPERTY_SEED ?? 20_260_101);
/** Multiplies every property test's count. */
export const SCALE = Number(process.env.PROPERTY_SCALE ?? 1);

export interface Model {
  text: string;
  values: fc.Arbitrary<unknown>;
}

const KEYS = ["a", "b", "kind", "x-y"];
const junk = fc.constantFrom(
  null,
  true,
  0,
  1.5,
  "",
  "a",
  "b",
  "7px",
  [],
  [1],
  {},
  { a: 1 },
  { kind: "a" },
);
const mostly = (values) =>
  fc.oneof({ weight: 12, arbitrary: values }, { weight: 1, arbitrary: junk });
const model = (text, values): Model => ({ text, values: mostly(values) });
const literal = (value) => model(JSON.stringify(value), fc.constant(value));

/** For the types below to refer to. */
export const PRELUDE =
  "type Tree = { a: number; b?: Tree[] }; type Chain = { a: string } | { a: string; b: Chain };";

const leaves = fc.constantFrom(
  model("string", fc.constantFrom("", "a", "text")),
  model("number", fc.constantFrom(0, 1, -2.5)),
  model("boolean", fc.boolean()),
  model("unknown", junk),
  model("`${number}px`", fc.constantFrom("1px", "1e3px", "px", "0x1px")),
  model("Tree", fc.constantFrom({ a: 1 }, { a: 1, b: [{ a: 2, b: [] }] }, { a: 1, b: [{}] })),
  model(
    "Chain",
    fc.constantFrom({ a: "" }, { a: "", b: { a: "", b: { a: "" } } }, { a: "", b: 1 }),
  ),
  ...[null, true, 1, "a", "b"].map(literal),
);

function objectOf(fields): Model {
  const text = fields.map(
    ([key, isOptional, { text }]) => `"${key}"${isOptional ? "?" : ""}: ${text}`,
  );
  const requiredKeys = fields.filter(([, isOptional]) => !isOptional).map(([key]) => key);
  const own = fc.record(Object.fromEntries(fields.map(([key, , { values }]) => [key, values])), {
    requiredKeys,
  });
  const extra = fc.oneof(
    { weight: 5, arbitrary: fc.constant({}) },
    fc.dictionary(fc.constantFrom(...KEYS, "z"), junk, { maxKeys: 1 }),
  );
  return model(`{ ${text.join("; ")} }`, fc.tuple(extra, own).map(merge));
}

const merge = (parts) =>
  parts.every((part) => part && typeof part === "object" && !Array.isArray(part))
    ? Object.assign({}, ...parts)
    : parts[0];

const { value } = fc.letrec<Record<string, Model>>((tie) => {
  const fieldsFrom = (keys) =>
    fc.uniqueArray(fc.tuple(fc.constantFrom(...keys), fc.boolean(), tie("value")), {
      minLength: 1,
      maxLength: 3,
      selector: ([key]) => key,
    });
  const unionOf = (members: Model[]) => {
    const values = members.map((member) => member.values);
    return model(
      `(${members.map(({ text }) => text).join(" | ")})`,
      fc.oneof(...values, fc.tuple(...values).map(merge)),
    );
  };
  return {
    value: fc.oneof(
      { maxDepth: 3, depthSize: "small" },
      leaves,
      ...["object", "object", "list", "union", "objects", "tagged", "both"].map(tie),
    ),
    object: fieldsFrom(KEYS).map(objectOf),
    list: fc.tuple(fc.nat(4), tie("value"), tie("value")).map(([form, a, b]) => {
      const some = fc.array(b.values, { maxLength: 2 });
      return [
        model(`(${b.text})[]`, some),
        model(
          `Record<string, ${a.text}>`,
          fc.dictionary(fc.constantFrom(...KEYS), a.values, { maxKeys: 2 }),
        ),
        model(
          `[${a.text}, (${b.text})?]`,
          fc.tuple(a.values, some).map(([head, rest]) => [head, ...rest]),
        ),
        model(
          `[${a.text}, ...(${b.text})[]]`,
          fc.tuple(a.values, some).map(([head, rest]) => [head, ...rest]),
        ),
        model(`Partial<{ a: ${a.text} }>`, fc.record({ a: a.values }, { requiredKeys: [] })),
      ][form];
    }),
    union: fc.array(tie("value"), { minLength: 2, maxLength: 3 }).map(unionOf),
    objects: fc.array(tie("object"), { minLength: 2, maxLength: 3 }).map(unionOf),
    tagged: fc
      .array(fc.tuple(fc.constantFrom("a", "b", 1), fieldsFrom(["a", "b"])), {
        minLength: 2,
        maxLength: 3,
      })
      .map((members) =>
        unionOf(
          members.map(([tag, fields]) => objectOf([["kind", false, literal(tag)], ...fields])),
        ),
      ),
    both: fc
      .tuple(fieldsFrom(["a", "b"]).map(objectOf), fieldsFrom(["kind", "x-y"]).map(objectOf))
      .map(([a, b]) => model(`(${a.text} & ${b.text})`, fc.tuple(a.values, b.values).map(merge))),
  };
});

/** Input types with their values, in batches that each fit one program. */
export function* batchesOfInputs(batches, seed = SEED) {
  for (let batch = 0; batch < batches * SCALE; batch++) {
    yield fc.sample(value, { seed: seed + batch, numRuns: 100 }).map(({ text, values }, index) => ({
      text: `{ value: ${text} }`,
      values: fc
        .sample(values, { seed: seed + index, numRuns: 8 })
        .map((each) => JSON.parse(JSON.stringify({ value: each }))),
    }));
  }
}

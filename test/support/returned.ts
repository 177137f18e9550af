// Random return types, each with a generator of values that hold more than the type declares.
import fc from "fast-check";

/** What a handler returns, what it would be without the surplus, and what must leave. */
export interface Sample {
  value: unknown;
  clean: unknown;
  wire: unknown;
}

export interface Model {
  text: string;
  samples: fc.Arbitrary<Sample>;
}

/** Every undeclared or hidden key holds this. */
export const SECRET = "SECRET";

const leaf = (text, values, toWire = (value) => value): Model => ({
  text,
  samples: values.map((value) => ({ value, clean: value, wire: toWire(value) })),
});

const words = fc.constantFrom("", "a", "é😀", "12", "2030-01-31T09:30:00.000Z");
const dates = fc.date({ min: new Date(0), max: new Date("2100-01-01"), noInvalidDate: true });
const urls = fc.constantFrom(
  "https://a.example/",
  "https://a.example/b%20c?d=e#f",
  "mailto:a@b.example",
);

const leaves = fc.constantFrom(
  leaf("string", words),
  leaf("number", fc.constantFrom(0, -2.5, 1e21)),
  leaf("boolean", fc.boolean()),
  leaf('("x" | "y")', fc.constantFrom("x", "y")),
  leaf("Date", dates, (date) => date.toISOString()),
  leaf("bigint", fc.bigInt(), String),
  leaf(
    "URL",
    urls.map((text) => new URL(text)),
    String,
  ),
  leaf("Uint8Array", fc.uint8Array({ maxLength: 5 }), (bytes) =>
    Buffer.from(bytes).toString("base64"),
  ),
);

/** Builds the three forms of a container from those of its parts. */
const combine =
  (make, makeWire = make) =>
  (parts) => ({
    value: make(parts.map(({ value }) => value)),
    clean: make(parts.map(({ clean }) => clean)),
    wire: makeWire(parts.map(({ wire }) => wire)),
  });
const same = (items) => items;
const keyed = (keyAt) => (items) => items.map((item, index) => [keyAt(index), item]);
const byName = keyed((index) => `k${index}`);
const byNumber = keyed((index) => index);
const asObject = (items) => Object.fromEntries(byName(items));
const some = ({ samples }: Model) => fc.array(samples, { maxLength: 3 });

const CONTAINERS: ((inner: Model) => Model)[] = [
  (inner) => ({ text: `Array<${inner.text}>`, samples: some(inner).map(combine(same)) }),
  (inner) => ({
    text: `[${inner.text}, ${inner.text}]`,
    samples: fc.tuple(inner.samples, inner.samples).map(combine(same)),
  }),
  (inner) => ({
    text: `(${inner.text} | null)`,
    samples: fc.oneof(inner.samples, fc.constant({ value: null, clean: null, wire: null })),
  }),
  (inner) => ({
    text: `Record<string, ${inner.text}>`,
    samples: some(inner).map(combine(asObject)),
  }),
  (inner) => ({
    text: `Map<string, ${inner.text}>`,
    samples: some(inner).map(combine((items) => new Map(byName(items)), asObject)),
  }),
  (inner) => ({
    text: `Map<number, ${inner.text}>`,
    samples: some(inner).map(combine((items) => new Map(byNumber(items)), byNumber)),
  }),
  (inner) => ({
    text: `Set<${inner.text}>`,
    samples: fc
      .uniqueArray(inner.samples, { maxLength: 3, selector: ({ wire }) => JSON.stringify(wire) })
      .map(combine((items) => new Set(items), same)),
  }),
];

/** Ways to declare the same keys beside one, `hash`, that must not leave. */
const OBJECTS = [
  (keys) => `{ ${keys} }`,
  (keys) => `{ ${keys}; /** @hidden */ hash?: string }`,
  (keys) => `{ ${keys}; /** @internal */ hash?: string }`,
  (keys) => `Omit<{ ${keys}; hash: string }, "hash">`,
  (keys) => `Readonly<{ ${keys}; /** @hidden */ hash?: string }>`,
  (keys) => `({ ${keys} } & { /** @hidden */ hash?: string })`,
];

function objectOf(declare, kind: string, a: Model, b: Model, isOptional: boolean): Model {
  const keys = `kind: "${kind}"; a: ${a.text}; ${isOptional ? `b?: ${b.text}` : `b: ${b.text} | undefined`}`;
  const parts = fc.tuple(a.samples, fc.option(b.samples, { nil: undefined, freq: 3 }));
  return {
    text: declare(keys),
    samples: parts.map(([first, second]) => {
      const formOf = (form) => ({ kind, a: first[form], ...(second && { b: second[form] }) });
      const value = { b: undefined, ...formOf("value"), hash: SECRET, surplus: { deep: SECRET } };
      return { value, clean: formOf("clean"), wire: formOf("wire") };
    }),
  };
}

export const models: fc.Arbitrary<Model> = fc.letrec<{ model: Model }>((tie) => {
  const object = (kind) =>
    fc
      .tuple(fc.constantFrom(...OBJECTS), tie("model"), tie("model"), fc.boolean())
      .map(([declare, a, b, isOptional]) => objectOf(declare, kind, a, b, isOptional));
  const container = fc
    .tuple(fc.constantFrom(...CONTAINERS), tie("model"))
    .map(([wrap, inner]) => wrap(inner));
  const union = fc.tuple(object("left"), object("right")).map(([left, right]) => ({
    text: `(${left.text} | ${right.text})`,
    samples: fc.oneof(left.samples, right.samples),
  }));
  return { model: fc.oneof({ maxDepth: 3 }, leaves, container, container, object("one"), union) };
}).model;

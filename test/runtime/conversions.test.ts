// Values that have one form on the wire and another in the handler, coming in.
import fc from "fast-check";
import { CONVERSIONS } from "../../runtime/schema/conversions.js";
import { FORMATS } from "../../runtime/schema/formats.js";
import { HOT_AFTER } from "../../runtime/source/parsers.js";
import { SEED } from "../support/arbitraries.js";
import { inferred, said } from "../support/calls.js";

/** Sends one value, and gives what the handler got or the refusal. */
function sender(build) {
  let received;
  const execute = ({ value }) => void (received = value);
  const { call, definition } = inferred(
    (kit) => kit.object({ value: build(kit) }),
    {},
    { execute },
  );
  async function send(value) {
    const result = await call({ value });
    return result.isError ? said(result) : received;
  }
  return { send, definition };
}

const pairs = (kit, key) => kit.jsonMap(kit.array(kit.tuple([key, kit.number()])));
const byName = (kit) => kit.jsonMap(kit.object({}).catchall(kit.jsonBigint()));
const refusal = (text) => expect.stringContaining(text);
const [noon, alsoNoon] = ["2030-01-31T12:00:00Z", "2030-01-31T13:00:00+01:00"];

test.each([
  [
    "bigint",
    (kit) => kit.jsonBigint(),
    [
      ["-9007199254740993", -9007199254740993n],
      ["0", 0n],
      ["9".repeat(1000), 10n ** 1000n - 1n],
      ...["9".repeat(1001), "", " 1", "1.5", "0x1", "1n", 1].map((bad) => [bad, refusal("value")]),
    ],
  ],
  [
    "URL",
    (kit) => kit.jsonUrl(),
    [
      ["https://a.example/b?c", new URL("https://a.example/b?c")],
      ...["/b", "https://a.example:99999", "http://"].map((bad) => [bad, refusal("Invalid uri")]),
    ],
  ],
  [
    "bytes",
    (kit) => kit.jsonBytes(),
    [
      ["AQL/", Buffer.from([1, 2, 255])],
      ["", Buffer.alloc(0)],
      ...["AQ", "%", "A==="].map((bad) => [bad, refusal("Invalid byte")]),
    ],
  ],
  [
    "Set",
    (kit) => kit.jsonSet(kit.array(kit.jsonBigint()).max(2)),
    [
      [["1", "2"], new Set([1n, 2n])],
      [["1", "01"], refusal("must be unique")],
      [["1", "2", "3"], refusal("Too big")],
      [["1", "x"], refusal("value[1]")],
    ],
  ],
  [
    "Set of sets",
    (kit) => kit.jsonSet(kit.array(kit.jsonSet(kit.array(kit.jsonUrl())))),
    [
      [[["a:b"], ["a:c"]], new Set([new Set([new URL("a:b")]), new Set([new URL("a:c")])])],
      [[["a:b"], ["a:b"]], refusal("must be unique")],
    ],
  ],
  [
    "Map by name",
    byName,
    [
      [{ constructor: "1" }, new Map([["constructor", 1n]])],
      [{ a: 1 }, refusal("value.a")],
      [JSON.parse('{ "__proto__": "1" }'), refusal("not allowed")],
    ],
  ],
  [
    "Map of pairs",
    (kit) => pairs(kit, kit.jsonDate()),
    [
      [[[noon, 1]], new Map([[new Date(noon), 1]])],
      [[noon, alsoNoon].map((key, n) => [key, n]), refusal("Keys must be unique")],
      [[[noon]], refusal("value[0]")],
    ],
  ],
  [
    "a union with string",
    (kit) => kit.union([kit.jsonBigint(), kit.jsonDate(), kit.jsonUrl(), kit.string()]),
    ["1", noon, "a:b"].map((text) => [text, text]),
  ],
  [
    "a union with a literal",
    (kit) => kit.union([kit.jsonBigint(), kit.literal("0"), kit.number()]),
    [
      ["0", "0"],
      ["1", 1n],
      [1, 1],
    ],
  ],
  [
    "a union of containers",
    (kit) =>
      kit.union([
        kit.jsonSet(kit.array(kit.string())),
        pairs(kit, kit.number()),
        byName(kit),
        kit.object({ id: kit.number() }),
      ]),
    [
      [["a"], new Set(["a"])],
      [[[1, 2]], new Map([[1, 2]])],
      [{ a: "1" }, new Map([["a", 1n]])],
      [{ id: 1 }, { id: 1 }],
      [["a", "a"], refusal("unique")],
    ],
  ],
  [
    "a default",
    (kit) => kit.jsonSet(kit.array(kit.string())).optional().default(["a"]),
    [
      [undefined, new Set(["a"])],
      [[], new Set()],
    ],
  ],
])("%s, cold, hot and as a Zod schema", async (_name, build, rows) => {
  const { send, definition } = sender(build);
  for (const calls of [0, HOT_AFTER]) {
    for (let count = 0; count < calls; count++) await send(rows[0][0]);
    for (const [sent, expected] of rows) expect(await send(sent)).toEqual(expected);
  }
  for (const [value, expected] of rows) {
    const { data } = definition.input.safeParse({ value });
    expect(data).toEqual(expected?.asymmetricMatch ? undefined : { value: expected });
  }
});

test("bytes are a Buffer with memory of its own, or a Uint8Array where there is no Buffer", async () => {
  const { send } = sender((kit) => kit.jsonBytes());
  const bytes = await send("AQID");
  expect([Buffer.isBuffer(bytes), bytes.buffer.byteLength]).toEqual([true, 3]);
  const original = Object.getOwnPropertyDescriptor(globalThis, "Buffer");
  Object.defineProperty(globalThis, "Buffer", { value: undefined, configurable: true });
  try {
    expect(CONVERSIONS.bytes.decode("AQID" as never).constructor).toBe(Uint8Array);
  } finally {
    Object.defineProperty(globalThis, "Buffer", original);
  }
});

test("any bytes have the base64 that Node gives them", () => {
  const agrees = (bytes) => {
    const text = CONVERSIONS.bytes.encode(bytes as never, { kind: "string" });
    expect(text).toBe(Buffer.from(bytes).toString("base64"));
    expect(Buffer.compare(CONVERSIONS.bytes.decode(text as never), bytes)).toBe(0);
  };
  const bytes = fc.uint8Array({ maxLength: 20_000, size: "max" });
  fc.assert(fc.property(bytes, agrees), { seed: SEED, numRuns: 10 });
});

test("any URL is written in the format uri", () => {
  const host = fc.constantFrom("https://a.example", "http://[::1]:81", "https://u:p@[::1]");
  const rest = fc.string({ unit: fc.constantFrom(..."a/?#[]%2|^{`\\ é") });
  const isUri = (start, end) => {
    const url = new URL(`${start}/${end}`);
    const text = CONVERSIONS.url.encode(url as never, { kind: "string" });
    expect([text, FORMATS.uri.test(text), new URL(text).host]).toEqual([text, true, url.host]);
  };
  fc.assert(fc.property(host, rest, isUri), { seed: SEED, numRuns: 300 });
});

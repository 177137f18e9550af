// A tagged alias goes through random stacks of helper types, beside its twin without tags.
import fc from "fast-check";
import { SCALE, SEED } from "../support/arbitraries.js";
import { compile, probe } from "../support/in-memory.js";

const PRELUDE = `import { tool } from "toolshape";
/** @minimum 0 @maximum 100 */ type Percent = number;
/** @multipleOf 2 */ type Even = number;
/** @maximum 9 */ type Digit = Percent;
/** @maxLength 3 */ type Code = string;
/** @maxLength 4 */ type Size = \`\${number}px\`;
/** @minItems 1 */ type Names = string[];
/** @maxItems 1 */ type Counts = number[];
/** @maxItems 1 */ type Few<T> = T[];
/** @hidden */ type Secret = string;
/** @hidden */ type Flag = boolean;
interface Row { /** @minimum 1 */ id: number }
interface Box<T> { item: T }
type Same<T> = T extends infer U ? U : never;
type Head<T> = T extends readonly [infer First, ...unknown[]] ? First : never;
type Values<T> = T[keyof T];
type Get<T, P> = P extends \`\${infer K}.\${infer Rest}\` ? Get<T[K & keyof T], Rest> : T[P & keyof T];
type Simplify<T> = { [K in keyof T]: T[K] } & {};
type Prefixed<T> = { [K in keyof T & string as \`x_\${K}\`]: T[K] };
type DeepPartial<T> = T extends object ? { [K in keyof T]?: DeepPartial<T[K]> } : T;
type DeepReadonly<T> = { readonly [K in keyof T]: DeepReadonly<T[K]> };
type Tidy<T> = T extends readonly [unknown?, unknown?] ? T : T extends (infer U)[] ? Tidy<U>[] : T extends object ? { [K in keyof T]: Tidy<T[K]> } : T;
declare function pass<T>(value: T): { passed: T };
`;

// Tagged type, its twin, a value that both take, and one that only the twin does.
const CONSTRAINED = [
  ["Percent", "number", 4, 101],
  ["Digit", "number", 4, -1],
  ["Percent & Even", "number", 4, 3],
  ["Code", "string", "abc", "abcd"],
  ['Code | "none"', "string", "none", "some"],
  ["Size", "`${number}px`", "10px", "100px"],
  ["Names", "string[]", ["a"], []],
  ["Counts", "number[]", [1], [1, 2]],
  ["Few<{ on: boolean }>", "{ on: boolean }[]", [], [{ on: true }, { on: true }]],
  ['Row["id"]', "number", 1, 0],
  ["Record<Code, 1>", "Record<string, 1>", { abc: 1 }, { abcd: 1 }],
] as const;
const HIDDEN = [
  ["{ key?: Secret }", "{ key?: string }", { key: "s" }],
  ["{ key?: Flag }", "{ key?: boolean }", { key: true }],
] as const;

// A type around `$`, and where a value of `$` stands in a value of that.
const same = (value) => value;
const HELPERS = [
  ...[
    "Same<$>",
    "NonNullable<$ | null>",
    "Exclude<$ | symbol, symbol>",
    'Box<$>["item"]',
    "($)[][number]",
    "Head<[$, 1]>",
    "Values<{ a: $ }>",
    'Get<{ a: { b: $ } }, "a.b">',
    "Awaited<Promise<$>>",
    "ReturnType<() => $>",
    "Parameters<(a: $) => void>[0]",
    "DeepPartial<$>",
    "DeepReadonly<$>",
    "Tidy<$>",
    "Readonly<$>",
    "$ | null",
  ].map((text) => [text, same]),
  ["($)[]", (value) => [value]],
  ["[1, $]", (value) => [1, value]],
  ["Box<$>", (item) => ({ item })],
  ["Record<string, $>", (a) => ({ a })],
  ["Partial<{ a: $ }>", (a) => ({ a })],
  ['Omit<{ a: $; b: 1 }, "b">', (a) => ({ a })],
  ["Simplify<{ a: $ } & { b?: 1 }>", (a) => ({ a })],
  ["Prefixed<{ a: $ }>", (a) => ({ x_a: a })],
  ["Extract<{ k: 1; a: $ } | { k: 2 }, { k: 1 }>", (a) => ({ k: 1, a })],
  ["literal", (a) => ({ a })],
  ["call", (passed) => ({ passed })],
];

function stacked(type, stack, id, statements) {
  return stack.reduce((inner, [text], level) => {
    if (text.includes("$")) return text.replace("$", () => inner);
    const name = `value_${id}_${level}`;
    const initializer = text === "call" ? `pass(${name}_in)` : `{ a: ${name}_in }`;
    statements.push(`declare const ${name}_in: ${inner}; const ${name} = ${initializer};`);
    return `(typeof ${name})`;
  }, type);
}

/** For each sample, its tagged type and its twin as the two keys of one tool. */
function build(leaves, count) {
  const samples = fc.sample(
    fc.tuple(
      fc.constantFrom(...leaves),
      fc.array(fc.constantFrom(...HELPERS), { minLength: 1, maxLength: 5, size: "max" }),
    ),
    { seed: SEED, numRuns: count * SCALE },
  );
  const statements = [];
  const inputs = samples.map(([[tagged, twin], stack], index) => {
    const [a, b] = [tagged, twin].map((type, side) =>
      stacked(type, stack, `${index}_${side}`, statements),
    );
    return `{ tagged: ${a}; twin: ${b} }`;
  });
  const calls = inputs.map((input) => `tool((input: ${input}) => input);`);
  const { inferences, edits } = compile([PRELUDE, ...statements, ...calls].join("\n")).plan();
  const built = samples.flatMap(([leaf, stack], index) => {
    const embed = (value) => stack.reduce((inner, [, around]) => around(inner), value);
    const isRefused = inferences[index].problems.length > 0;
    return isRefused ? [] : { type: inputs[index], leaf, embed, ...probe(edits[index].text) };
  });
  // An error is an honest answer, but not a useful one.
  expect(built.length).toBeGreaterThan(0.98 * samples.length);
  return built;
}

test("a constraint holds wherever its type is carried, and nowhere else", async () => {
  const wrong = [];
  for (const { type, leaf, embed, send } of build(CONSTRAINED, 200)) {
    const [good, bad] = leaf.slice(2).map(embed);
    if ((await send({ tagged: good, twin: bad })).feedback) wrong.push(`too strict: ${type}`);
    if ((await send({ tagged: bad, twin: good })).received) wrong.push(`lost: ${type}`);
  }
  expect(wrong).toEqual([]);
});

test("a hidden alias never reaches the handler, and its twin does", async () => {
  for (const { type, leaf, embed, send } of build(HIDDEN, 40)) {
    const { received } = await send({ tagged: embed(leaf[2]), twin: embed(leaf[2]) });
    expect({ type, received }).toEqual({
      type,
      received: { tagged: embed({}), twin: embed(leaf[2]) },
    });
  }
});

import fc from "fast-check";
import { HOT_AFTER } from "../../runtime/source/parsers.js";
import { Parse } from "../../runtime/schema/parse.js";
import { validatorFor } from "../support/ajv.js";
import { batchesOfInputs, PRELUDE, SCALE, SEED } from "../support/arbitraries.js";
import { compile, probe } from "../support/in-memory.js";

const HEADER = `import { tool } from "toolshape"; ${PRELUDE}`;

function probesFor(types) {
  const { problems, edits } = compile(
    [HEADER, ...types.map(({ text }) => `tool((input: ${text}) => input);`)].join("\n"),
  ).plan();
  expect(problems).toEqual([]);
  // Neither the compiler nor Ajv refuses a slip.
  return edits.map(({ text }) => ({ ...probe(text, { unknownKeys: "strip" }), emitted: text }));
}

/** For each type and expression, whether the compiler takes the one for the other. */
function compilerVerdicts(assignments) {
  // Many values share a type, which the compiler then works out once.
  const types = [...new Set(assignments.map(([type]) => type))];
  const aliases = types.map((type, index) => `type T${index} = ${type};`).join(" ");
  const lines = assignments.map(([type, expression]) =>
    expression ? `{ const value: T${types.indexOf(type)} = ${expression}; }` : "",
  );
  const errors = compile([`${HEADER} ${aliases}`, ...lines].join("\n")).typeErrors();
  const refused = new Set(errors.map(({ line }) => line - 1));
  return lines.map((_, index) => !refused.has(index));
}

const asLiteral = (type, value) => [type, JSON.stringify(value)];
// The text of a JSON value is also a type, and one that has no check for excess properties.
const asType = (type, value) => [unweakened(type), value && `null! as ${JSON.stringify(value)}`];
// Nor does a key that every object has leave one for types whose keys are all optional.
const unweakened = (type) =>
  type
    .replaceAll('{ "', '{ valueOf: unknown; "')
    .replaceAll("Partial<", "{ valueOf: unknown } & Partial<");

test("the compiler, the parser and Ajv agree", async () => {
  const tally = { accepted: 0, refused: 0 };
  const found = [];
  for (const types of batchesOfInputs(3)) {
    const cases = [];
    for (const [index, { send, listed, emitted }] of probesFor(types).entries()) {
      const isPublished = validatorFor(listed.inputSchema);
      for (const value of types[index].values) {
        const overlaps = emitted.includes("losslessUnion");
        cases.push({
          type: types[index].text,
          value,
          overlaps,
          isPublished: isPublished(value),
          ...(await send(value)),
        });
      }
    }
    const isLiteral = compilerVerdicts(cases.map(({ type, value }) => asLiteral(type, value)));
    const isSound = compilerVerdicts(cases.map(({ type, received }) => asType(type, received)));

    const disagreements = cases.flatMap((each, index) => {
      const { value, received, feedback, isPublished, overlaps } = each;
      tally[received ? "accepted" : "refused"]++;
      // To the compiler, a string or a list will do for an object whose keys are all optional.
      const isStricter = /expected object/.test(feedback ?? "");
      const rule = [
        received && !isSound[index] && "the handler got a value outside its type",
        received && !isPublished && "the published schema refuses what the parser takes",
        !received && isPublished && !overlaps && "the published schema is looser than the parser",
        !received &&
          isLiteral[index] &&
          !overlaps &&
          !isStricter &&
          "a value of the type was refused",
        !received &&
          isLiteral[index] &&
          !isPublished &&
          !isStricter &&
          "the published schema refuses a value of the type",
        received &&
          isLiteral[index] &&
          !overlaps &&
          !isSame(received, value) &&
          "a declared key was lost",
        feedback === "Tool execution failed" && "the parser threw",
      ].find(Boolean);
      return rule
        ? [{ rule, ...each, value: JSON.stringify(value), received: JSON.stringify(received) }]
        : [];
    });
    found.push(...disagreements);
  }
  expect(found.slice(0, 10)).toEqual([]);
  expect(Math.min(tally.accepted, tally.refused)).toBeGreaterThan(400 * SCALE);
}, 3_600_000);

function isSame(a, b) {
  return paths(a).sort().join() === paths(b).sort().join();
}

/** Every leaf of a value, with the way to it. */
function paths(value, prefix = "") {
  if (typeof value !== "object" || value === null) return [`${prefix}=${JSON.stringify(value)}`];
  return [
    prefix,
    ...Object.entries(value).flatMap(([key, child]) => paths(child, `${prefix}/${key}`)),
  ];
}

test("without a discriminator, a union keeps all that any of its members would", async () => {
  let compared = 0;
  for (const types of batchesOfInputs(1, SEED + 1_000_000)) {
    // Only a required `boolean`, `string` or container leaves no literal to pick a member by.
    const open = types.filter(
      ({ text }) => !/: (?:\(|"[ab]"|1|true|null|boolean)|\| /.test(text.slice(9)),
    );
    const groups = open.map((_, index) =>
      [0, 1, 2].map((step) => open[(index + step) % open.length]),
    );
    const members = probesFor(open);
    const unions = probesFor(
      groups.map((group) => ({ text: group.map(({ text }) => text).join(" | ") })),
    );
    for (const [index, group] of groups.entries()) {
      for (const value of group.flatMap(({ values }) => values)) {
        const { received } = await unions[index].send(value);
        for (const member of received ? group : []) {
          const alone = await members[open.indexOf(member)].send(value);
          if (!alone.received) continue;
          compared++;
          const lost = paths(alone.received).filter((path) => !paths(received).includes(path));
          expect({ union: group.map(({ text }) => text), value, lost }).toMatchObject({ lost: [] });
        }
      }
    }
  }
  expect(compared).toBeGreaterThan(300 * SCALE);
}, 3_600_000);

test("the compiled path, the ordinary one, Zod and Ajv agree", async () => {
  const interpreted = jest.spyOn(Parse.prototype, "value");
  let compiledCalls = 0;
  for (const types of batchesOfInputs(1, SEED + 2_000_000)) {
    for (const [index, { send, definition, listed }] of probesFor(types).entries()) {
      const values = [...types[index].values, JSON.parse('{ "value": { "__proto__": 1 } }')];
      const sendAll = async () => {
        const outcomes = [];
        for (const value of values) outcomes.push(JSON.stringify(await send(value)));
        return outcomes;
      };
      const cold = await sendAll();
      for (let call = 0; call < HOT_AFTER; call++) await send(values[0]);
      expect({ type: types[index].text, outcomes: await sendAll() }).toEqual({
        type: types[index].text,
        outcomes: cold,
      });

      const isPublished = validatorFor(listed.inputSchema);
      for (const value of types[index].values) {
        interpreted.mockClear();
        if (!(await send(value)).received) continue;
        if (interpreted.mock.calls.length === 0) compiledCalls++;
        expect({ value, isPublished: isPublished(value) }).toEqual({ value, isPublished: true });
      }

      const direct = await Promise.all(
        types[index].values.map((value) => definition.input.safeParseAsync(value)),
      );
      expect(direct.map(({ data }) => data)).toEqual(
        cold.slice(0, -1).map((outcome) => JSON.parse(outcome).received),
      );
    }
  }
  interpreted.mockRestore();
  expect(compiledCalls).toBeGreaterThan(50 * SCALE);
}, 3_600_000);

test("a template literal's pattern takes what the compiler takes", async () => {
  const piece = fc.constantFrom(
    "${string}",
    "${number}",
    "${bigint}",
    "${Uppercase<string>}",
    "-",
    ".",
    "x",
    "e",
    "0",
    "ab",
    "/",
  );
  const word = fc.constantFrom(
    "",
    "1",
    "-2",
    "0",
    "1.5",
    ".5",
    "1e3",
    "1e999",
    "0x1",
    " ",
    "A",
    "a",
    "-",
    ".",
    "x",
    "e",
    "ab",
    "/",
    "01",
  );
  const sample = fc.array(piece, { minLength: 1, maxLength: 4 }).chain((pieces) => {
    const text = fc.tuple(
      ...pieces.map((each) =>
        each.startsWith("$") ? fc.array(word, { minLength: 1, maxLength: 2 }) : fc.constant([each]),
      ),
    );
    return fc.record({
      text: fc.constant(`{ value: \`${pieces.join("")}\` }`),
      values: fc.array(
        text.map((words) => ({ value: words.flat().join("") })),
        { minLength: 6, maxLength: 6 },
      ),
    });
  });
  for (let batch = 0; batch < SCALE; batch++) {
    const types = fc.sample(sample, { seed: SEED + batch, numRuns: 150 });
    const probes = probesFor(types);
    const cases = types.flatMap(({ text, values }, index) =>
      values.map((value) => ({ text, value, index })),
    );
    const verdicts = compilerVerdicts(cases.map(({ text, value }) => asLiteral(text, value)));
    for (const [at, { text, value, index }] of cases.entries()) {
      const isTaken = "received" in (await probes[index].send(value));
      expect({ text, value, isTaken }).toEqual({ text, value, isTaken: verdicts[at] });
    }
  }
}, 3_600_000);

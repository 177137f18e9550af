import fc from "fast-check";
import { createRegistry } from "../../runtime/index.js";
import { forGemini } from "../../runtime/providers/index.js";
import { validatorFor } from "../support/ajv.js";
import { batchesOfInputs, PRELUDE, SEED } from "../support/arbitraries.js";
import { compile, probe } from "../support/in-memory.js";
import { expectAccepted, nodesOf, STRICT_APIS, strictly } from "./strict-form.js";

const types = [...batchesOfInputs(2)].flatMap((batch) => {
  const lines = batch.map(({ text }) => `tool((input: ${text}) => input);`);
  const { edits } = compile(
    `import { tool } from "toolshape"; ${PRELUDE} ${lines.join("\n")}`,
  ).plan();
  return batch.map((type, index) => ({ ...type, ...probe(edits[index].text) }));
});

/** In this realm, and with no key that is undefined. */
const copy = (value) => JSON.parse(JSON.stringify(value));

/** The registry also takes a value that mixes the keys of two members, which no strict schema can. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, node) =>
    node?.type === "object" ? { additionalProperties: false, ...node } : node,
  );

describe.each(STRICT_APIS)("%s", (api) => {
  let forms;
  beforeAll(() => {
    forms = types.map(({ definition }) => strictly(api, definition.input));
  });

  test("values go through the strict form and back unchanged, whichever member holds them", async () => {
    const tally = { strict: 0, sent: 0 };
    for (const [index, { text, values, send: sendDirectly }] of types.entries()) {
      const { schema, strict, notes, published, encode, send } = forms[index];
      if (!strict) {
        expect(notes).toMatchObject([
          { message: expect.stringMatching(/alike|recursive|allows \d/) },
        ]);
        continue;
      }
      tally.strict++;
      expectAccepted(api, schema);
      const fits = validatorFor(schema);
      const isOfOneMember = (value) => validatorFor(closed(published))(value);
      for (const given of values) {
        const { received } = await sendDirectly(given);
        if (!received) continue;
        const value = copy(received);
        const ways = encode(value).filter((way) => fits(way));
        const isLost = ways.length === 0 && isOfOneMember(value);
        if (isLost) throw new Error(`${JSON.stringify(value)} has no strict form in ${text}`);
        tally.sent += ways.length;
        for (const way of ways)
          expect({ text, way, ...copy(await send(way)) }).toEqual({ text, way, received: value });
      }
    }
    // Most of these types are recursive, which Anthropic does not take.
    expect(tally.strict).toBeGreaterThan(types.length * (api === "anthropic" ? 0.25 : 0.9));
    expect(tally.sent).toBeGreaterThan(tally.strict * 3);
  }, 3_600_000);

  test("arguments that leave the schema run the tool or get feedback, and nothing else", async () => {
    const key = fc.constantFrom(
      "a",
      "b",
      "kind",
      "0",
      "1",
      "rest",
      "entries",
      "key",
      "value",
      "json",
      "isNull",
      "__proto__",
    );
    const junk = fc.anything({
      key,
      values: [fc.constantFrom(null, true, 1, "a", "[1]", "{")],
      maxKeys: 3,
      maxDepth: 4,
    });
    for (const [index, { send }] of forms.entries()) {
      for (const value of fc.sample(junk, { seed: SEED + index, numRuns: 10 })) {
        const { received, feedback } = await send(copy({ value }));
        if (!received) expect(feedback).toMatch(/^Invalid arguments/);
      }
    }
  }, 3_600_000);
});

test("Gemini's form takes every value that the published schema takes", () => {
  let taken = 0;
  const some = types.slice(0, 12);
  for (const { text, values, definition } of some) {
    const registry = createRegistry({ tools: { t: definition } });
    const [{ parametersJsonSchema: schema }] = forGemini(registry).tools[0].functionDeclarations;
    const hasSiblings = (node) => node.$ref && Object.keys(node).length > 1;
    expect(nodesOf(schema).filter((node) => "const" in node || hasSiblings(node))).toEqual([]);
    const [fits, isPublished] = [schema, registry.list()[0].inputSchema].map(validatorFor);
    const valid = values.map(copy).filter((value) => isPublished(value));
    expect({ text, refused: valid.filter((value) => !fits(value)) }).toEqual({ text, refused: [] });
    taken += valid.length;
  }
  expect(taken).toBeGreaterThan(some.length);
});

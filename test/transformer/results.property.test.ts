import { inspect } from "node:util";
import fc from "fast-check";
import { createRegistry } from "../../runtime/index.js";
import { validatorFor } from "../support/ajv.js";
import { SCALE, SEED } from "../support/arbitraries.js";
import { build } from "../support/built.js";
import { models, SECRET } from "../support/returned.js";

const TYPES_IN_A_BATCH = 40;
const VALUES_OF_A_TYPE = 8;

/** For each type, a tool that is written by it, one that publishes it, and one that takes it. */
function sourceFor(types) {
  const declarations = types.map(({ text }, index) => `type T${index} = { it: ${text} };`);
  const tools = types.map(
    (_, index) => `
      written${index}: tool(() => box.value as T${index}),
      published${index}: tool({ output: "infer", execute: async () => box.value as T${index} }),
      taken${index}: tool((input: T${index}) => { box.value = input; }),`,
  );
  return `export const box: { value?: unknown } = {};
    ${declarations.join("\n")}
    export const tools = { ${tools.join("")} };`;
}

test.each(Array.from({ length: SCALE }, (_, batch) => SEED + batch))(
  "a result is just what its type declares, fits its published schema, and can be sent back (seed %i)",
  async (seed) => {
    const types = fc.sample(models, { seed, numRuns: TYPES_IN_A_BATCH });
    const { box, tools } = build(sourceFor(types));
    const registry = createRegistry({ tools });
    const listed = new Map(registry.list().map((each) => [each.name, each]));
    let withSecrets = 0;

    for (const [index, { text, samples }] of types.entries()) {
      const { outputSchema } = listed.get(`published${index}`);
      expect(JSON.stringify(outputSchema)).not.toContain("hash");
      const isPublished = validatorFor(outputSchema);
      for (const { value, clean, wire } of fc.sample(samples, {
        seed,
        numRuns: VALUES_OF_A_TYPE,
      })) {
        for (const name of ["written", "published"]) {
          box.value = { it: value, surplus: SECRET };
          const { content, structuredContent } = await registry.call(`${name}${index}`);
          expect({ text, name, structuredContent }).toEqual({
            text,
            name,
            structuredContent: { it: wire },
          });
          expect(content[0].text).not.toContain(SECRET);
          expect({ text, isValid: isPublished(structuredContent) }).toEqual({
            text,
            isValid: true,
          });
        }
        const { content } = await registry.call(`taken${index}`, { it: wire });
        expect({ text, content, taken: box.value }).toEqual({
          text,
          content: [],
          taken: { it: clean },
        });
        if (inspect(value, { depth: null }).includes(SECRET)) withSecrets++;
      }
    }
    expect(withSecrets).toBeGreaterThan(TYPES_IN_A_BATCH);
  },
);

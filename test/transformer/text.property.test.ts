import fc from "fast-check";
import ts from "typescript";
import { splice } from "../../transformer/emit/splice.js";
import { SCALE, SEED } from "../support/arbitraries.js";
import { compile, probe } from "../support/in-memory.js";

const awkward = fc.constantFrom(
  ...[
    '"',
    "'",
    "`",
    "${x}",
    "\\",
    "/",
    "//",
    "/*",
    "</script>",
    "\u2028",
    "\u2029",
    "\u0085",
    "\t",
    "\0",
    "é",
    "🌲",
    "$&",
    "*",
    "})",
    " ",
    "a@b",
  ],
);
const text = fc
  .array(fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 3 })), { maxLength: 6 })
  .map((parts) => parts.join(""));
// A comment cannot hold its own end, and " @word" may be a tag.
const line = text.map((each) => `<${each}>`).filter((each) => !/\*\/|[\r\n]|[\s{]@/.test(each));
const pattern = line
  .map((each) => each.replace(/[\^$\\.*+?()[\]{}|]/g, "\\$&"))
  .filter((each) => !each.includes("*/"));
const name = fc
  .oneof(text, fc.constantFrom("constructor", "0", "\ud800", "z"))
  .filter((each) => each !== "__proto__");

test("whatever users write stays text", async () => {
  for (let batch = 0; batch < SCALE; batch++) {
    const samples = fc.sample(fc.record({ name, description: line, pattern, choice: text }), {
      seed: SEED + batch,
      numRuns: 200,
    });
    const quote = (value) =>
      JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
    const calls = samples.map(
      (each) => `tool(
        /** ${each.description} */
        (input: { nested: {
          /**
           * ${each.description}
           * @pattern ${each.pattern}
           * @example ${quote(each.description)}
           */
          ${quote(each.name)}: string;
        }; choice: ${quote(each.choice)} }) => input);`,
    );
    const source = `import { tool } from "toolshape";\n${calls.join("\n")}`;
    const { edits, problems } = compile(source).plan();
    expect(problems).toEqual([]);
    expect(
      ts.transpileModule(splice(source, edits).code, { reportDiagnostics: true }).diagnostics,
    ).toEqual([]);

    for (const [index, each] of samples.entries()) {
      expect(edits[index].text).not.toMatch(/[\r\n\u2028\u2029]/);
      const { listed, send } = probe(edits[index].text);
      const { nested, choice } = listed.inputSchema.properties;
      expect(listed.description).toBe(each.description);
      expect(choice.const).toBe(each.choice);
      expect(Object.entries(nested.properties)).toEqual([
        [
          each.name,
          {
            type: "string",
            description: each.description,
            pattern: each.pattern,
            examples: [each.description],
          },
        ],
      ]);
      const args = {
        nested: { [each.name]: each.pattern.replace(/\\(.)/g, "$1") },
        choice: each.choice,
      };
      expect(JSON.stringify(await send(args))).toBe(JSON.stringify({ received: args }));
    }
  }
}, 3_600_000);

import fc from "fast-check";
import ts from "typescript";
import { fromAnySchema } from "../../runtime/schema/reading/any-schema.js";
import { toTree } from "../../runtime/schema/kit.js";
import { declarationsOf } from "../../runtime/signature/declarations.js";
import { signatureOf } from "../../runtime/signature/signature.js";
import { SCALE, SEED } from "../support/arbitraries.js";

const treeOf = (given) => (typeof given === "function" ? toTree(given) : fromAnySchema(given));

function signed(input, result?, name = "t", description = "") {
  return {
    name,
    descriptor: () => ({ name, description, inputSchema: { type: "object" as const } }),
    input: () => treeOf(input),
    result: () => result && treeOf(result),
  };
}

const nothing = (z) => z.object({});
const range = (length) => Array.from({ length }, (_, index) => index);
const wide = (z, length, field) =>
  z.object(Object.fromEntries(range(length).map((index) => [`key${index}`, field])));

function tree(z) {
  const Tree = z.named("Tree", () => z.object({ kids: z.array(Tree) }));
  return z.object({ from: Tree, to: Tree.nullable() });
}

/** Compiles the declarations, and a module that uses them. */
function errorsIn(declarations, use = "") {
  const files = {
    "/tools.d.ts": declarations,
    "/use.ts": `import type { Tools } from "./tools";\n${use}`,
  };
  const options = { strict: true, noEmit: true, types: [], lib: ["lib.es5.d.ts"] };
  const disk = ts.createCompilerHost(options);
  const host = {
    ...disk,
    fileExists: (name) => name in files,
    getSourceFile: (name, target) =>
      name in files
        ? ts.createSourceFile(name, files[name], target)
        : disk.getSourceFile(name, target),
  };
  const program = ts.createProgram(Object.keys(files), options, host);
  return Object.keys(files)
    .flatMap((name) => ts.getPreEmitDiagnostics(program, program.getSourceFile(name)))
    .map(({ file, start, messageText }) => {
      const place = file?.text.slice(Math.max(0, start! - 40), start! + 40);
      return `${ts.flattenDiagnosticMessageText(messageText, " ")} at: ${place}`;
    });
}

describe("a signature", () => {
  test.each<[string, (z) => unknown]>([
    ['"a" | 1 | null', (z) => z.literal(["a", 1]).nullable()],
    ["(string | number)[]", (z) => z.array(z.union([z.string(), z.number(), z.jsonDate()]))],
    ["(boolean | null)[][]", (z) => z.array(z.jsonSet(z.array(z.boolean().nullable())))],
    [
      "[string, (number | null)?]",
      (z) => z.tuple([z.jsonBigint(), z.number().nullable().optional()]),
    ],
    ["[null, ...string[], 1]", (z) => z.spreadTuple([z.null()], z.jsonUrl(), [z.literal(1)])],
    ["{ [key: string]: number }", (z) => z.jsonMap(z.object({}).catchall(z.number()))],
    [
      "{ a?: string; [key: string]: number | string | undefined }",
      (z) => z.object({ a: z.string().optional() }).catchall(z.number()),
    ],
    [
      '{ "x-y": unknown }',
      (z) => z.object({ "x-y": z.unknown(), no: z.never().optional() }, { hidden: ["salt"] }),
    ],
    ["void", (z) => z.never().optional()],
    ["string | void", (z) => z.string().optional()],
  ])("gives the wire type %s", (type, result) => {
    expect(signatureOf(signed(nothing, result))).toBe(`t(input: {}): ${type}`);
  });

  test("has prose and constraints as comments, and no result where none is known", () => {
    const input = (z) =>
      z.object({
        cents: z.number().int().min(1).describe("How much.\nNot */ less.").optional(),
        at: z.jsonDate(),
      });
    expect(signatureOf(signed(input, undefined, "pay.back"))).toBe(
      '"pay.back"(input: { /** How much. Not *\\/ less. @integer @minimum 1 */ cents?: number; /** @format date-time */ at: string })',
    );
  });

  test("declares a recursive type once", () => {
    expect(signatureOf(signed(tree))).toBe(
      "t(input: { from: Tree; to: Tree | null })\ntype Tree = { kids: Tree[] }",
    );
  });

  test("leaves a large part out by name, and keeps the small ones after it", () => {
    const input = (z) =>
      z.object({
        options: wide(z, 1000, z.number()).optional(),
        country: z.enum(range(500).map(String)),
        mode: z.enum(["once", "monthly"]),
      });
    expect(signatureOf(signed(input, (z) => z.object({ id: z.string() })))).toBe(
      't(input: { options?: InputOptions; country: InputCountry; mode: "once" | "monthly" }): { id: string }',
    );
  });

  test("cuts a wide input and a wide result, and keeps the required keys", () => {
    const build = (z) => {
      const keys = range(1000).map((index) => [`key${index}`, z.number().optional()]);
      return z.object({ ...Object.fromEntries(keys), mode: z.enum(["once", "monthly"]) });
    };
    const signature = signatureOf(signed(build, (z) => z.array(z.named("Row", () => build(z)))));
    const cut = String.raw`\{ key0\?: number; .*mode: "once" \| "monthly" /\* and 9\d\d more \*/ \}`;
    expect(signature).toMatch(RegExp(`^t\\(input: ${cut}\\): Row\\[\\]\ntype Row = ${cut}$`));
    expect(signature.length).toBeLessThanOrEqual(2000);
  });

  test("gives room to a required key before an optional one, and to the input before the result", () => {
    const input = (z) =>
      z.object({ may: wide(z, 80, z.null()).optional(), must: wide(z, 90, z.null()) });
    const result = (z) => z.object({ id: z.string(), more: wide(z, 80, z.null()) });
    expect(signatureOf(signed(input, result))).toMatch(
      /^t\(input: \{ may\?: InputMay; must: \{ key0: .* \}\): \{ id: string; more: ResultMore \}$/,
    );
  });

  test("does not walk a type that doubles at each level", () => {
    const input = (z) => range(80).reduce((inner) => z.object({ a: inner, b: inner }), z.null());
    expect(signatureOf(signed(input))).toMatch(/^t\(input: \{ a: \{ a: .{1500,1977} \}\)$/);
  });
});

describe("declarations", () => {
  test("accept and refuse values as the wire types do", () => {
    const input = (z) => z.object({ since: z.jsonDate().describe("From when."), tree: tree(z) });
    const result = (z) => z.object({ id: z.jsonBigint() });
    const text = declarationsOf([signed(input, result, "find", "Find a booking.\n\nQuickly.")]);
    expect(text).toContain(
      "  /**\n   * Find a booking.\n   *\n   * Quickly.\n   */\n  find: { input: FindInput; result: FindResult };",
    );
    const use = `
      type Find = Tools["find"];
      export const input: Find["input"] = { since: "", tree: { from: { kids: [{ kids: [] }] }, to: null } };
      // @ts-expect-error
      export const deep: Find["input"] = { since: "", tree: { from: { kids: [{}] }, to: null } };
      // @ts-expect-error
      export const result: Find["result"] = { id: 1 };`;
    expect(errorsIn(text, use)).toEqual([]);
  });

  test("type a record by its listed keys", () => {
    const schema = {
      type: "object",
      propertyNames: { enum: ["a", "b"] },
      additionalProperties: { type: "number" },
    };
    const text = declarationsOf([signed(schema)]);
    expect(text).toContain('[key in "a" | "b"]?: number;');
    expect(errorsIn(text)).toEqual([]);
  });
});

describe("for any schema, names and prose", () => {
  const words = ["a", "A", "a-b", "a_b", "404", "", "new", "class", "Tools", "constructor", "日本"];
  const traps = ["*/ oops", "**//", "@ts-expect-error", '"', "\\", "\u2028", "\r", "\n", "`${a}"];
  const text = fc.array(fc.constantFrom(...words, ...traps, "x".repeat(700)), { maxLength: 2 });
  const name = text.map((parts) => parts.join(""));
  const { schema, object } = fc.letrec((tie) => ({
    schema: fc
      .tuple(
        fc.oneof(
          { maxDepth: 4 },
          fc.record({ type: fc.constantFrom("string", "integer", "null", ["boolean", "null"]) }),
          fc.record({ enum: fc.array(fc.oneof(name, fc.integer()), { minLength: 1 }) }),
          fc.constantFrom({}, { not: {} }, { $ref: "#" }, { $ref: "#/$defs/Array" }),
          fc.record({ anyOf: fc.array(tie("schema"), { minLength: 1, maxLength: 3 }) }),
          fc.record(
            {
              type: fc.constant("array"),
              prefixItems: fc.array(tie("schema"), { maxLength: 2 }),
              items: tie("schema"),
              minItems: fc.nat(2),
            },
            { requiredKeys: ["type"] },
          ),
          tie("object"),
        ),
        name,
      )
      .map(([own, description]) => ({ ...(own as object), description })),
    object: fc.record(
      {
        type: fc.constant("object"),
        properties: fc.dictionary(name, tie("schema"), { maxKeys: 5 }),
        required: fc.array(name, { maxLength: 2 }),
        additionalProperties: tie("schema"),
      },
      { requiredKeys: ["type", "properties"] },
    ),
  }));
  const document = fc
    .tuple(object, schema)
    .map(([root, Array]) => ({ ...(root as object), $defs: { Array } }));
  const tools = fc
    .sample(fc.tuple(document, document, fc.constantFrom(...words), name), {
      seed: SEED,
      numRuns: 80 * SCALE,
    })
    .map((parts) => signed(...parts));

  test("the declarations compile", () => {
    expect(errorsIn(declarationsOf(tools))).toEqual([]);
  });

  test("a signature is TypeScript, of at most 2,000 characters", () => {
    for (const signature of tools.map(signatureOf)) {
      const [method, ...types] = signature.split("\n");
      const source = `interface Tools { ${method} }\n${types.join("\n")}`;
      const { parseDiagnostics } = ts.createSourceFile(
        "a.ts",
        source,
        ts.ScriptTarget.Latest,
      ) as never;
      expect([signature, parseDiagnostics]).toEqual([signature, []]);
      expect(signature.length).toBeLessThanOrEqual(2000);
    }
  });
});

import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { createAnalyzer } from "../../transformer/analyze.js";
import { createClassicCompiler } from "../../transformer/compiler/classic.js";
import { parseComment } from "../../transformer/model/comment.js";
import { interpret } from "../../transformer/model/doc.js";
import { parseOptions } from "../../transformer/model/options.js";
import { REPO } from "../support/repo.js";
import { compile, probeOf } from "../support/in-memory.js";

const IMPORT = 'import { tool, toolsOf } from "toolshape";';

test("a wide recursive union is not too deep", async () => {
  const kinds = Array.from({ length: 150 }, (_, index) => `"k${index}"`).join(" | ");
  const { send } = probeOf(`type Kind = ${kinds};
    type Tree = { [K in Kind]: { kind: K; slot?: { of?: K; child: Tree } } }[Kind];
    interface Input { root: Tree }`);
  const treeOf = (kind) => ({ root: { kind: "k1", slot: { child: { kind } } } });
  expect(await send(treeOf("k149"))).toEqual({ received: treeOf("k149") });
  expect(await send(treeOf("k150"))).toHaveProperty("feedback");
});

test.each([
  ["no tags", "type Count = number;", "Same<Count>", 0],
  [
    "tags that are plainly written",
    "/** @minimum 1 */ type Count = number;",
    "Partial<Record<string, Count[]>>",
    0,
  ],
  ["tags that go through a helper", "/** @minimum 1 */ type Count = number;", "Same<Count>", 1],
])("a project with %s takes only the programs that it needs", (_, alias, type, count) => {
  const { program, file } = compile(`${IMPORT} ${alias}
    type Same<T> = T extends infer U ? U : never;
    tool((input: { count: ${type} }) => input);`);
  const compiler = createClassicCompiler(ts, program);
  const withTexts = jest.spyOn(compiler, "withTexts");
  expect(createAnalyzer(compiler, parseOptions()).plan(file).problems).toEqual([]);
  expect(withTexts).toHaveBeenCalledTimes(count);
});

test.each([false, true])(
  '"infer" is advised for hidden results, with inferOutput %s',
  (inferOutput) => {
    const { program, file } = compile(`${IMPORT}
    declare function find(): Promise<{ users: { name: string; /** @hidden */ hash: string }[] }>;
    const bare = tool(find);
    const off = tool({ execute: find, output: false });
    const guarded = tool({ execute: find, output: "infer" });
    const harmless = tool(() => ({ name: "a" }));
    toolsOf({ find }, ["find"]);`);
    const analyzer = createAnalyzer(
      createClassicCompiler(ts, program),
      parseOptions({ inferOutput }),
    );
    expect(analyzer.adviseOn(file).map(({ code, message }) => [code, message])).toEqual(
      ["bare", "off", "find"].map((name) => [
        91403,
        expect.stringMatching(`^Tool "${name}": output property "users\\[\\].hash".*"infer"`),
      ]),
    );
  },
);

// As if they were the user's own: in node_modules nothing draws a warning.
test.each([
  "runtime",
  "transformer",
  "node_modules/openai/resources",
  "node_modules/@anthropic-ai/sdk/resources",
  "node_modules/@types/node",
])("the JSDoc in %s draws no warning", (folder) => {
  const blocks = fs
    .readdirSync(path.join(REPO, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .flatMap(
      (name) =>
        fs.readFileSync(path.join(REPO, folder, name), "utf8").match(/^ *\/\*\*\s[^]*?\*\//gm) ??
        [],
    );
  const warned = blocks.flatMap((block) =>
    interpret(parseComment([block.trim()]), parseOptions())
      .doubts.filter(({ on }) => on === "anything")
      .map(({ fault }) => `${fault.what}: ${block.slice(0, 200)}`),
  );
  expect(blocks.length).toBeGreaterThan(50);
  expect(warned).toEqual([]);
});

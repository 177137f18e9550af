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

const IMPORT = 'import { tool } from "toolshape";';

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
    "{ all: Count[]; some: Set<Count> | null }",
    0,
  ],
  ["tags that go through a helper", "/** @minimum 1 */ type Count = number;", "Same<Count>", 1],
])("a project with %s takes only the programs that it needs", (_, alias, type, count) => {
  const { program, file } = compile(`${IMPORT} ${alias}
    type Same<T> = T extends infer U ? U : never;
    tool((input: { count: ${type} }) => "");`);
  const compiler = createClassicCompiler(ts, program);
  const withTexts = jest.spyOn(compiler, "withTexts");
  expect(createAnalyzer(compiler, parseOptions()).plan(file).problems).toEqual([]);
  expect(withTexts).toHaveBeenCalledTimes(count);
});

test.each([
  ["other tags", "/** @maxLength 3 */ name: string", 0],
  ["a hiding tag", "/** @hidden */ name: string", 1],
])("an inferred result beside %s takes only the programs that it needs", (_, member, count) => {
  const { program, file } = compile(`${IMPORT}
    declare const user: { id: number; ${member} };
    tool(() => ({ id: user.id, users: [user] }));`);
  const compiler = createClassicCompiler(ts, program);
  const withTexts = jest.spyOn(compiler, "withTexts");
  expect(createAnalyzer(compiler, parseOptions()).plan(file).problems).toEqual([]);
  expect(withTexts).toHaveBeenCalledTimes(count);
});

test("a result of many types that refer to each other is read whole", () => {
  const types = Array.from(
    { length: 1200 },
    (_, index) =>
      `interface T${index} { key${index}: string; next?: T${(index + 1) % 1200}; far: T${(index * 7) % 1200}[] }`,
  );
  const { edits, problems } = compile(
    `${IMPORT} ${types.join("\n")} tool((): T0 => null!);`,
  ).plan();
  expect(problems).toEqual([]);
  expect(new Set(edits[0].text.match(/key\d+/g)).size).toBe(1200);
});

test("a result that expands without end is reported", () => {
  const { problems } = compile(`${IMPORT}
    interface Grow<T> { value: T; next?: Grow<T[]> }
    declare function grow(): Grow<1>;
    tool(grow);`).plan();
  expect(problems.map(({ code }) => code)).toEqual([91009]);
});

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

import { expectWatched, prepareForChanges, printedBy } from "../support/changes.js";
import { Consumer, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { inMatrix, matrix } from "../support/matrix.js";
import { NEWER_NODE, testOnNewerNode } from "../support/newer-node.js";
import { expectFresh, orderType, SOURCES, TSX, UNSUPPORTED } from "../support/orders.js";

const REGISTER = ["--import", "toolshape/register"];
const TSX_LAST = [...REGISTER, "--import", "tsx"];
const create = (files = {}, version: Version = "7") =>
  new Consumer({ ...SOURCES, ...files }, version);

/** Cold and then warm. All that reaches stdout is the program's own. */
function expectToRun(app, flags) {
  for (const result of [1, 2].map(() => app.run(...flags, "src/start.ts")))
    expect(succeeded(result)).toMatch(/^LISTED .*"maximum":9}.* END\nError: here\n.*main\.ts:3:/);
}

testOnNewerNode.each<Version>(["6", ...inMatrix("5.9", "7")])(
  "Node runs sources and keeps their lines, on TypeScript %s",
  (version) => expectToRun(create({}, version).on(NEWER_NODE), REGISTER),
);

describe.each([["this Node", process.execPath], ...inMatrix(["a newer Node", NEWER_NODE])])(
  "tsx on %s",
  (_name, node) => {
    test.each([
      ["module", "first", TSX],
      ["commonjs", "last", TSX_LAST],
      ...inMatrix(["module", "last", TSX_LAST], ["commonjs", "first", TSX]),
    ])("runs a %s project when it is imported %s", (type, _order, flags) =>
      expectToRun(create({ "package.json": { type } }).on(node), flags),
    );

    matrix(() => {
      test.each([
        ["module", "cts", TSX],
        ["module", "cts", TSX_LAST],
        ["commonjs", "mts", TSX],
        ["module", "tsx", TSX_LAST],
      ])("in a %s project, runs a .%s file saved on Windows, with %j", (type, ending, flags) => {
        const source = `\uFEFFimport { createRegistry, tool } from "toolshape";
          const one = tool((input: { /** Größe 😀 */ size: 1 }) => input);
          console.log(JSON.stringify(createRegistry({ tools: { one } }).list()));`;
        const app = create({
          "package.json": { type },
          [`src/one.${ending}`]: source.replaceAll("\n", "\r\n"),
        });
        expect(succeeded(app.on(node).run(...flags, `src/one.${ending}`))).toContain("Größe 😀");
      });
    });
  },
);

test("an inference error stops the program, warm too", () => {
  const app = create({ "src/types.ts": orderType(9, UNSUPPORTED) });
  for (const result of [1, 2].map(() => app.run(...TSX, "src/main.ts")))
    expect(result).toEqual({
      status: 1,
      stdout: "",
      output: expect.stringContaining('src/types.ts(4,3): error TS91002: Tool "order"'),
    });
});

test("finds calls under other names, of toolsOf, and in a file that the tsconfig leaves out", () => {
  const app = create({
    "src/kit.ts": 'export { tool as define, toolsOf as expose } from "toolshape";',
    "src/again.ts": 'export * from "./kit.ts";',
    "src/service.ts": `import { expose } from "./again.ts";
      export default expose({ move(column: "todo" | "done") { return column; } }, ["move"]);`,
    "scripts/try.ts": `import * as kit from "../src/again.ts";
      import { createRegistry } from "toolshape";
      import service from "../src/service.ts";
      const tools = { ...service, one: kit.define((input: { size: 1 }) => input) };
      console.log(JSON.stringify(createRegistry({ tools }).list()));`,
  });
  expect(succeeded(app.run(...TSX, "scripts/try.ts"))).toMatch(/"todo".*"size"/);
});

matrix(() => {
  test("says what to do when there is no tsconfig, or no compiler", () => {
    const app = create().on(NEWER_NODE);
    expect(app.remove("node_modules/typescript").run(...REGISTER, "src/main.ts").output).toContain(
      "TypeScript is not installed",
    );
    expect(app.remove("tsconfig.json").run(...REGISTER, "src/main.ts").output).toContain(
      "Run: npx toolshape init",
    );
  });

  test.each<Version>(["6", "7"])("node --test stays fresh, on TypeScript %s", async (version) => {
    const source = 'import test from "node:test";\nimport "./main.ts";\ntest("loads", () => {});';
    const app = create({ "src/main.test.ts": source }, version).on(NEWER_NODE);
    await expectFresh(app, () => app.run(...REGISTER, "--test", "src/main.test.ts").output);
  });

  describe.each([
    ["node --watch", NEWER_NODE, REGISTER],
    ["node --watch with tsx", process.execPath, TSX],
  ])("%s", (_name, node, flags) => {
    test("restarts a server for each change to its types", async () => {
      const server = 'import "./main.ts";\n(globalThis as any).setInterval(() => {}, 1000);';
      const app = prepareForChanges(create({ "src/server.ts": server }).on(node));
      const watcher = app.start("--watch", ...flags, "src/server.ts");
      await expectWatched(app, watcher, printedBy(watcher));
    });

    test("from a warm cache, restarts a program that has ended or failed", async () => {
      const app = create().on(node);
      succeeded(app.run(...flags, "src/main.ts"));
      const watcher = app.start("--watch", ...flags, "src/main.ts");
      try {
        for (const [files, expected] of [
          [{}, /"maximum":9}[^]*Completed running/],
          [{ "src/types.ts": orderType(5, UNSUPPORTED) }, /TS91002[^]*Failed running/],
          [{ "src/types.ts": orderType(80) }, /"maximum":80}[^]*Completed running/],
          [{ "src/barrel.ts": 'export type { Order } from "./new.js";' }, /TS91[^]*Failed running/],
          [{ "src/new.ts": orderType(80) }, /"maximum":80}[^]*Completed running/],
          [{ "tsconfig.json": "{ ]" }, /tsconfig\.json[^]*Failed running/],
          [{ "tsconfig.json": tsconfig() }, /"maximum":80}[^]*Completed running/],
        ]) {
          app.write(files);
          await watcher.until(expected);
        }
      } finally {
        watcher.stop();
      }
    });
  });
});

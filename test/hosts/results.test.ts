// A result is written by its type, so every host must notice a change to that, however far away.
import { Consumer, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { inMatrix, matrix } from "../support/matrix.js";
import { BUNDLE_SCRIPT, buildAndRun, nextBuild, TSX } from "../support/orders.js";

const row = (tag) => ({
  "src/row.ts": `export interface Row {\n  id: number;\n  /** ${tag} */\n  salt: string;\n}\n`,
});
// No type is written here: the result's keys follow from this body alone.
const store = (more) => ({
  "src/store.ts": `import type { Row } from "./row.js";
const row: Row = { id: 1, salt: "s" };
export function load() {\n  return { row${more} };\n}\n`,
});

const FILES = {
  ...row("Stays with us."),
  ...store(""),
  ...BUNDLE_SCRIPT,
  "package.json": {
    jest: {
      transform: { "\\.ts$": "toolshape/jest" },
      moduleNameMapper: { "^(\\.\\.?/.*)\\.js$": "$1" },
      cacheDirectory: "<rootDir>/.cache",
      watchman: false,
    },
  },
  "src/service.ts": 'import { load } from "./store.js";\nexport const find = async () => load();\n',
  "src/main.ts": `import { createRegistry, tool } from "toolshape";
import { find } from "./service.js";
export const done = createRegistry({ tools: { find: tool(find) } }).call("find").then((result) =>
  (globalThis as any).console.log("SENT " + JSON.stringify(result.structuredContent)));\n`,
  "main.test.js": 'test("calls", () => require("./src/main.ts").done);',
};

const EDITS = [
  [{}, '{"row":{"id":1,"salt":"s"}}'],
  [row("@hidden"), '{"row":{"id":1}}'],
  [store(", count: 2"), '{"row":{"id":1},"count":2}'],
  [store(", total: 3"), '{"row":{"id":1},"total":3}'],
] as const;

const create = (version: Version) =>
  new Consumer(
    { ...FILES, "tsconfig.json": tsconfig({ incremental: true, isolatedModules: true }) },
    version,
  );

const fromSource = (app) => succeeded(app.run(...TSX, "src/main.ts"));

test.each([
  ["register", "7", fromSource],
  ...inMatrix(
    ["register", "6", fromSource],
    ["tspc --incremental", "6", (app) => buildAndRun(app, "tspc")],
    ["tspc -b", "6", (app) => buildAndRun(app, "tspc", "-b")],
    ["esbuild", "7", (app) => buildAndRun(app, "bundle.mjs", "esbuild")],
    ["Jest", "6", (app) => app.run("jest", "-i").output],
  ),
])("%s, on TypeScript %s, follows a hiding tag and an inferred return type", (_, version, go) => {
  const app = create(version);
  for (const [files, sent] of EDITS) expect(go(app.write(files))).toContain(`SENT ${sent}`);
});

test("so does a watcher, which keeps plans from one program to the next", async () => {
  const app = create("6");
  const watcher = app.start("toolshape", "build", "--watch");
  try {
    for (const [files, sent] of EDITS)
      expect(await nextBuild(app.write(files), watcher)).toContain(`SENT ${sent}`);
  } finally {
    watcher.stop();
  }
});

matrix(() => {
  test("tspc -b follows a type that is inferred from a call into a package", () => {
    const app = create("6").write({
      "src/store.ts": 'import { get } from "vendor";\nexport const load = () => ({ got: get() });',
      "node_modules/vendor/index.js": "exports.get = () => ({ id: 1 });",
    });
    for (const [type, sent] of [
      ["string", "undefined"],
      ["{ id: number }", '{"got":{"id":1}}'],
    ]) {
      app.write({ "node_modules/vendor/index.d.ts": `export function get(): ${type};` });
      expect(buildAndRun(app, "tspc", "-b")).toContain(`SENT ${sent}`);
    }
  });
});

import { Consumer, PLUGIN, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { inMatrix, matrix } from "../support/matrix.js";
import { BUNDLE_SCRIPT, nextBuild, ORDERS, orderType, TSX } from "../support/orders.js";

const MISSPELT = "/** @maxlength 3 */ code?: string;";
const WARNING = /^src\/types\.ts\(4,\d+\): warning TS91\d{3}: Tool "order".*"code".*@maxLength/;
const TEST = 'import "./main.js";\ndeclare const test: any;\ntest("loads", () => {});\n';

const create = (options = {}, version: Version = "6") =>
  new Consumer(
    {
      ...ORDERS,
      ...BUNDLE_SCRIPT,
      "src/types.ts": orderType(9, MISSPELT),
      "tsconfig.json": tsconfig({ isolatedModules: true, ...options }),
    },
    version,
  );

function expectOneWarning(result) {
  succeeded(result);
  expect(result.output.match(/.*warning TS.*/g)).toEqual([expect.stringMatching(WARNING)]);
}

test.each<[string, string[], object?, Version?]>(
  [
    ["tspc", ["tspc"]],
    ["toolshape build on TypeScript 7", ["toolshape", "build"], {}, "7"],
    ...inMatrix(
      ["tspc --noEmit", ["tspc", "--noEmit"]],
      ["the bare entry", ["tspc"], { plugins: [{ transform: PLUGIN.transform }] }],
      ["toolshape build", ["toolshape", "build"]],
      ...["vite", "rollup", "rolldown", "webpack", "rspack"].map((name) => [
        name,
        ["bundle.mjs", name],
      ]),
    ),
  ].map(([name, command, options = {}, version = "6"]) => [name, command, options, version]),
)("%s prints a warning once, and passes", (_name, command, options, version) =>
  expectOneWarning(create(options, version).run(...command)),
);

test.each([
  ["register", [...TSX, "src/main.ts"]],
  ...inMatrix(
    ["esbuild", ["bundle.mjs", "esbuild"]],
    ["tspc --incremental", ["tspc", "--incremental"]],
    ["toolshape build", ["toolshape", "build"]],
  ),
])("%s prints it again when it has nothing to redo", (name, command) => {
  const app = create({ incremental: true }, name === "register" ? "7" : "6");
  for (const result of [app.run(...command), app.run(...command)]) {
    expectOneWarning(result);
    if (name === "register") expect(result.stdout).not.toContain("warning");
  }
});

test.each([["--runInBand"], ...inMatrix(["--maxWorkers=2"])])(
  "Jest prints it once for all its test files, with %s",
  (flag) => {
    const jest = {
      transform: { "\\.ts$": "toolshape/jest" },
      moduleNameMapper: { "^(\\.\\.?/.*)\\.js$": "$1" },
      cacheDirectory: "<rootDir>/.cache",
      watchman: false,
    };
    const app = create().write({
      "package.json": { jest },
      "src/a.test.ts": TEST,
      "src/b.test.ts": TEST,
    });
    expectOneWarning(app.run("jest", flag));
  },
);

matrix(() => {
  test.each([["tspc"], ["toolshape", "build"], ["bundle.mjs", "esbuild"]].map((each) => [each]))(
    '%j fails under warnings: "error"',
    (command) => {
      const app = create({ plugins: [{ ...PLUGIN, warnings: "error" }] });
      const { status, output } = app.run(...command);
      expect(status).toBeGreaterThan(0);
      expect(output).toMatch(/types\.ts\(4,\d+\): error TS91\d{3}.*@maxLength/);
    },
  );

  test("a watcher prints it with each build, until it is mended", async () => {
    const app = create();
    const watcher = app.start("tspc", "--watch");
    const warnings = async () => (await nextBuild(app, watcher)).match(/warning TS/g)?.length ?? 0;
    try {
      expect(await warnings()).toBe(1);
      app.write({ "src/types.ts": orderType(8, MISSPELT) });
      expect(await warnings()).toBe(1);
      app.write({ "src/types.ts": orderType(8) });
      expect(await warnings()).toBe(0);
    } finally {
      watcher.stop();
    }
  });
});

test("a host that leaves out an ambient file, as ts-node does, is refused if a schema rests on it", () => {
  const script = `
    const ts = require("typescript");
    const json = require("./tsconfig.json");
    const { options, fileNames } = ts.parseJsonConfigFileContent(json, ts.sys, __dirname, {}, __dirname + "/tsconfig.json");
    for (const roots of [fileNames, [__dirname + "/src/other.ts"], [__dirname + "/src/main.ts"]]) {
      require("toolshape/transformer")(ts.createProgram(roots, options), undefined, {}, { ts }).emit();
      console.log("built");
    }`;
  const app = new Consumer({
    ...ORDERS,
    "src/place.ts": `interface Empty {}\ndeclare global { interface Extras extends Empty {} }\n${ORDERS["src/place.ts"]}`,
    "host.cjs": script,
  });
  expect(app.run("host.cjs")).toMatchObject({
    status: 1,
    stdout: "built\nbuilt\n",
    output: expect.stringMatching(/src.main\.ts rest on .*src.ambient\.d\.ts.*--files\./),
  });
});

import { readConfig, withReferences } from "../../transformer/hosts/project/tsconfig.js";
import { Consumer, PLUGIN, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { inMatrix } from "../support/matrix.js";
import { buildAndRun, ORDERS, SOURCES, TSX } from "../support/orders.js";

const utf16 = (value) => Buffer.from(`\uFEFF${JSON.stringify(value)}`, "utf16le");
const CONFIG = { compilerOptions: { outDir: "größe" }, references: [{ path: ".\\lib" }] };
const TEXT = JSON.stringify(CONFIG, null, "\t");

test.each([
  ["with a byte-order mark and CRLF", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
  ["with comments and a last comma", `// Mine.\n${TEXT.replace(/\n}$/, ", /* End. */ }")}`],
  ["as UTF-16", utf16(CONFIG)],
  ["as big-endian UTF-16", utf16(CONFIG).swap16()],
])("a tsconfig saved %s is read the same", (_name, saved) => {
  const app = new Consumer({ "tsconfig.json": saved, "lib/tsconfig.json": "" });
  const configPath = app.path("tsconfig.json");
  expect(readConfig(configPath)).toEqual(CONFIG);
  expect(withReferences(configPath)).toEqual([app.path("lib/tsconfig.json"), configPath]);
});

test("bases come from files and packages, and the last wins", () => {
  const options = (compilerOptions) => ({ compilerOptions });
  const app = new Consumer({
    "tsconfig.json": { extends: ["./configs/my base", "plain", "by-field", "by-exports/strict"] },
    "configs/my base.json": utf16({
      ...options({ a: 1, b: 1 }),
      include: ["${configDir}/src", "x"],
    }),
    "node_modules/plain/package.json": {},
    "node_modules/plain/tsconfig.json": options({ b: 2 }),
    "node_modules/by-field/package.json": { tsconfig: "base.json" },
    "node_modules/by-field/base.json": options({ c: 3 }),
    "node_modules/by-exports/package.json": { exports: { "./strict": "./lib/strict.json" } },
    "node_modules/by-exports/lib/strict.json": options({ d: 4 }),
  });
  expect(readConfig(app.path("tsconfig.json"))).toEqual({
    compilerOptions: { a: 1, b: 2, c: 3, d: 4 },
    include: [app.path("src"), app.path("configs/x")],
  });
});

test.each([
  ['{\n  "files": [] "references": []\n}', /tsconfig\.json: CommaExpected on line 2/],
  ["[]", /must hold an object/],
  [{ extends: "./absent" }, /extends "\.\/absent", which was not found/],
  [{ extends: "./tsconfig.json" }, /extend each other/],
  [{ references: [{ path: "." }] }, /form a cycle/],
  [{ references: ["lib"] }, /each reference needs a "path"/],
  [{ references: [{ path: "absent" }] }, /absent does not exist/],
])("%j is refused with its cause", (saved, cause) =>
  expect(() =>
    withReferences(new Consumer({ "tsconfig.json": saved }).path("tsconfig.json")),
  ).toThrow(cause),
);

describe.each<Version>(["7", ...inMatrix("6")])("on TypeScript %s", (version) => {
  const saved = {
    "tsconfig.json": utf16({ files: [], references: [{ path: "./tsconfig.app.json" }] }),
    "tsconfig.app.json": utf16(tsconfig({ plugins: [{ ...PLUGIN, inferOutput: true }] })),
  };

  test("UTF-16 files keep their references and options", () => {
    const app = new Consumer({ ...ORDERS, ...saved }, version);
    expect(buildAndRun(app, "toolshape", "build")).toContain("outputSchema");
    // Through the loader alone, since no bundler can read such a file for itself.
    const script = `const context = { resource: require("path").resolve("src/main.ts"), getOptions: () => ({}), callback: (_, code) => console.log(code) };
      for (const name of ["addDependency", "addContextDependency", "cacheable"]) context[name] = () => {};
      require("toolshape/loader").call(context, require("fs").readFileSync(context.resource, "utf8"));`;
    expect(succeeded(app.run("-e", script))).toContain("output:");
  });

  test("a wrong option is named with its place", () => {
    const saved = '{\n  "compilerOptions": { "strict": "yes" }\n}';
    const app = new Consumer({ ...SOURCES, "tsconfig.json": saved }, version);
    expect(app.run(...TSX, "src/main.ts").output).toMatch(/tsconfig\.json\(2,34\): .*'strict'/);
  });

  test("toolshape build says that it skips another plugin, but for the editor's", () => {
    const plugins = [PLUGIN, { name: "toolshape/editor" }, { transform: "typia/lib/transform" }];
    const app = new Consumer({ ...ORDERS, "tsconfig.json": tsconfig({ plugins }) }, version);
    expect(succeeded(app.run("toolshape", "build"))).toMatch(
      /^tsconfig\.json: warning: "toolshape build" skips the plugin "typia\/lib\/transform"\..*\n$/,
    );
  });
});

import fs from "node:fs";
import { parse } from "jsonc-parser";
import { withOurEntries, withSettings } from "../../transformer/hosts/cli/edit-config.js";
import { Consumer, PLUGIN, succeeded, type Version } from "../support/consumer.js";
import { inMatrix } from "../support/matrix.js";

const TRANSFORMER = '{ "transform": "toolshape/transformer", "transformProgram": true }';
const EDITOR = '{ "name": "toolshape/editor" }';
const MAIN = 'import { tool } from "toolshape";\ntool((input: { n: number }) => input);';

const pluginsIn = (text) => parse(text.replace("\uFEFF", ""))?.compilerOptions?.plugins ?? [];
const edited = (text) =>
  withSettings(Buffer.from(text), { plugins: withOurEntries(pluginsIn(text)) });

function withoutConfig(files = {}, version: Version = "6") {
  const app = new Consumer({ "package.json": { type: "module" }, ...files }, version);
  fs.rmSync(app.path("tsconfig.json"));
  return app;
}

describe("a tsconfig that exists", () => {
  test.each([
    ["{}", []],
    ["", []],
    ["// Later.\n", []],
    ['{\n  "compilerOptions": {\n  }\n}', []],
    ['{ "compilerOptions": { "plugins": [/* Mine. */ { "name": "x" }] } }', [{ name: "x" }]],
    [`{ "compilerOptions": { "plugins": [\n\t${TRANSFORMER} // Mine.\n] } }`, []],
    [`{ "compilerOptions": { "plugins": [${EDITOR},] } }`, []],
    ['{ "compilerOptions": { "plugins": [{ "transform": "toolshape/transformer" }] } }', []],
  ])("adds to %j, keeps its comments, and then has no more to add", (before, others) => {
    const after = edited(before);
    const wanted = [PLUGIN, JSON.parse(EDITOR), ...others];
    expect(pluginsIn(after)).toEqual(expect.arrayContaining(wanted));
    expect(pluginsIn(after)).toHaveLength(wanted.length);
    expect(after.match(/\w+\./g)).toEqual(before.match(/\w+\./g));
    expect(edited(after)).toBe(after);
  });

  test("keeps a byte-order mark, tabs, line ends and the other lines", () => {
    const start = '\uFEFF{\r\n\t"compilerOptions": {\r\n';
    const end = '\t\t/* Réglages */\r\n\t\t"lib": ["a","b"], // Too.\r\n\t}\r\n}\r\n';
    const lines = JSON.stringify([PLUGIN, JSON.parse(EDITOR)], null, "\t").split("\n");
    expect(edited(start + end)).toBe(`${start}\t\t"plugins": ${lines.join("\r\n\t\t")},\r\n${end}`);
  });

  test("keeps inherited plugins and options, and adds nothing that is inherited", () => {
    const inherited = [{ ...PLUGIN, inferOutput: true }, { name: "x" }];
    const app = new Consumer({
      "base.json": { compilerOptions: { plugins: inherited } },
      "tsconfig.json": { extends: "./base.json" },
    });
    succeeded(app.run("toolshape", "init"));
    const { plugins } = JSON.parse(app.read("tsconfig.json")).compilerOptions;
    expect(plugins).toEqual([JSON.parse(EDITOR), ...inherited]);
    app.write({
      "base.json": { compilerOptions: { plugins, types: ["jest"] } },
      "tsconfig.json": '{ "extends": "./base.json" }',
    });
    expect(succeeded(app.run("toolshape", "init"))).toContain("already");
    expect(app.read("tsconfig.json")).toBe('{ "extends": "./base.json" }');
  });

  const LINES = '"plugins": [{"transform":"toolshape/transformer"';
  test.each([
    ["broken JSON", Buffer.from('{\n"compilerOptions": {\n"strict" true } }'), "line 3"],
    ["a wrong value", Buffer.from('{ "compilerOptions": { "plugins": {} } }'), LINES],
    ["options that are a list", Buffer.from('{ "compilerOptions": [] }'), LINES],
    ["a key twice", Buffer.from('{ "compilerOptions": {}, "compilerOptions": {} }'), LINES],
    ["Latin-1", Buffer.from("{} // Réglages", "latin1"), LINES],
    ["UTF-16", Buffer.from("\uFEFF{}", "utf16le"), LINES],
  ])("leaves a file with %s as it is, and says what to do", (_, bytes, advice) => {
    const app = new Consumer({ "tsconfig.json": bytes });
    expect(app.run("toolshape", "init")).toMatchObject({
      status: 1,
      output: expect.stringContaining(advice),
    });
    expect(fs.readFileSync(app.path("tsconfig.json"))).toEqual(bytes);
  });

  test.each<Version>(["6", ...inMatrix("5.9", "7")])(
    "sets up what tsc --init writes, on TypeScript %s",
    (version) => {
      const app = withoutConfig({ "main.ts": `${MAIN}\nconsole.log(process.env.HOME);` }, version);
      succeeded(app.run("tsc", "--init"));
      const advice = succeeded(app.run("toolshape", "init"));
      expect(advice).not.toContain("To do");
      expect(advice).toContain(version === "7" ? "npx toolshape build" : "npx tspc");
      succeeded(version === "7" ? app.run("toolshape", "build") : app.run("tspc"));
      expect(app.read("main.js")).toContain("z.object({ n: z.number() })");
    },
  );

  test("says what is missing, and how to mend it", () => {
    const app = new Consumer({ "tsconfig.json": {} }, "5.9");
    fs.rmSync(app.path("node_modules/ts-patch"), { recursive: true });
    fs.rmSync(app.path("node_modules/@modelcontextprotocol"));
    expect(succeeded(app.run("toolshape", "init"))).toMatch(
      /"strictNullChecks": true.*npx toolshape build.*-D ts-patch@3.*-D @modelcontextprotocol\/client && npx toolshape call/s,
    );
  });
});

describe("no tsconfig", () => {
  test.each<Version>(["6", ...inMatrix("5.9", "7")])(
    "writes one that builds, on TypeScript %s",
    (version) => {
      const app = withoutConfig({ "main.ts": `${MAIN}\nprocess.exitCode = 0;` }, version);
      expect(succeeded(app.run("toolshape", "init"))).toMatch(
        /^Wrote tsconfig.json.\n(?!To do).*: npx toolshape call server.ts\n$/s,
      );
      expect(succeeded(app.run("toolshape", "init"))).toContain("already");
      expect(app.run("toolshape", "build")).toMatchObject({ status: 0, output: "" });
      expect(app.read("dist/main.js")).toContain("z.object({ n: z.number() })");
    },
  );

  test("names Node's types only if they are installed, and takes a folder", () => {
    const app = withoutConfig({ "my api/main.ts": MAIN });
    fs.rmSync(app.path("node_modules/@types"));
    expect(succeeded(app.run("toolshape", "init", "-p", "my api"))).toContain("-D @types/node");
    expect(JSON.parse(app.read("my api/tsconfig.json")).compilerOptions).not.toHaveProperty(
      "types",
    );
  });

  test("the other commands point to init", () => {
    expect(withoutConfig().run("toolshape", "check").output).toContain("npx toolshape init");
  });
});

test.each(["esbuild", "jest", ...inMatrix("vite", "rollup", "webpack", "rspack")])(
  "%s passes over the editor's entry",
  (host) => {
    const app = withoutConfig({
      "package.json": { jest: { transform: { "\\.ts$": "toolshape/jest" }, watchman: false } },
      "bundle.mjs": fs.readFileSync(`${__dirname}/../support/bundle.mjs`, "utf8"),
      "src/main.ts": `import { tool } from "toolshape";
console.log("Refused:", !tool((input: { n: number }) => input).input.safeParse({}).success);`,
      "main.test.js": 'test("loads", () => void require("./src/main.ts"));',
    });
    app.write({
      "tsconfig.json": `{ "compilerOptions": { "module": "nodenext", "isolatedModules": true, "rootDir": "src", "skipLibCheck": true, "plugins": [${EDITOR}, ${TRANSFORMER}] } }`,
    });
    const built = host === "jest" ? app.run("jest", "-i") : app.run("bundle.mjs", host);
    expect(built).toMatchObject({ status: 0, output: expect.not.stringContaining("editor") });
    expect((host === "jest" ? built : app.run("out/main.js")).output).toContain("Refused: true");
  },
);

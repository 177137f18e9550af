import fs from "node:fs";
import { withPluginEntries } from "../../transformer/hosts/cli/edit-config.js";
import { Consumer, PLUGIN, succeeded, type Version } from "../support/consumer.js";
import { inMatrix } from "../support/matrix.js";

const TRANSFORMER = '{ "transform": "toolshape/transformer", "transformProgram": true }';
const EDITOR = '{ "name": "toolshape/editor" }';
const BOTH = `${TRANSFORMER}, ${EDITOR}`;
const MAIN = 'import { tool } from "toolshape";\ntool((input: { n: number }) => input);';

const edited = (bytes, inherited = []) => withPluginEntries(bytes, "tsconfig.json", inherited);

function withoutConfig(files = {}, version: Version = "6") {
  const app = new Consumer({ "package.json": { type: "module" }, ...files }, version);
  fs.rmSync(app.path("tsconfig.json"));
  return app;
}

describe("a tsconfig that exists", () => {
  test.each([
    ["{}", `{ "compilerOptions": { "plugins": [${BOTH}] } }`],
    [
      '\uFEFF{\r\n\t"compilerOptions": { // Mine.\r\n\t\t/* Keep. */\r\n\t\t"strict": true, // Too.\r\n\t}\r\n}\r\n',
      `\uFEFF{\r\n\t"compilerOptions": { // Mine.\r\n\t\t"plugins": [${BOTH}],\r\n\t\t/* Keep. */\r\n\t\t"strict": true, // Too.\r\n\t}\r\n}\r\n`,
    ],
    [
      '{\n  "compilerOptions": {\n  }\n}',
      `{\n  "compilerOptions": {\n    "plugins": [${BOTH}]\n  }\n}`,
    ],
    [
      '{ "compilerOptions": { "plugins": [{ "name": "x" }] } }',
      `{ "compilerOptions": { "plugins": [${BOTH}, { "name": "x" }] } }`,
    ],
    [
      `{ "compilerOptions": { "plugins": [\n\t${TRANSFORMER} // Mine.\n] } }`,
      `{ "compilerOptions": { "plugins": [\n\t${EDITOR},\n\t${TRANSFORMER} // Mine.\n] } }`,
    ],
    [
      `{ "compilerOptions": { "plugins": [${EDITOR}] } }`,
      `{ "compilerOptions": { "plugins": [${BOTH}] } }`,
    ],
    [
      '{ "compilerOptions": { "plugins": [{ "transform": "toolshape/transformer" }] } }',
      `{ "compilerOptions": { "plugins": [${EDITOR}, { "transformProgram": true, "transform": "toolshape/transformer" }] } }`,
    ],
    [
      '{ "compilerOptions": {}, "compilerOptions": {} }',
      `{ "compilerOptions": {}, "compilerOptions": { "plugins": [${BOTH}] } }`,
    ],
  ])("adds to %j and keeps the rest", (before, after) => {
    expect(edited(Buffer.from(before)).toString()).toBe(after);
    expect(edited(Buffer.from(after)).toString()).toBe(after);
  });

  test.each([
    ["UTF-8", (text) => Buffer.from(text)],
    ["Latin-1", (text) => Buffer.from(text, "latin1")],
    ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["big-endian UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ])("stays in %s", (_, encode) => {
    const text = (member) => `{ // Réglages\r\n${member}\t"include": ["café"]\r\n}`;
    const plugins = `[${BOTH}, { "name": "\\u65e5" }]`;
    expect(edited(encode(text("")), [{ name: "日" }])).toEqual(
      encode(text(`\t"compilerOptions": { "plugins": ${plugins} },\r\n`)),
    );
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
      "base.json": { compilerOptions: { plugins } },
      "tsconfig.json": '{ "extends": "./base.json" }',
    });
    expect(succeeded(app.run("toolshape", "init"))).toContain("already");
    expect(app.read("tsconfig.json")).toBe('{ "extends": "./base.json" }');
  });

  test.each([
    ['{\n"compilerOptions": {\n"strict" true } }', "line 3"],
    ["", "tsconfig.json is empty. Put {} in it"],
    ["\uFEFF\r\n", "tsconfig.json is empty. Put {} in it"],
    ["// Later.\n", "is empty, apart from comments"],
    ['{ "compilerOptions": { "plugins": {} } }', '"plugins" a list'],
  ])("leaves %j as it is, and says why", (text, cause) => {
    const app = new Consumer({ "tsconfig.json": text });
    expect(app.run("toolshape", "init")).toMatchObject({
      status: 1,
      output: expect.stringContaining(cause),
    });
    expect(app.read("tsconfig.json")).toBe(text);
  });

  test.each<Version>(["6", ...inMatrix("5.9", "7")])(
    "sets up what tsc --init writes, on TypeScript %s",
    (version) => {
      const app = withoutConfig({ "main.ts": MAIN }, version);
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
    succeeded(app.run("toolshape", "init", "-p", "my api"));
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

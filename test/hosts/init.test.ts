import fs from "node:fs";
import { withPluginEntry } from "../../transformer/hosts/cli/edit-config.js";
import { Consumer, PLUGIN, succeeded, type Version } from "../support/consumer.js";
import { inMatrix } from "../support/matrix.js";

const ENTRY = '{ "transform": "toolshape/transformer", "transformProgram": true }';

describe("init", () => {
  test.each([
    ["{}", `{ "compilerOptions": { "plugins": [${ENTRY}] } }`],
    [
      '\uFEFF{\r\n\t"compilerOptions": { // Mine.\r\n\t\t/* Keep. */\r\n\t\t"strict": true, // Too.\r\n\t}\r\n}\r\n',
      `\uFEFF{\r\n\t"compilerOptions": { // Mine.\r\n\t\t"plugins": [${ENTRY}],\r\n\t\t/* Keep. */\r\n\t\t"strict": true, // Too.\r\n\t}\r\n}\r\n`,
    ],
    [
      '{\n  "compilerOptions": {\n  }\n}',
      `{\n  "compilerOptions": {\n    "plugins": [${ENTRY}]\n  }\n}`,
    ],
    [
      '{ "compilerOptions": { "plugins": [{ "name": "x" }] } }',
      `{ "compilerOptions": { "plugins": [${ENTRY}, { "name": "x" }] } }`,
    ],
    [
      '{ "compilerOptions": { "plugins": [{ "transform": "toolshape/transformer" }] } }',
      '{ "compilerOptions": { "plugins": [{ "transformProgram": true, "transform": "toolshape/transformer" }] } }',
    ],
  ])("adds to %j and keeps the rest", (before, after) => {
    expect(withPluginEntry(before, "tsconfig.json", [])).toBe(after);
    expect(withPluginEntry(after, "tsconfig.json", [])).toBe(after);
  });

  test("keeps inherited plugins, and adds nothing that is inherited", () => {
    const app = new Consumer({
      "base.json": { compilerOptions: { plugins: [{ name: "x" }] } },
      "tsconfig.json": { extends: "./base.json" },
    });
    succeeded(app.run("toolshape", "init"));
    expect(JSON.parse(app.read("tsconfig.json")).compilerOptions.plugins).toEqual([
      PLUGIN,
      { name: "x" },
    ]);
    app.write({
      "base.json": { compilerOptions: { plugins: [PLUGIN] } },
      "tsconfig.json": '{ "extends": "./base.json" }',
    });
    expect(succeeded(app.run("toolshape", "init"))).toContain("already");
    expect(app.read("tsconfig.json")).toBe('{ "extends": "./base.json" }');
  });

  test("leaves a broken file as it is", () => {
    const app = new Consumer({ "tsconfig.json": '{\n"compilerOptions": {\n"strict" true } }' });
    expect(app.run("toolshape", "init")).toMatchObject({
      status: 1,
      output: expect.stringContaining("line 3"),
    });
    expect(app.read("tsconfig.json")).toBe('{\n"compilerOptions": {\n"strict" true } }');
  });

  test.each<Version>(["6", ...inMatrix("5.9", "7")])(
    "sets up what tsc --init writes, on TypeScript %s",
    (version) => {
      const app = new Consumer(
        {
          "package.json": { type: "module" },
          "main.ts": 'import { tool } from "toolshape";\ntool((input: { n: number }) => input);',
        },
        version,
      );
      fs.rmSync(app.path("tsconfig.json"));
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
    expect(succeeded(app.run("toolshape", "init"))).toMatch(
      /"strictNullChecks": true.*npm install -D ts-patch@3/s,
    );
  });
});

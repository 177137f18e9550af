import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CHANGES, prepareForChanges } from "../support/changes.js";
import { Consumer, PLUGIN, run, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { inMatrix, matrix } from "../support/matrix.js";
import { orderType, SOURCES } from "../support/orders.js";

const FOLDER = "node_modules/.cache/toolshape";

// Loads src/main.ts as `register` does. The module that drives either compiler is loaded on a miss alone.
const LOAD = `const hosts = "./node_modules/toolshape/dist/transformer/hosts/";
const { SourceRunner } = require(hosts + "register/runner.js");
const source = new SourceRunner().sourceOf(process.argv[2] ?? "src/main.ts");
const isCold = require.resolve(hosts + "project/on-miss.js") in require.cache;
console.log(isCold ? "COLD" : "WARM", source);`;

const create = (version: Version = "7", files = {}) =>
  new Consumer({ ...SOURCES, "load.cjs": LOAD, ...files }, version);
const load = (app, ...args) => succeeded(app.run("load.cjs", ...args));
const entries = (app) => fs.readdirSync(app.path(FOLDER)).map((name) => `${FOLDER}/${name}`);
const cold = (text) => expect.stringMatching(new RegExp(`^COLD [^]*${text}`));
const warm = (text) => expect.stringMatching(new RegExp(`^WARM [^]*${text}`));
const bound = (maximum) => `\\b${maximum}\\b`;

describe.each<Version>(["7", ...inMatrix("6")])("on TypeScript %s", (version) => {
  test("each change to what a plan rests on is a miss, and the next start is warm", async () => {
    const app = prepareForChanges(create(version));
    expect([load(app), load(app)]).toEqual([cold("first"), warm("first")]);
    for (const [key, change] of Object.entries(CHANGES)) {
      await change(app);
      expect([load(app), load(app)]).toEqual([cold(key), warm(key)]);
    }
  });

  matrix(() => {
    test("so is an edit to a tag that keeps the file's size and date, and a new option", async () => {
      const app = create(version);
      const save = (maximum) => {
        app.write({ "src/types.ts": orderType(maximum) });
        fs.utimesSync(app.path("src/types.ts"), 1e9, 1e9);
      };
      save(71);
      // Until then a file is compared by its text.
      await sleep(3000);
      expect([load(app), load(app)]).toEqual([cold(bound(71)), warm(bound(71))]);
      save(72);
      await sleep(3000);
      expect(load(app)).toEqual(cold(bound(72)));
      app.write({ "tsconfig.json": tsconfig({ plugins: [{ ...PLUGIN, inferOutput: true }] }) });
      expect(load(app)).toEqual(cold("output"));
    });
  });
});

test("an edit that no tool can see stays warm, unless it may add a tool or a global", () => {
  const app = create("7", { "src/aside.ts": "export const a = 1;" });
  const after = (text) => load(app.write({ "src/aside.ts": text }));
  load(app);
  expect(after("export const b = String(2);")).toMatch(/^WARM/);
  expect(after("export {};\ndeclare global { interface Extras { rush?: 1 } }")).toEqual(
    cold("rush"),
  );
});

test("an edit is replanned on the last log, which still covers every later change", async () => {
  const app = prepareForChanges(create());
  load(app);
  await CHANGES.byEdit(app);
  expect(load(app)).toEqual(cold("byEdit"));
  await CHANGES.byField(app);
  expect(load(app)).toEqual(cold("byField"));

  // A new import makes the compiler look for a file that the last log knows nothing of.
  app.write({
    "lib/later.d.ts": "export interface Near { byImport?: 1 }",
    "src/near.ts": 'export type { Near } from "../lib/later.js";',
  });
  expect(load(app)).toEqual(cold("byImport"));
  app.write({ "lib/later.ts": "export interface Near { byNearerFile?: 1 }" });
  expect([load(app), load(app)]).toEqual([cold("byNearerFile"), warm("byNearerFile")]);
});

test("a file that cannot hold a tool call loads no compiler", () => {
  const app = create("7", { "src/plain.ts": "function twice(n: number) {}\ntwice(Math.abs(-1));" });
  expect([load(app, "src/plain.ts"), app.has(FOLDER)]).toEqual(["WARM undefined\n", false]);
});

test("a damaged, unwritable or unwanted cache costs only time", () => {
  const app = create("7", { "src/types.ts": orderType(71) });
  const loadWithout = () =>
    succeeded(run(app.root, app.node, ["load.cjs"], { TOOLSHAPE_CACHE: "off" }));
  expect([loadWithout(), app.has(FOLDER)]).toEqual([cold(bound(71)), false]);
  load(app);
  expect(loadWithout()).toEqual(cold(bound(71)));
  for (const damage of [(text) => text.replace(/\b71\b/g, "72"), () => ""]) {
    for (const name of entries(app)) app.write({ [name]: damage(app.read(name)) });
    expect(load(app)).toEqual(cold(bound(71)));
  }
  expect(load(app.remove(FOLDER).write({ [FOLDER]: "" }))).toEqual(cold(bound(71)));
});

test("the folder keeps its hundred newest entries", () => {
  const old = Array.from({ length: 120 }, (_, index) => [`${FOLDER}/${index}`, ""]);
  const app = create("7", Object.fromEntries(old));
  load(app);
  expect([entries(app).length, load(app)]).toEqual([100, warm(bound(9))]);
});

matrix(() => {
  test("another compiler, or another build of toolshape, is a miss", () => {
    const app = create("6");
    load(app);
    app.remove("node_modules/typescript");
    fs.symlinkSync(app.path("node_modules/typescript7"), app.path("node_modules/typescript"));
    expect([load(app), load(app)]).toEqual([cold(bound(9)), warm(bound(9))]);
    const file = "node_modules/toolshape/dist/transformer/hosts/project/disk-cache.js";
    expect(load(app.write({ [file]: app.read(file) }))).toEqual(cold(bound(9)));
  });

  test("processes can share it", async () => {
    const app = create();
    for (const maximum of [71, 72, 72]) {
      app.write({ "src/types.ts": orderType(maximum) });
      const all = [1, 2, 3].map(() => app.start("load.cjs").until(/LISTED/));
      for (const output of await Promise.all(all))
        expect(output).toMatch(new RegExp(bound(maximum)));
    }
  });

  test.each<Version>(["6", "5.9"])(
    "keeps TypeScript %s's code once types are edited",
    (version) => {
      const app = create(version);
      const after = (maximum) => load(app.write({ "src/types.ts": orderType(maximum) }));
      expect([after(71), entries(app).length]).toEqual([cold(bound(71)), 1]);
      expect([after(72), entries(app).length]).toEqual([cold(bound(72)), 2]);
      const code = entries(app).find((name) => fs.statSync(app.path(name)).size > 1e6);
      const written = app.modified(code);
      expect([after(73), app.modified(code)]).toEqual([cold(bound(73)), written]);
      app.write({ [code]: fs.readFileSync(app.path(code)).fill(0, 5000, 9000) });
      expect(after(74)).toEqual(cold(bound(74)));
    },
  );
});

import { setTimeout as sleep } from "node:timers/promises";
import { expectWatched, prepareForChanges, printedBy } from "../support/changes.js";
import { Consumer, type Version } from "../support/consumer.js";
import { inMatrix, matrix } from "../support/matrix.js";
import { BUNDLE_SCRIPT, ORDERS, VITEST } from "../support/orders.js";

const create = (files = {}, version: Version = "7") =>
  prepareForChanges(new Consumer({ ...ORDERS, ...files }, version));

const builtIn = (app, watcher) => async (key) => {
  const isBuilt = () => app.has("out/main.js") && app.read("out/main.js").includes(key);
  for (let waited = 0; !isBuilt(); waited += 50) {
    if (waited > 60_000) throw new Error(`Never built "${key}":\n${await watcher.until(/[^]*/)}`);
    await sleep(50);
  }
};

const bundler = (name, version = "7") => [name, version, ["bundle.mjs", name, "watch"]];

test.each([
  ["toolshape build", "7", ["toolshape", "build", "--watch"]],
  ...inMatrix(
    ["toolshape build", "6", ["toolshape", "build", "--watch"]],
    bundler("esbuild", "6"),
    ...["esbuild", "vite", "rollup", "rolldown", "rspack"].map((name) => bundler(name)),
    // ts-loader needs TypeScript 6.
    bundler("webpack", "6"),
  ),
])("%s, on TypeScript %s, sees every kind of change", async (_name, version, command) => {
  const app = create(BUNDLE_SCRIPT, version);
  const watcher = app.start(...command);
  await expectWatched(app, watcher, builtIn(app, watcher));
});

matrix(() => {
  test("so does Vite's dev server", async () => {
    const script = `import { setTimeout as sleep } from "node:timers/promises";
      import toolshape from "toolshape/vite";
      import { createServer } from "vite";
      const server = await createServer({ logLevel: "silent", server: { middlewareMode: true, ws: false }, plugins: [toolshape()] });
      for (;; await sleep(100)) await server.ssrLoadModule("/src/main.ts").catch(() => {});`;
    const app = create({ "dev.mjs": script });
    const watcher = app.start("dev.mjs");
    await expectWatched(app, watcher, printedBy(watcher));
  });

  test("so does a watcher that, like tsup's, knows only the bundled files", async () => {
    const script = `import fs from "node:fs";
      import { build } from "esbuild";
      import toolshape from "toolshape/esbuild";
      const options = { entryPoints: ["src/main.ts"], outdir: "out", define: { TSUP_FORMAT: '"cjs"' }, plugins: [toolshape()] };
      const run = () => build(options).catch(() => {});
      fs.watch("src/main.ts", run);
      await run();`;
    const app = create({ "tsup.mjs": script });
    const watcher = app.start("tsup.mjs");
    await expectWatched(app, watcher, builtIn(app, watcher));
  });

  test("so does Vitest", async () => {
    const app = create(VITEST);
    const watcher = app.start("vitest", "--watch");
    await expectWatched(app, watcher, printedBy(watcher));
  });

  test("a save just after the last one was read is not lost", async () => {
    const race = `const fs = require("node:fs"), { readFileSync } = fs;
      fs.readFileSync = (name, ...others) => {
        const data = readFileSync(name, ...others);
        if (/near\\.ts$/.test(name) && data.includes("byEdit"))
          fs.writeFileSync(name, "export interface Near { bySecondSave?: 1 }");
        return data;
      };`;
    const app = create({ ...BUNDLE_SCRIPT, "race.cjs": race });
    const watcher = app.start("--require", "./race.cjs", "bundle.mjs", "esbuild", "watch");
    const shows = (key) => builtIn(app, watcher)(key === "byEdit" ? "bySecondSave" : key);
    await expectWatched(app, watcher, shows, ["byEdit"]);
  });
});

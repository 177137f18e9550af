// Hosts too heavy to be among the repository's own dependencies. The matrix installs them.
import fs from "node:fs";
import path from "node:path";
import { expectWatched, prepareForChanges, printedBy } from "../support/changes.js";
import { Consumer, locked, REPO, succeeded, tsconfig } from "../support/consumer.js";
import { IS_MATRIX } from "../support/matrix.js";
import { NEWER_NODE } from "../support/newer-node.js";
import { expectFresh, ORDERS, orderType, SOURCES, VITEST } from "../support/orders.js";

const inMatrix = IS_MATRIX ? describe : describe.skip;

function useTypeScript7(app) {
  app.remove("node_modules/typescript");
  fs.symlinkSync(path.join(REPO, "node_modules/typescript7"), app.path("node_modules/typescript"));
  return app;
}

const SERVER = 'import "./main.ts";\n(globalThis as any).setInterval(() => {}, 1000);';

inMatrix.each([
  ["bun", "1.5.0", ["--no-install"], ["--preload", "toolshape/register"]],
  ["deno", "2.9.6", ["run", "-A", "--cached-only"], ["--preload", "npm:toolshape/register"]],
])("%s %s", (name, version, command, preload) => {
  let app;
  const start = (...args) => app.run(...command, ...preload, ...args);
  beforeAll(() => {
    app = new Consumer(SOURCES).install(`${name}@${version}`);
    app.on(app.path(`node_modules/.bin/${name}`));
  });
  beforeEach(() => {
    // As an install from the registry leaves it. Deno does not look for "npm:" among "file:" packages.
    const manifest = { type: "module", dependencies: { toolshape: "*" } };
    app.remove("src").write({ ...SOURCES, "package.json": manifest, "tsconfig.json": tsconfig() });
  });

  test("runs sources, keeps their lines and stays fresh", async () => {
    for (const result of [1, 2].map(() => start("src/start.ts")))
      expect(succeeded(result)).toMatch(/^LISTED .*"maximum":9}.* END\nError: here\n.*main\.ts:3:/);
    await expectFresh(app, () => start("src/main.ts").output);
  });

  test("--watch restarts a server when its types change", async () => {
    prepareForChanges(app).write({ "src/server.ts": SERVER });
    const watcher = app.start(...command, "--watch", ...preload, "src/server.ts");
    // Deno cannot be told to restart, only which files to watch.
    const changes = name === "deno" ? ["byEdit", "byBase"] : undefined;
    await expectWatched(app, watcher, printedBy(watcher), changes);
  });

  if (name === "bun") {
    test("bun test infers", () => {
      const source = 'import { test } from "bun:test";\nimport "./main.ts";\ntest("a", () => {});';
      app.write({ "src/main.test.ts": source });
      expect(succeeded(app.run("test", ...preload))).toContain('"maximum":9}');
    });

    test("Bun.build stays fresh", async () => {
      app.write({
        "build.mjs": `import toolshape from "toolshape/bun";
          await Bun.build({ entrypoints: ["src/main.ts"], outdir: "out", plugins: [toolshape()] });
          await import("./out/main.js");`,
      });
      await expectFresh(app, () => app.run(...command, "build.mjs").output, { ambient: false });
    });
  }

  test("refuses TypeScript 7 clearly, and so does toolshape build", () => {
    useTypeScript7(app);
    for (const result of [
      start("src/main.ts"),
      app.run(...command, app.script("toolshape"), "build"),
    ])
      expect(result).toMatchObject({
        status: 1,
        output: expect.stringContaining("can be driven only from Node"),
      });
  });
});

inMatrix("Turbopack", () => {
  const config = `export default {
    typescript: { ignoreBuildErrors: true },
    // The second is a check for updates.
    experimental: { turbopackFileSystemCacheForBuild: true, agentUpgrade: false },
    turbopack: { root: import.meta.dirname, rules: { "*.ts": { loaders: ["toolshape/loader"] } } },
  };`;
  const route = `import { listed } from "../../main.ts";\nexport const GET = () => new Response(listed);`;

  test("stays fresh with its disk cache", () => {
    const options = { module: "esnext", moduleResolution: "bundler", rootDir: ".", noEmit: true };
    const app = new Consumer({
      ...SOURCES,
      "tsconfig.json": tsconfig(options),
      "next.config.mjs": config,
      "src/app/tools/route.ts": route,
    }).on(NEWER_NODE);
    app.install(
      "next@16.5.3",
      "react@19",
      "react-dom@19",
      "@types/react@19",
      locked("@types/node"),
    );
    const after = (files) =>
      app.write(files).run("node_modules/next/dist/bin/next", "build").output;
    expect(after({})).toContain('"maximum":9}');
    expect(after({ "src/types.ts": orderType(80) })).toContain('"maximum":80}');
    expect(after({ "src/more.d.ts": "interface Extras { rush?: 1 }" })).toContain('"rush"');
    expect(after({ "src/types.ts": orderType(8, "notify?: () => void") })).toContain("TS91002");
  });
});

inMatrix("Vitest 5", () => {
  test("finds nothing deprecated, and stays fresh with its disk cache", () => {
    const config = `import toolshape from "toolshape/vite";
      export default { plugins: [toolshape()], test: { fsModuleCache: true } };`;
    const app = new Consumer({ ...ORDERS, ...VITEST, "vitest.config.mjs": config });
    app.install("vitest@5.1.2").on(NEWER_NODE);
    for (const maximum of [9, 80]) {
      const { output } = app.write({ "src/types.ts": orderType(maximum) }).run("vitest", "run");
      expect(output).toContain(`"maximum":${maximum}}`);
      expect(output).not.toMatch(/deprecat/i);
    }
  });
});

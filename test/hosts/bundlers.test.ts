import { Consumer, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { matrix } from "../support/matrix.js";
import {
  buildAndRun,
  BUNDLE_SCRIPT,
  expectFresh,
  nextBuild,
  ORDERS,
  orderType,
  solution,
  UNSUPPORTED,
  VITEST,
  WHERE,
} from "../support/orders.js";

const create = (files = {}, version: Version = "6") =>
  new Consumer({ ...ORDERS, ...BUNDLE_SCRIPT, ...files }, version);
const listedIn = (output) => /LISTED .* END/.exec(output)?.[0];

let fromTspc;
beforeAll(() => (fromTspc = listedIn(buildAndRun(create(), "tspc"))));

describe.each(["esbuild", "vite", "rollup", "rolldown", "webpack", "rspack"])("%s", (bundler) => {
  test("gives the schema that tspc gives, with a right source map", () => {
    // ts-loader needs TypeScript 6.
    const app = create({}, bundler === "webpack" ? "6" : "7");
    succeeded(app.run("bundle.mjs", bundler));
    const { output } = app.run("--enable-source-maps", "-p", 'require("./out/main.js").where');
    expect(listedIn(output)).toBe(fromTspc);
    expect(output).toContain(`src/${WHERE}`);
  });

  matrix(() => {
    test("stays fresh from one run to the next", async () => {
      const app = create();
      await expectFresh(app, () => buildAndRun(app, "bundle.mjs", bundler));
    });
  });
});

matrix(() => {
  test.each<[string, Version]>([
    ["esbuild", "6"],
    ["vite", "7"],
    ["webpack", "6"],
  ])("%s watches files that only types lead to, on TypeScript %s", async (bundler, version) => {
    const app = create({}, version);
    const watcher = app.start("bundle.mjs", bundler, "watch");
    let last;
    // A watcher may build once more for a change that it has seen already.
    const nextChange = async () => {
      for (;;) {
        const output = await nextBuild(app, watcher);
        // Before the output of that build is run, webpack may have replaced it with a failed one's.
        const isOvertaken = /Found 0 errors.*Module build failed/s.test(output);
        if (output !== last && !isOvertaken) return (last = output);
      }
    };
    try {
      expect(listedIn(await nextChange())).toBe(fromTspc);
      await expectFresh(app, nextChange, { repeatsErrors: false });
    } finally {
      watcher.stop();
    }
  });
});

test("Vitest infers", () => {
  const app = create(VITEST, "7");
  expect(listedIn(succeeded(app.run("vitest", "run")))).toBe(fromTspc);
});

test("esbuild places an error at the property", () => {
  expect(
    create({ "src/types.ts": orderType(1, UNSUPPORTED) }).run("bundle.mjs", "esbuild").output,
  ).toMatch(/^\S*.*src\/types\.ts:4 /);
});

matrix(() => {
  test("Vite's dev server reloads a tool when its handler's own module changes", () => {
    const script = `
    import fs from "node:fs";
    import toolshape from "toolshape/vite";
    const server = await (await import("vite")).createServer({ logLevel: "silent", server: { middlewareMode: true, ws: false }, plugins: [toolshape()] });
    for (const key of ["first", "second", "third"]) {
      fs.writeFileSync("src/place.ts", \`export const place = (order: { \${key}: 1 }) => order;\`);
      for (let tries = 0; tries < 200 && !(await server.ssrLoadModule("/src/main.ts")).listed.includes(key); tries++) {
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
    await server.close();`;
    expect(succeeded(create({ "dev.mjs": script }).run("dev.mjs"))).toMatch(
      /"first".*"second".*"third"/s,
    );
  });

  test.each<Version>(["6", "7"])(
    "Vitest stays fresh with its disk cache, on TypeScript %s",
    async (version) => {
      const config = `import toolshape from "toolshape/vite";
    export default { plugins: [toolshape()], test: { experimental: { fsModuleCache: true, fsModuleCachePath: ".cache" } } };`;
      const source = `import { expect, test } from "vitest";
    import { tool } from "toolshape";
    import "../src/main.js";
    test("infers in a file that the tsconfig leaves out", () => expect(tool((input: { n: 1 }) => input).input.safeParse({}).success).toBe(false));`;
      const app = create({ "vitest.config.mjs": config, "test/main.test.ts": source }, version);
      succeeded(app.run("vitest", "run"));
      await expectFresh(app, () => app.run("vitest", "run").output, { repeatsErrors: false });
    },
  );

  test.each<Version>(["6", "7"])(
    "finds a file's project among references that are not built, on TypeScript %s",
    (version) => {
      const files = {
        ...solution(tsconfig),
        ...BUNDLE_SCRIPT,
        "src/main.ts": 'import "../app/src/main.js";',
      };
      expect(buildAndRun(new Consumer(files, version), "bundle.mjs", "esbuild")).toContain(
        '"maximum":9}',
      );
    },
  );
});

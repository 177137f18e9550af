import { Consumer, PLUGIN, run, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { matrix } from "../support/matrix.js";
import { expectFresh, ORDERS, orderType, WHERE } from "../support/orders.js";

const TESTS = {
  "test/main.test.ts": `import { where } from "../src/main.js";\ntest("maps", () => expect(where).toContain("${WHERE}"));\n`,
  // Outside the tsconfig's `include`, with a byte-order mark and Windows line ends.
  "test/own.test.ts": `\uFEFFimport { tool } from "toolshape";\r\ntest("infers", () => {\r\n  expect(tool((input: { n: number }) => input).input.safeParse({}).success).toBe(false);\r\n});\r\n`,
};

const passesWith = (maximum) => ({
  status: 0,
  output: expect.stringContaining(`"maximum":${maximum}}`),
});

function create(
  transform,
  { options = {}, jest = {}, type = "commonjs", version = "6" as Version } = {},
) {
  const config = {
    transform: { "\\.ts$": transform },
    moduleNameMapper: { "^(\\.\\.?/.*)\\.js$": "$1" },
    cacheDirectory: "<rootDir>/.cache",
    watchman: false,
    ...jest,
  };
  const compilerOptions = { types: ["jest"], rootDir: ".", isolatedModules: true, ...options };
  return new Consumer(
    {
      ...ORDERS,
      ...TESTS,
      "package.json": { type, jest: config },
      "tsconfig.json": tsconfig(compilerOptions),
    },
    version,
  );
}

test("infers, and a warm cache does not hide an edit", () => {
  const app = create("toolshape/jest");
  expect(app.run("jest", "-i")).toMatchObject(passesWith(9));
  app.write({ "src/types.ts": orderType(80) });
  expect(app.run("jest", "-i", "main")).toMatchObject(passesWith(80));
});

matrix(() => {
  test("a warm cache hides no edit, with several workers", async () => {
    const app = create("toolshape/jest");
    succeeded(app.run("jest"));
    await expectFresh(
      app,
      () => app.run("jest", "--maxWorkers=2", "--workerIdleMemoryLimit=4GB").output,
    );
  });

  test("nor when ts-jest checks types", async () => {
    const app = create("toolshape/jest", {
      options: { isolatedModules: false, module: "commonjs", moduleResolution: "bundler" },
    });
    succeeded(app.run("jest", "-i"));
    await expectFresh(app, () => app.run("jest", "-i", "main").output, { repeatsErrors: false });
  });

  test.each(["--maxWorkers=1", "--runInBand"])("nor in watch mode, with %s", async (flag) => {
    const app = create("toolshape/jest");
    const watcher = app.start("jest", "--watchAll", flag, "main");
    try {
      const nextRun = () => watcher.until(/Ran all test suites/);
      expect(await nextRun()).toContain('"maximum":9}');
      await expectFresh(app, nextRun, { repeatsErrors: false });
    } finally {
      watcher.stop();
    }
  });

  test("works as ESM, with coverage and ts-jest's options", () => {
    const transform = [
      "toolshape/jest",
      { useESM: true, tsconfig: "<rootDir>/tsconfig.test.json" },
    ];
    const app = create(transform, { type: "module", jest: { extensionsToTreatAsEsm: [".ts"] } });
    const plugins = [{ transform: "toolshape/transformer", inferOutput: true }];
    app.write({
      "tsconfig.test.json": { extends: "./tsconfig.json", compilerOptions: { plugins } },
    });
    const result = run(app.root, process.execPath, [
      "--experimental-vm-modules",
      app.script("jest"),
      "-i",
      "--coverage",
    ]);
    succeeded(result);
    expect(result.output).toContain("outputSchema");
    expect(result.output).toMatch(/main\.ts +\| +100 \| +100 \| +100 \| +100/);
  });

  test("works on TypeScript 5.9", () => {
    const app = create(["toolshape/jest", { compiler: "typescript5" }], { version: "5.9" });
    expect(app.run("jest", "-i")).toMatchObject(passesWith(9));
  });
});

test("says that ts-jest cannot run on TypeScript 7", () => {
  expect(create("toolshape/jest", { version: "7" }).run("jest").output).toContain(
    "ts-jest needs TypeScript 6 or earlier",
  );
});

matrix(() => {
  describe("plain ts-jest on ts-patch's compiler", () => {
    const transform = ["ts-jest", { compiler: "ts-patch/compiler" }];

    test.each([PLUGIN, { transform: PLUGIN.transform }])(
      "with %j runs no stale schema",
      (entry) => {
        const modules = { module: "commonjs", moduleResolution: "bundler" };
        const app = create(transform, {
          options: { isolatedModules: false, ...modules, plugins: [entry] },
        });
        app.write({ "src/place.ts": ORDERS["src/place.ts"].replace(" & Extras", "") });
        expect(app.run("jest", "-i")).toMatchObject(passesWith(9));
        app.write({ "src/types.ts": `// No schema changes.\n${orderType(9)}` });
        expect(app.run("jest", "-i")).toMatchObject(passesWith(9));
        app.write({ "src/types.ts": orderType(80) });
        expect(app.run("jest", "-i", "main")).toMatchObject({
          status: 1,
          output: expect.stringContaining('write "toolshape/jest" in place of "ts-jest"'),
        });
        expect(app.run("jest", "-i", "--no-cache", "main")).toMatchObject(passesWith(80));
      },
    );

    test("cannot see imports under isolatedModules, and so infers nothing", () => {
      expect(create(transform).run("jest", "-i", "main").output).toContain(
        "built without the toolshape transformer",
      );
    });
  });
});

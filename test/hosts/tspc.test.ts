import { Consumer, PLUGIN, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { inMatrix, matrix } from "../support/matrix.js";
import {
  buildAndRun,
  expectFresh,
  expectFreshWhileWatching,
  nextBuild,
  ORDERS,
  orderType,
  solution,
  UNSUPPORTED,
  WHERE,
} from "../support/orders.js";

describe.each<Version>(["6", ...inMatrix("5.9")])("TypeScript %s", (version) => {
  const create = (options = {}, files = {}) =>
    new Consumer({ ...ORDERS, "tsconfig.json": tsconfig(options), ...files }, version);

  test.each([
    ["--incremental", { incremental: true, isolatedModules: true, removeComments: true }, []],
    ...inMatrix(
      ["-b", { composite: true }, ["-b"]],
      ["-b --noCheck", { composite: true }, ["-b", "--noCheck"]],
    ),
  ])("%s stays fresh, and leaves other files alone", async (_name, options, flags) => {
    const app = create(options);
    succeeded(app.run("tspc", ...flags));
    const written = app.modified("out/other.js");
    await expectFresh(app, () => buildAndRun(app, "tspc", ...flags), { ambient: false });
    expect(app.modified("out/other.js")).toBe(written);
  });

  matrix(() => {
    test.each([["--watch"], ["-b", "--watch"]])("%s stays fresh", async (...flags) => {
      const app = create({ isolatedModules: true, composite: flags.includes("-b") });
      const watcher = app.start("tspc", ...flags);
      try {
        await expectFreshWhileWatching(app, watcher);

        app.write({ "src/ambient.d.ts": "interface Extras { rush?: true }" });
        expect(await nextBuild(app, watcher)).toContain('"rush"');
        app.write({ "src/barrel.ts": "export interface Order { count: number; swapped: 1 }" });
        expect(await nextBuild(app, watcher)).toContain('"swapped"');
        app.write({
          "tsconfig.json": tsconfig({
            composite: flags.includes("-b"),
            plugins: [{ ...PLUGIN, types: "basic" }],
          }),
        });
        expect(await nextBuild(app, watcher)).toContain("TS91008");
      } finally {
        watcher.stop();
      }
    });

    test("-b follows a type through a project that is not referenced directly", () => {
      const app = new Consumer(solution(tsconfig), version);
      for (const maximum of [9, 80, 700]) {
        succeeded(app.write({ "core/src/types.ts": orderType(maximum) }).run("tspc", "-b"));
        expect(app.run("app/out/main.js").output).toContain(`"maximum":${maximum}}`);
      }
    });
  });

  test("the bare entry builds from scratch, and refuses a build that could go stale", () => {
    const app = create({ plugins: [{ transform: PLUGIN.transform }] });
    expect(buildAndRun(app, "tspc")).toMatch(/^LISTED .*"maximum":9}/);
    // Twice, since the compiler skips a build that it has recorded.
    for (const flag of ["--incremental", "--incremental", ...inMatrix("-b", "--watch")])
      expect(app.remove("out").run("tspc", flag)).toMatchObject({
        status: 1,
        output: expect.stringContaining('"transformProgram": true }, or run: npx toolshape init'),
      });
    expect(buildAndRun(app.write({ "src/types.ts": orderType(9, UNSUPPORTED) }), "tspc")).toContain(
      "TS91002",
    );
  });
});

describe("errors", () => {
  const broken = (options) =>
    new Consumer({
      ...ORDERS,
      "src/types.ts": orderType(9, UNSUPPORTED),
      "tsconfig.json": tsconfig(options),
    });

  test.each([
    { noEmit: true },
    ...inMatrix({ noEmitOnError: true }, { noEmitOnError: true, noCheck: true, incremental: true }),
  ])("with %j fail and write nothing", (options) => {
    const app = broken(options);
    const { status, output } = app.run("tspc");
    expect([status !== 0, output.match(/TS91002/g), app.has("out/main.js")]).toEqual([
      true,
      ["TS91002"],
      false,
    ]);
  });

  test("otherwise leave a tool that throws", () => {
    const app = broken({});
    expect(app.run("tspc").status).toBe(2);
    expect(app.run("out/main.js")).toMatchObject({
      status: 1,
      output: expect.stringContaining('Error: toolshape error TS91002: Tool "order"'),
    });
  });

  test.each([{ typs: "basic" }, { types: "most" }])("name the option in %j", (options) => {
    const app = broken({ plugins: [{ ...PLUGIN, ...options }] });
    expect(app.run("tspc")).toMatchSnapshot();
    expect(app.has("out")).toBe(false);
  });

  test("name a referenced project that erases its comments", () => {
    expect(
      new Consumer(solution(tsconfig, { removeComments: true })).run("tspc", "-b").output,
    ).toMatchSnapshot();
  });

  test("name the supported compilers", () => {
    const plugin = jest.requireActual(
      new Consumer().path("node_modules/toolshape/dist/transformer/index.js"),
    );
    expect(() => plugin({}, {}, PLUGIN, { ts: { version: "5.4.5" } })).toThrow(
      "TypeScript 5.4.5 is not supported. Use 5.9 or 6",
    );
  });
});

matrix(() => {
  test.each([true, false])(
    "-b sees a change in an installed package's types (composite: %p)",
    (composite) => {
      const app = new Consumer({
        ...ORDERS,
        "tsconfig.json": tsconfig({ composite }),
        "src/barrel.ts": 'export type { Order } from "vendor-sdk";',
      });
      for (const maximum of [9, 80, 700]) {
        app.write({ "node_modules/vendor-sdk/index.d.ts": orderType(maximum) });
        expect(buildAndRun(app, "tspc", "-b")).toContain(`"maximum":${maximum}}`);
      }
    },
  );

  test("-b --watch sees it too", async () => {
    const app = new Consumer({
      ...ORDERS,
      "tsconfig.json": tsconfig({ composite: true }),
      "src/barrel.ts": 'export type { Order } from "vendor-sdk";',
      "node_modules/vendor-sdk/index.d.ts": orderType(9),
    });
    const watcher = app.start("tspc", "-b", "--watch");
    try {
      expect(await nextBuild(app, watcher)).toContain('"maximum":9}');
      for (const maximum of [80, 700]) {
        app.write({ "node_modules/vendor-sdk/index.d.ts": orderType(maximum) });
        expect(await nextBuild(app, watcher)).toContain(`"maximum":${maximum}}`);
      }
    } finally {
      watcher.stop();
    }
  });

  test("-b still skips a project that it can judge by itself", () => {
    const app = new Consumer({ ...ORDERS, "tsconfig.json": tsconfig({ composite: true }) });
    succeeded(app.run("tspc", "-b"));
    expect(app.run("tspc", "-b", "--verbose").output).toContain("is up to date");
  });

  test("an incremental build sees a change of the plugin's options", () => {
    const app = new Consumer({ ...ORDERS, "tsconfig.json": tsconfig({ incremental: true }) });
    expect(buildAndRun(app, "tspc")).not.toContain("outputSchema");
    app.write({
      "tsconfig.json": tsconfig({ incremental: true, plugins: [{ ...PLUGIN, inferOutput: true }] }),
    });
    expect(buildAndRun(app, "tspc")).toContain("outputSchema");
  });
});

test.each(["commonjs", ...inMatrix("module")])(
  "source maps and declarations are right in %s",
  (type) => {
    const app = new Consumer({
      ...ORDERS,
      "package.json": { type },
      "tsconfig.json": tsconfig({ sourceMap: true, declaration: true }),
    });
    succeeded(app.run("tspc"));
    succeeded(app.run("tsc", "--outDir", "plain"));
    expect(
      app.run(
        "--enable-source-maps",
        "-e",
        'import("./out/main.js").then(({ where }) => console.log(where))',
      ).output,
    ).toContain(WHERE);
    expect(app.read("out/other.d.ts")).toBe(app.read("plain/other.d.ts"));
    expect(app.run("plain/main.js").output).toContain("built without the toolshape transformer");
  },
);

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

describe.each<Version>(["6", "7", ...inMatrix("5.9")])("on TypeScript %s", (version) => {
  const create = (options = {}, files = {}) =>
    new Consumer({ ...ORDERS, "tsconfig.json": tsconfig(options), ...files }, version);

  test.each([{ sourceMap: true, inlineSources: true }, ...inMatrix({ inlineSourceMap: true })])(
    "with %j, maps to the sources and declares as tsc does",
    (options) => {
      const main = `\uFEFF${ORDERS["src/main.ts"].replaceAll("\n", "\r\n")}`;
      const app = create(
        { ...options, declaration: true, declarationMap: true },
        { "src/main.ts": main },
      );
      succeeded(app.run("tsc", "--outDir", "tsc"));
      succeeded(app.run("toolshape", "build"));
      const { output } = app.run("--enable-source-maps", "-p", 'require("./out/main.js").where');
      expect(output).toContain('"maximum":9}');
      expect(output).toContain(`src/${WHERE}`);
      for (const name of ["other.d.ts", "other.d.ts.map", "main.d.ts", "place.js"])
        expect(app.read(`out/${name}`)).toBe(app.read(`tsc/${name}`));
      expect(app.read("src/main.ts")).toBe(main);
      if (options.sourceMap)
        expect(JSON.parse(app.read("out/main.js.map")).sourcesContent).toEqual([main.slice(1)]);
    },
  );

  matrix(() => {
    test.each([
      [{}, []],
      [{}, ["--noEmit"]],
      [{}, ["--noCheck"]],
      [{ noEmitOnError: true }, []],
      [{ nonsense: true }, []],
    ])("reports a type error and exits as tsc does, with %j %j", (options, flags) => {
      const [ours, theirs] = [["toolshape", "build"], ["tsc"]].map((command) => {
        const app = create(options, { "src/wrong.ts": "export const n: number = { a: '' }.a;" });
        return { ...app.run(...command, ...flags), hasEmitted: app.has("out/main.js") };
      });
      expect(ours).toEqual(theirs);
    });
  });

  test("an inference error fails it, even with --noCheck, and honours noEmitOnError", () => {
    const app = create({ noEmitOnError: true }, { "src/types.ts": orderType(9, UNSUPPORTED) });
    expect(app.run("toolshape", "build", "--noCheck")).toMatchObject({
      status: 1,
      output: expect.stringMatching(/^src\/types\.ts\(4,3\): error TS91002: .*\n$/),
    });
    expect(app.has("out")).toBe(false);
  });

  matrix(() => {
    test("stays fresh over what tsc has built incrementally", async () => {
      const app = create({ incremental: true, isolatedModules: true });
      succeeded(app.run("tsc"));
      expect(buildAndRun(app, "toolshape", "build")).toContain('"maximum":9}');
      await expectFresh(app, () => buildAndRun(app, "toolshape", "build"));
    });

    test("watches, new files and a broken tsconfig included", async () => {
      const app = create();
      const watcher = app.start("toolshape", "build", "--watch");
      try {
        await expectFreshWhileWatching(app, watcher);
        app.write({ "src/more.d.ts": "interface Extras { rush?: true }" });
        expect(await nextBuild(app, watcher)).toContain('"rush"');
        app.write({ "tsconfig.json": tsconfig({ plugins: [{ ...PLUGIN, types: 1 }] }) });
        expect(await nextBuild(app, watcher)).toContain('the option "types" cannot be 1');
        app.write({ "tsconfig.json": tsconfig({ plugins: [{ ...PLUGIN, inferOutput: true }] }) });
        expect(await nextBuild(app, watcher)).toContain("outputSchema");
      } finally {
        watcher.stop();
      }
    });

    test("follows project references", () => {
      const app = new Consumer(solution(tsconfig), version);
      succeeded(app.run("toolshape", "build", "--noEmit"));
      expect(app.has("core/out/types.js")).toBe(false);
      for (const maximum of [9, 80, 700]) {
        succeeded(
          app
            .write({ "core/src/types.ts": orderType(maximum) })
            .run("toolshape", "build", "-p", "app"),
        );
        expect(app.run("app/out/main.js").output).toContain(`"maximum":${maximum}}`);
      }
      expect([app.has("core/out/types.d.ts"), app.has("core/src/types.js")]).toEqual([true, false]);
    });
  });

  test("reads its options through extends, comments and a byte-order mark, and copies JSON", () => {
    const base = JSON.stringify(
      tsconfig({ resolveJsonModule: true, plugins: [{ ...PLUGIN, inferOutput: true }] }),
    );
    const app = create(
      {},
      {
        "base config.json": `\uFEFF// Shared.\r\n${base}`,
        "tsconfig.json": '{\n\t"extends": "./base config.json", /* That is all. */\n}',
        "src/data.json": '{ "n": 1 }',
        "src/data-user.ts": 'import data from "./data.json";\nexport const { n } = data;',
      },
    );
    expect(buildAndRun(app, "toolshape", "build")).toContain("outputSchema");
    expect(JSON.parse(app.read("out/data.json"))).toEqual({ n: 1 });
  });
});

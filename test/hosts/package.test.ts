import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";
import { Consumer, locked, REPO, run, SCRATCH, succeeded, TARBALL } from "../support/consumer.js";
import { matrix } from "../support/matrix.js";

const bin = (name, ...args) => run(REPO, path.join(REPO, "node_modules/.bin", name), args);
const copyExample = (name, root) =>
  fs.cpSync(path.join(REPO, "examples", name), root, {
    recursive: true,
    filter: (source) => !/(?:out|node_modules)$/.test(source),
  });

test("installed from its tarball, it builds with tspc and serves the official client with no compiler", async () => {
  const root = fs.mkdtempSync(path.join(SCRATCH, "installed-"));
  copyExample("bistro", root);
  fs.writeFileSync(path.join(root, "package.json"), "{}");
  const install = (...args) =>
    succeeded(run(root, "npm", ["install", "--prefer-offline", "--no-audit", ...args]));

  install(TARBALL, ...["zod", "@modelcontextprotocol/server"].map(locked));
  const deployed = fs.readdirSync(path.join(root, "node_modules"));
  expect(
    deployed.filter((name) =>
      /^@?(?:typescript|ts-patch|ts-jest|vite|esbuild|rollup|webpack|rspack|ai)$/.test(name),
    ),
  ).toEqual([]);

  install(
    "--save-dev",
    ...["typescript", "ts-patch", "@types/node", "@modelcontextprotocol/client"].map(locked),
  );
  succeeded(run(root, path.join(root, "node_modules/.bin/tspc"), []));
  expect(succeeded(run(root, path.join(root, "node_modules/.bin/toolshape"), ["check"]))).toBe(
    "2 tools: 0 errors, 0 warnings.\n",
  );
  for (const name of ["src", "node_modules/typescript"])
    fs.rmSync(path.join(root, name), { recursive: true });

  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [path.join(root, "out/server.js")],
    }),
  );
  try {
    const [reserve] = (await client.listTools()).tools;
    expect(reserve).toMatchObject({
      description: "Reserve a table.",
      inputSchema: { properties: { guests: { type: "integer", maximum: 12 } } },
    });
    const call = (guests) =>
      client.callTool({
        name: "reserve",
        arguments: { name: "A", guests, at: "2030-01-31T19:30:00+01:00" },
      });
    expect((await call(2)).content[0].text).toBe(
      "Reserved for A: 2 guests, inside, at 2030-01-31T18:30:00.000Z.",
    );
    expect(await call(13)).toMatchObject({ isError: true });
  } finally {
    await client.close();
  }
});

matrix(() => {
  test("publint and Are the Types Wrong find nothing", () => {
    expect(succeeded(bin("publint", "run", TARBALL, "--strict", "--level", "warning"))).toContain(
      "All good",
    );
    expect(succeeded(bin("attw", TARBALL, "--format", "ascii"))).toContain("No problems found");
  });
});

test("every entry point type-checks from ESM and from CommonJS", () => {
  const source = `
    import { createRegistry, tool } from "toolshape";
    import { toAiTools } from "toolshape/ai";
    import { createServer } from "toolshape/mcp";
    import esbuild from "toolshape/esbuild";
    import vite from "toolshape/vite";
    export const tools = { a: tool({ input: {}, execute: (_input, { mcp }) => mcp?.mcpReq.id }) };
    createServer({ name: "a", version: "1", tools });
    toAiTools(createRegistry({ tools }));
    export const names: string[] = [esbuild().name, vite({ tsconfig: "." }).name];`;
  const app = new Consumer({ "src/a.mts": source, "src/b.cts": source });
  expect(app.run("tsc", "--declaration", "--types", "node")).toMatchObject({
    status: 0,
    output: "",
  });
});

test("the ESM and CommonJS copies work together, each with its own Zod", () => {
  const script = `
    import { createRequire } from "node:module";
    import * as esm from "toolshape";
    import { z } from "zod";
    const require = createRequire(import.meta.url);
    const loadedSecondZod = Object.keys(require.cache).some((name) => name.includes("zod"));
    const cjs = require("toolshape");
    const t = cjs.tool(() => cjs.mcpResult({ content: [] }), { format: 1, input: (z) => z.object({ at: z.jsonDate() }) });
    const registry = esm.createRegistry({ tools: { t: esm.tool({ ...t }), u: t } });
    console.log(JSON.stringify([
      loadedSecondZod,
      esm.tool(() => "").input instanceof z.ZodObject,
      await registry.call("u", { at: "2030-01-31T09:30:00Z" }),
      registry.list()[0].inputSchema.required,
      await registry.call("absent").catch((error) => error instanceof cjs.UnknownToolError),
    ]));`;
  expect(JSON.parse(succeeded(new Consumer({ "a.mjs": script }).run("a.mjs")))).toEqual([
    false,
    true,
    { content: [] },
    ["at"],
    true,
  ]);
});

test("a hot tool works where code cannot be generated", () => {
  const script = `
    const { createRegistry, tool } = require("toolshape");
    const registry = createRegistry({ tools: { t: tool(({ n }) => n, { format: 1, input: (z) => z.object({ n: z.number() }) }) } });
    const calls = Array.from({ length: 1000 }, (_, n) => registry.call("t", { n: n % 2 ? n : "even" }));
    Promise.all(calls).then((results) => console.log(results.filter((result, n) => result.structuredContent === n).length));`;
  expect(
    succeeded(
      new Consumer({ "a.cjs": script }).run("--disallow-code-generation-from-strings", "a.cjs"),
    ),
  ).toBe("500\n");
});

test("the core and the MCP server bundle for a web runtime, and the core holds only Zod", () => {
  const { root } = new Consumer();
  const inputsOf = (contents) => {
    const options = {
      bundle: true,
      format: "esm",
      conditions: ["workerd"],
      platform: "browser",
      write: false,
      metafile: true,
      logLevel: "silent",
    };
    return Object.keys(
      buildSync({ stdin: { contents, resolveDir: root }, ...options }).metafile.inputs,
    );
  };
  expect(
    inputsOf('export * from "toolshape"').filter(
      (name) => !/stdin|\/zod\/|\/toolshape\/dist\/esm\//.test(name),
    ),
  ).toEqual([]);
  expect(inputsOf('export * from "toolshape/mcp"')).toContainEqual(
    expect.stringContaining("shimsWorkerd"),
  );
});

matrix(() => {
  describe("examples", () => {
    function example(name) {
      const app = new Consumer();
      copyExample(name, app.root);
      succeeded(app.run("tspc"));
      return app;
    }

    test("bistro's demo runs, and its tests pass", () => {
      const app = example("bistro");
      expect(succeeded(app.run("out/client.js"))).toMatch(/Reserved for .*guests: Too big/s);
      expect(app.run("jest", "-i")).toMatchObject({
        status: 0,
        output: expect.stringContaining("2 passed"),
      });
    });

    test("github keeps transport settings from the model, both ways", () => {
      const output = succeeded(example("github").run("out/client.js"));
      expect(output.match(/.* takes .*/g).join()).not.toMatch(/baseUrl|headers|request/);
      expect(output).toContain("GET /repos/example/kitchen/issues?state=all: 200");
      expect(output).toContain(
        '{"issues":[{"number":1,"title":"The oven is cold","state":"closed"}]}',
      );
    });
  });
});

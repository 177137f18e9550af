import fs from "node:fs";
import { once } from "node:events";
import { Consumer, run, succeeded, tsconfig } from "../support/consumer.js";
import { matrix } from "../support/matrix.js";
import { NEWER_NODE, testOnNewerNode } from "../support/newer-node.js";
import { orderType, UNSUPPORTED } from "../support/orders.js";

const SERVER = `import { mcpResult, tool } from "toolshape";
import { createServer } from "toolshape/mcp";
import type { Order } from "./types.js";

/** Place an order. @readOnly */
const order = tool((input: Order) => ({ placed: input.count }));
const tools = {
  order,
  key: tool(() => process.env.SHOP_KEY ?? "unset"),
  nothing: tool(() => {}),
  refund: tool({ confirm: () => "Refund it?", execute: () => "Refunded." }),
  large: tool(() => "x".repeat(3_000_000)),
  crash: tool((): string => process.exit(3)),
  wait: tool({ input: {}, execute: (_, { progress }) => new Promise<string>(() => progress(1, 2, "half")) }),
  media: tool(() => mcpResult({ content: [
    { type: "image", mimeType: "image/png", data: "AAAAAA==" },
    { type: "resource_link", name: "menu", uri: "shop://menu" },
    { type: "resource", resource: { uri: "shop://note", text: "Closed." } },
  ] })),
};
console.error("pid", process.pid);
createServer({ name: "shop", version: "1.0.0", tools }).serveStdio();
`;
const FILES = {
  "package.json": { type: "module" },
  "tsconfig.json": tsconfig({ types: ["node"] }),
  "src/types.ts": orderType(9),
  "src/my server.ts": SERVER,
};
const BUILT = "out/my server.js";
const STUBBORN = 'setInterval(() => {}, 1000); process.on("SIGTERM", () => {});';

function expectEnded(output) {
  const pid = Number(/pid (\d+)/.exec(output)?.[1]);
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
}

describe("a built server", () => {
  let app;
  const call = (...args) => app.run("toolshape", "call", ...args);
  beforeAll(() => {
    app = new Consumer(FILES, "7");
    succeeded(app.run("toolshape", "build", "--noCheck"));
    // It needs neither sources nor a tsconfig.
    fs.rmSync(app.path("tsconfig.json"));
    app.write({
      "throws.js": 'throw new Error("No database.");',
      "ends.js": 'console.log("Hello.");',
      "silent.js": `console.error("pid", process.pid); ${STUBBORN}`,
      "stubborn.js": `import "./${BUILT}"; console.log("Not the protocol."); ${STUBBORN}`,
      "older.js": `import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
const server = new Server({ name: "older", version: "1" }, { capabilities: { tools: {} } });
const inputSchema = { type: "object", additionalProperties: true };
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: "old", inputSchema }] }));
await server.connect(new StdioServerTransport());`,
    });
  });

  test("is started once, and lists its tools", () => {
    const { stdout, output } = call(BUILT);
    expect(stdout).toMatch(/^order\n {2}Place an order.*count: number \(maximum 9\)\n\nkey\n/s);
    expect(output.slice(stdout.length)).toMatch(/^pid \d+\n$/);
    const [first] = JSON.parse(succeeded(call(BUILT, "--json"))).tools;
    expect(first.inputSchema.properties.count.maximum).toBe(9);
  });

  test.each([
    [["order", '{"count":2}'], '{"placed":2}'],
    [["nothing"], "[no content]"],
    [
      ["media"],
      "[image, image/png, 4 bytes]\n[link, menu, shop://menu]\n[resource, shop://note]\nClosed.",
    ],
  ])("%j prints what a model gets", (args, text) => {
    expect(succeeded(call(BUILT, ...args))).toBe(`${text}\n`);
  });

  test("a tool with confirm runs only if it is approved", () => {
    const unasked = call(BUILT, "refund");
    expect(unasked).toMatchObject({ status: 1, stdout: expect.not.stringContaining("Refunded.") });
    expect(unasked.output).toMatch(/Refund it\?\n.*pass --yes/);
    expect(succeeded(call(BUILT, "refund", "--yes"))).toBe("Refunded.\n");
  });

  test("a large result arrives whole", () => {
    expect(succeeded(call(BUILT, "large"))).toHaveLength(3_000_001);
  });

  test("a refusal exits 1, and --json prints the result", () => {
    const { status, stdout } = call(BUILT, "order", '{"count":10}', "--json");
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      isError: true,
      content: [{ type: "text", text: expect.stringMatching(/count.*9/) }],
    });
  });

  test("gets the caller's environment", () => {
    const args = [app.script("toolshape"), "call", BUILT, "key"];
    expect(succeeded(run(app.root, process.execPath, args, { SHOP_KEY: "k1" }))).toBe("k1\n");
  });

  test("may be another library's, on an older protocol", () => {
    expect(succeeded(call("older.js"))).toContain("old\n  input: object");
    expect(call("older.js", "old").output).toMatch(/^toolshape: the request failed: .*not found/);
  });

  test.each([
    [[], /needs the file/],
    [["absent.js"], /absent.js does not exist/],
    [["out"], /is a folder/],
    [[BUILT, "order", "{count:1}"], /^toolshape: the arguments are not JSON/],
    [[BUILT, "order", "[1]"], /must be a JSON object/],
    [[BUILT, "order", '{"count":', "1}"], /too many arguments/],
    [[BUILT, "--timeout", "soon"], /a number of seconds/],
    [[BUILT, "ordre"], /no tool is named "ordre". The tools are: order, key/],
    [[BUILT, "crash"], /ended before it answered.\n$/],
    [["throws.js"], /No database.*toolshape: throws.js ended before it answered/s],
    [["ends.js"], /^toolshape: ends.js ended before it answered.*serveStdio/],
  ])("%j fails with its cause", (args, cause) => {
    expect(call(...args)).toEqual({ status: 1, stdout: "", output: expect.stringMatching(cause) });
  });

  test("is given up on if it never answers, and ended", () => {
    const { status, output } = call("silent.js", "--timeout", "2");
    expect(status).toBe(1);
    expect(output).toMatch(/^pid \d+\ntoolshape: silent.js did not answer within 2 s.*\n$/);
    expectEnded(output);
  });

  matrix(() => {
    test("is ended when it would run on", () => {
      const result = call("stubborn.js", "key");
      expect(succeeded(result)).toBe("unset\n");
      expectEnded(result.output);
    });
  });

  test("reports progress, and is ended with the command", async () => {
    const running = app.start("toolshape", "call", "stubborn.js", "wait");
    const output = await running.until(/progress: 1 of 2 half/).finally(() => running.child.kill());
    expect(await once(running.child, "exit")).toEqual([143, null]);
    expectEnded(output);
  });
});

test("says that the client is missing", () => {
  const app = new Consumer({ "server.js": "" });
  fs.rmSync(app.path("node_modules/@modelcontextprotocol"));
  expect(app.run("toolshape", "call", "server.js").output).toContain(
    "npm install -D @modelcontextprotocol/client",
  );
});

describe("a source file", () => {
  const withoutTsx = () => {
    const app = new Consumer(FILES, "7");
    fs.rmSync(app.path("node_modules/tsx"));
    return app;
  };

  function expectToRun(app) {
    const call = () => app.run("toolshape", "call", "src/my server.ts", "order", '{"count":10}');
    expect(call()).toMatchObject({ status: 1, stdout: expect.stringMatching(/count.*9/) });
    app.write({ "src/types.ts": orderType(80) });
    expect(call()).toMatchObject({
      status: 0,
      output: expect.stringMatching(/^{"placed":10}\npid \d+\n$/),
    });
    app.write({ "src/types.ts": orderType(80, UNSUPPORTED) });
    expect(call()).toMatchObject({
      status: 1,
      output: expect.stringMatching(/types.ts\(4,3\): error TS91002.*ended before it answered/s),
    });
  }

  test("runs under tsx", () => expectToRun(new Consumer(FILES, "7")));

  matrix(() => {
    test("takes path aliases from its own tsconfig, in CommonJS too", () => {
      const app = new Consumer({
        "api/tsconfig.json": tsconfig({ types: ["node"], paths: { "@/*": ["./src/*"] } }),
        "api/src/types.ts": orderType(9),
        "api/src/server.ts": SERVER,
        "api/src/main.ts": 'import "@/server.js";',
      });
      const args = ["call", "api/src/main.ts", "order", '{"count":2}'];
      expect(succeeded(app.run("toolshape", ...args))).toBe('{"placed":2}\n');
    });
  });

  testOnNewerNode("runs on Node alone, with the tsconfig that init writes", () => {
    const app = withoutTsx().on(NEWER_NODE);
    fs.rmSync(app.path("tsconfig.json"));
    succeeded(app.run("toolshape", "init"));
    expectToRun(app);
  });

  test("says what it needs, where Node strips no types", () => {
    const app = withoutTsx();
    const flags = Reflect.get(process.features, "typescript")
      ? ["--no-experimental-strip-types"]
      : [];
    const args = [...flags, app.script("toolshape"), "call", "src/my server.ts"];
    expect(run(app.root, process.execPath, args)).toMatchObject({
      status: 1,
      output: expect.stringMatching(/needs Node 22.18 or later, or tsx.*npm install -D tsx/),
    });
  });
});

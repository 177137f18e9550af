import { EventEmitter } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as V1Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as V1Stdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as V1Http } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { nested, PRIVATE_FAILURE, text } from "../support/calls.js";
import { Consumer, REPO } from "../support/consumer.js";
import { IS_MATRIX } from "../support/matrix.js";

const app = new Consumer({
  "server.cjs": fs.readFileSync(path.join(REPO, "test/support/server.cjs"), "utf8"),
});
// The clients, like the server, listen to a pipe once for each message that has to wait.
EventEmitter.defaultMaxListeners = 0;

const INFO = { name: "test", version: "1" };
const capabilities = { elicitation: { form: {} } };

const CLIENTS = {
  "v2 on 2026-07-28": () =>
    new Client(INFO, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } }),
  "v2 on 2025": () => new Client(INFO, { capabilities, versionNegotiation: { mode: "legacy" } }),
  v1: () => new V1Client(INFO),
};

async function connect(kind, transport, route) {
  const client = CLIENTS[kind]();
  const [Stdio, Http] =
    kind === "v1" ? [V1Stdio, V1Http] : [StdioClientTransport, StreamableHTTPClientTransport];
  const server = transport === "http" ? app.start("server.cjs", transport, route) : undefined;
  const errors = [];
  await client.connect(
    server
      ? new Http(new URL(await server.until(/\n/)))
      : new Stdio({ command: process.execPath, args: [app.path("server.cjs"), transport, route] }),
  );
  client.onerror = (error) => errors.push(error.message);
  const call = (name, args = {}, options?) =>
    client.callTool(
      { name, arguments: args },
      ...(kind === "v1" ? [undefined, options] : [options]),
    );
  const stats = async () => (await call("stats")).structuredContent;
  const statsOnce = async (isReady) => {
    for (let tries = 0; tries < 500 && !isReady(await stats()); tries++)
      await new Promise((resolve) => setTimeout(resolve, 20));
    return stats();
  };
  return {
    client,
    call,
    errors,
    stats,
    statsOnce,
    async close() {
      await client.close();
      server?.stop();
    },
  };
}

const COMBINATIONS = Object.keys(CLIENTS).flatMap((kind) =>
  ["stdio", "http"].flatMap((transport) =>
    ["createServer", "registerTools"].map((route) => [kind, transport, route]),
  ),
);

describe.each(COMBINATIONS)("%s over %s, through %s", (kind, transport, route) => {
  const isModern = kind.includes("2026");
  let session;
  beforeAll(async () => (session = await connect(kind, transport, route)));
  afterAll(() => session.close());

  test("lists the tools, with an output that is no object only for a current client", async () => {
    const { tools } = await session.client.listTools();
    const outputOf = (name) => tools.find((each) => each.name === name).outputSchema?.type;
    expect([outputOf("add"), outputOf("digits")]).toEqual([
      "object",
      isModern ? "array" : undefined,
    ]);
    expect(session.client.getInstructions()).toBe("Be brief.");
  });

  test("answers calls", async () => {
    const { call } = session;
    expect((await call("add", { a: 1 })).structuredContent).toEqual({ sum: 2 });
    expect(await call("add", { a: "1" })).toMatchObject({
      isError: true,
      content: text(expect.stringContaining("a: Invalid input")),
    });
    const [digits, list] = [await call("digits"), await call("list")];
    expect([digits.content, digits.structuredContent]).toEqual([
      text("[1,2]"),
      isModern ? [1, 2] : undefined,
    ]);
    expect(list.content).toEqual([...text("Two digits"), ...(isModern ? [] : text("[1,2]"))]);
    for (const name of ["crash", "big"]) expect(await call(name)).toMatchObject(PRIVATE_FAILURE);
    await expect(call("absent")).rejects.toMatchObject({ code: -32602 });
  });

  test("refuses very deep arguments with feedback", async () => {
    const { content } = await session.call("add", { a: 1, extra: nested(300) });
    expect(content[0].text).toContain("more than 256 levels");
  });

  test("reports progress", async () => {
    const reports = [];
    await session.call("count", {}, { onprogress: (report) => reports.push(report) });
    expect(reports).toEqual(
      [1, 2].map((progress) => ({ progress, total: 2, message: `step ${progress}` })),
    );
  });

  // Stateless HTTP gives an older client's cancel notification no way to the call.
  if (isModern || transport === "stdio") {
    test("a cancel aborts the handler, and nothing more goes out", async () => {
      const { failures } = await session.stats();
      const abort = new AbortController();
      const pending = session
        .call("hang", {}, { signal: abort.signal, onprogress() {} })
        .catch(() => "cancelled");
      await session.statsOnce(({ waiting }) => waiting === 1);
      abort.abort();
      expect(await pending).toBe("cancelled");
      expect(await session.statsOnce(({ aborted }) => aborted === 1)).toMatchObject({
        aborted: 1,
        failures,
        unhandled: 0,
      });
      expect(session.errors).toEqual([]);
    });
  }

  if (isModern || (transport === "stdio" && kind !== "v1")) {
    test("a handler can ask the user", async () => {
      session.client.setRequestHandler("elicitation/create", () => ({
        action: "accept",
        content: { name: "you" },
      }));
      expect((await session.call("ask")).content).toEqual(text("Hello, you"));
    });
  }
});

test("over stdio, each request has locals of its own", async () => {
  const { call, close } = await connect("v2 on 2026-07-28", "stdio", "createServer");
  const [first, second] = [await call("request"), await call("request")];
  await close();
  expect(second.structuredContent).toEqual({
    count: first.structuredContent.count + 1,
    isHttp: false,
  });
});

const IN_FLIGHT = IS_MATRIX ? 10_000 : 1200;

test.each(["stdio", "http"])(
  `${IN_FLIGHT} calls in flight over %s each get their own answer`,
  async (transport) => {
    const { call, stats, statsOnce, close } = await connect(
      "v2 on 2026-07-28",
      transport,
      "createServer",
    );
    const textOf = (name, args) =>
      call(name, args, { timeout: 200_000 }).then(
        ({ content }) => content[0].text,
        ({ message }) => message,
      );
    const failed = PRIVATE_FAILURE.content[0].text;
    const answers = [];
    const expected = [];
    function add(answer, wanted) {
      answers.push(answer);
      expected.push(wanted);
    }
    try {
      // In waves, so as not to overflow the listen queue. None is answered until all have arrived.
      for (let n = 0; n < IN_FLIGHT;) {
        for (const end = n + 400; n < end; n++)
          add(textOf("held", { n }), n % 3 === 0 ? `{"n":${n}}` : failed);
        add(textOf("add", { a: [] }), expect.stringContaining("received array"));
        add(textOf("tangle", { a: 1, b: { c: 1 }, d: 1 }), failed);
        add(textOf(`absent${n}`, {}), expect.stringContaining(`absent${n}`));
        expect((await statsOnce(({ waiting }) => waiting === n)).waiting).toBe(n);
      }
      await call("release");
      expect(await Promise.all(answers)).toEqual(expected);
      const failures = expected.filter((each) => each === failed).length;
      expect(await stats()).toMatchObject({ failures, unhandled: 0, warnings: 0, listeners: 0 });
    } finally {
      await close();
    }
  },
);

test("an oversized message ends a stdio server with a word and a failure", async () => {
  const server = app.start("server.cjs", "stdio", "createServer");
  const exit = new Promise((resolve) => server.child.on("exit", resolve));
  server.child.stdin.on("error", () => {}).write("x".repeat(11 * 2 ** 20));
  expect(await server.until(/bytes/)).toContain("a message was too large");
  expect(await exit).toBe(1);
});

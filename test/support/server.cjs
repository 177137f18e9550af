// A server for the protocol tests: node server.cjs <stdio|http> <createServer|registerTools>
const http = require("node:http");
const { toNodeHandler } = require("@modelcontextprotocol/node");
const sdk = require("@modelcontextprotocol/server");
const { serveStdio } = require("@modelcontextprotocol/server/stdio");
const { createRegistry, mcpResult, tool } = require("toolshape");
const { createServer, registerTools } = require("toolshape/mcp");
const { z } = require("zod");

const stats = { waiting: 0, aborted: 0, failures: 0, unhandled: 0, warnings: 0 };
process.on("unhandledRejection", () => stats.unhandled++);
process.on("warning", () => stats.warnings++);

const later = (ms, ending) => new Promise((resolve) => setTimeout(resolve, ms)).then(ending);
const fail = () => {
  throw new Error("secret");
};

let release;
const released = new Promise((resolve) => (release = resolve));

const tools = {
  add: tool({
    input: { a: z.number() },
    output: z.object({ sum: z.number() }),
    execute: async ({ a }) => ({ sum: a + 1 }),
  }),
  digits: tool({ output: z.array(z.number()), execute: () => [1, 2] }),
  list: tool(() =>
    mcpResult({ content: [{ type: "text", text: "Two digits" }], structuredContent: [1, 2] }),
  ),
  crash: tool(fail),
  big: tool(() => ({ n: 1n })),
  // Zod alone leaves each of the later rejections unhandled.
  tangle: tool({
    input: {
      a: z
        .number()
        .refine(() => later(5, () => true))
        .refine(() => later(1, fail)),
      b: z.object({ c: z.number().refine(() => later(1, fail)) }),
      d: z.number().transform(fail),
    },
    execute: () => "unreachable",
  }),
  count: tool({
    input: {},
    async execute(_input, { progress }) {
      for (const done of [1, 2]) await later(20, () => progress(done, 2, `step ${done}`));
      return later(20, () => "counted");
    },
  }),
  hang: tool({
    input: {},
    async execute(_input, { signal, progress }) {
      stats.waiting++;
      await new Promise((resolve) => signal.addEventListener("abort", resolve));
      stats.aborted++;
      progress(1);
      fail();
    },
  }),
  ask: tool({
    input: {},
    execute(_input, { mcp }) {
      const answer = sdk.acceptedContent(mcp.mcpReq.inputResponses, "name");
      if (answer) return `Hello, ${answer.name}`;
      const name = sdk.inputRequired.elicit({
        message: "Name?",
        requestedSchema: z.object({ name: z.string() }),
      });
      return mcpResult(sdk.inputRequired({ inputRequests: { name } }));
    },
  }),
  held: tool({
    input: { n: z.number() },
    output: z.object({ n: z.number() }),
    async execute({ n }) {
      stats.waiting++;
      await released;
      return [() => ({ n }), fail, () => ({ n: "invalid" })][n % 3]();
    },
  }),
  request: tool({ input: {}, execute: (_input, { locals }) => locals }),
  release: tool(() => release()),
  stats: tool(() => ({ ...stats, listeners: process.stdout.listenerCount("drain") })),
};
const options = { tools, onError: () => stats.failures++ };
let requests = 0;
const locals = ({ request }) => ({ count: ++requests, isHttp: request !== undefined });
const info = { name: "test", version: "1.0.0" };

async function main([transport, route]) {
  if (route === "createServer") {
    const server = createServer({ ...info, instructions: "Be brief.", locals, ...options });
    return transport === "stdio"
      ? server.serveStdio()
      : console.log((await server.serveHttp({ port: 0 })).url);
  }
  const registry = createRegistry(options);
  const factory = () => {
    const server = new sdk.McpServer(info, { instructions: "Be brief." });
    registerTools(server, registry);
    return server;
  };
  if (transport === "stdio") return serveStdio(factory);
  const listener = http.createServer(toNodeHandler(sdk.createMcpHandler(factory)));
  listener.listen(0, "127.0.0.1", () =>
    console.log(`http://127.0.0.1:${listener.address().port}/mcp`),
  );
}

main(process.argv.slice(2));

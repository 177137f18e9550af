import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { built } from "./build-time.mjs";
import checkAndCopy from "./by-hand.cjs";
import { interleave, loaderFor, timed } from "./measure.mjs";
import { row } from "./table.mjs";
import { ARGUMENTS } from "./workload.mjs";

const copiesOf = (value) => Array.from({ length: 16 }, () => JSON.parse(JSON.stringify(value)));

export async function* firstCall(projects) {
  const start = (root, route) => () =>
    JSON.parse(
      execFileSync(process.execPath, [
        "bench/first-call.cjs",
        built(root),
        route,
        JSON.stringify(ARGUMENTS),
      ]),
    );
  const { ours, zod, bare } = await interleave(7, {
    ours: start(projects.ours, "registry"),
    zod: start(projects.zod, "registry"),
    bare: start(projects.zod, "bare"),
  });
  yield row(
    "Loading the tools, to the first answer",
    "hand-written Zod",
    ours.tools,
    zod.tools,
    1 / 10,
  );
  yield row("The same, with loading Zod and toolshape", "hand-written Zod", ours.all, zod.all);
  yield row(
    "Loading the tools, to the first answer",
    "hand-written Zod and no registry",
    ours.tools,
    bare.tools,
  );
}

export async function* calls(projects) {
  const load = loaderFor(projects.ours);
  const [inferred, byHand] = [projects.ours, projects.zod].map((root) =>
    loaderFor(built(root))("./out/extras.js"),
  );
  const registry = load("toolshape").createRegistry({ tools: inferred });
  const sizes = [
    ["22 fields", "order", ARGUMENTS, 200_000, 1 / 10],
    ["3 fields", "small", { id: "o-1", count: 3, gift: false }, 400_000],
    ["1,000 elements", "long", { id: "o-1", lines: Array(1000).fill(ARGUMENTS.lines[0]) }, 2000],
  ];
  for (const [label, name, args, count, goal] of sizes) {
    const { input, execute } = byHand[name];
    const viaZod = async (value) => execute((await input.safeParseAsync(value)).data);
    assert.equal((await registry.call(name, args)).content[0].text, await viaZod(args));
    const compiled = load("zod").compile(input, { strict: true });
    const rivals = {
      "`safeParseAsync`": timed(viaZod, copiesOf(args), count / 8, true),
      "`safeParse`": timed(
        (value) => execute(input.safeParse(value).data),
        copiesOf(args),
        count / 2,
        false,
      ),
      "`z.compile`": timed(
        (value) => execute(compiled.safeParse(value).data),
        copiesOf(args),
        count,
        false,
      ),
    };
    const { ours, ...theirs } = await interleave(9, {
      ours: timed((value) => registry.call(name, value), copiesOf(args), count, true),
      ...rivals,
    });
    for (const [rival, { cpu }] of Object.entries(theirs)) {
      const limit = rival === "`safeParseAsync`" ? goal : undefined;
      yield row(`\`registry.call\`, ${label}`, rival, ours.cpu, cpu, limit);
    }
  }

  const internal = (name) => load(`../node_modules/toolshape/dist/runtime/${name}.js`);
  const { input } = internal("define/parts").partsOf(inferred.order);
  const { createInputParser } = internal("source/parsers");
  const parse = createInputParser(input, []);
  const { validate } = loaderFor(built(projects.typia))("./out/tools0.js").tool0;
  const parsers = {
    ours: (value) => parse(value),
    hand: checkAndCopy,
    typia: (value) => validate(value).data,
  };
  for (const parser of Object.values(parsers)) assert.deepEqual(parser(ARGUMENTS), ARGUMENTS);
  const loops = Object.entries(parsers).map(([name, parser]) => [
    name,
    timed(parser, copiesOf(ARGUMENTS), 1_000_000, false),
  ]);
  const { ours, hand, typia } = await interleave(9, Object.fromEntries(loops));
  yield row("Parsing alone", "a hand-written check and copy", ours.cpu, hand.cpu);
  yield row("Parsing alone", "typia's `validateClone`", ours.cpu, typia.cpu);
}

function requestFor(method, params) {
  const revision = "2026-07-28";
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": revision,
    "mcp-method": method,
    ...(params.name && { "mcp-name": params.name }),
  };
  return {
    method: "POST",
    headers,
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }),
  };
}

export async function* serving(projects) {
  const load = loaderFor(projects.ours);
  const { McpServer, createMcpHandler } = load("@modelcontextprotocol/server");
  const info = { name: "bench", version: "1.0.0" };

  async function compare(label, toolCount, request, expected, [ourCount, sdkCount], goal) {
    const [inferred, byHand] = [projects.ours, projects.zod].map((root) =>
      Object.entries(loaderFor(built(root))("./out/index.js"))
        .sort()
        .slice(0, toolCount),
    );
    const sdkHandler = createMcpHandler(() => {
      const server = new McpServer(info);
      for (const [name, { description, input, execute }] of byHand) {
        server.registerTool(name, { description, inputSchema: input }, (args) => {
          const receipt = execute(args);
          return {
            content: [{ type: "text", text: JSON.stringify(receipt) }],
            structuredContent: receipt,
          };
        });
      }
      return server;
    });
    const send =
      ({ fetch }) =>
      async (init) =>
        (await (await fetch(new Request("http://localhost/mcp", init))).text()).includes(expected);
    const requests = Array(16).fill(request);
    const { ours, sdk } = await interleave(5, {
      ours: timed(
        send(load("toolshape/mcp").createServer({ ...info, tools: Object.fromEntries(inferred) })),
        requests,
        ourCount,
        true,
      ),
      sdk: timed(send(sdkHandler), requests, sdkCount, true),
    });
    return row(label, "`McpServer`", ours.cpu, sdk.cpu, goal);
  }

  const call = requestFor("tools/call", { name: "tool0", arguments: ARGUMENTS });
  yield await compare("One stateless HTTP call", 1000, call, '"id":"o-1"', [2000, 100], 1 / 10);
  yield await compare(
    "`tools/list`",
    1000,
    requestFor("tools/list", {}),
    '"name":"tool999"',
    [20, 2],
    1 / 10,
  );
  yield await compare("One stateless HTTP call, one tool", 1, call, '"id":"o-1"', [2000, 2000]);
}

export async function* coreSize(scratch) {
  const { outputFiles } = await build({
    stdin: {
      contents: 'export { createRegistry, tool, toolsOf } from "toolshape";',
      resolveDir: `${scratch}/node_modules`,
    },
    bundle: true,
    minify: true,
    format: "esm",
    external: ["zod"],
    write: false,
  });
  const bytes = (count) => `${count.toLocaleString("en")} bytes`;
  yield row("The core", "its limit", outputFiles[0].contents.length, 72_000, 1, bytes);
}

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { build } from "esbuild";
import checkAndCopy from "./by-hand.cjs";
import { cpuMs, interleave, printRow } from "./measure.mjs";
import { ARGUMENTS } from "./workload.mjs";

const loaderFor = (root) => createRequire(`${root}/`);
const copiesOf = (value) => Array.from({ length: 16 }, () => JSON.parse(JSON.stringify(value)));

/** Each rival gets a loop of its own, so that none is slowed by sharing a call site. */
function timed(work, inputs, count, isAsync) {
  const body = `let last; for (let i = 0; i < count; i++) last = ${isAsync ? "await " : ""}work(inputs[i & 15]); return last; // ${Math.random()}`;
  const loop = new (async () => {}).constructor("work", "inputs", "count", body);
  return async () => {
    const start = process.cpuUsage();
    assert.ok(await loop(work, inputs, count));
    return { cpu: cpuMs(start) / count };
  };
}

export async function firstCall(projects) {
  const start = (root, route) => () =>
    JSON.parse(
      execFileSync(process.execPath, [
        "bench/first-call.cjs",
        root,
        route,
        JSON.stringify(ARGUMENTS),
      ]),
    );
  const { ours, zod, bare } = await interleave(15, {
    ours: start(projects.ours, "registry"),
    zod: start(projects.zod, "registry"),
    bare: start(projects.zod, "bare"),
  });
  printRow(
    "Loading the tools, to the first answer",
    "hand-written Zod",
    ours.tools,
    zod.tools,
    1 / 10,
  );
  printRow("The same, with loading Zod and toolshape", "hand-written Zod", ours.all, zod.all);
  printRow(
    "Loading the tools, to the first answer",
    "hand-written Zod and no registry",
    ours.tools,
    bare.tools,
  );
}

export async function calls(projects) {
  const load = loaderFor(projects.ours);
  const [inferred, byHand] = [projects.ours, projects.zod].map((root) => ({
    ...loaderFor(root)("./out/tools0.js"),
    ...loaderFor(root)("./out/extras.js"),
  }));
  const registry = load("toolshape").createRegistry({ tools: inferred });
  const sizes = [
    ["", "tool0", ARGUMENTS, 200_000, 1 / 10],
    [", 3 fields", "small", { id: "o-1", count: 3, gift: false }, 400_000],
    [", 1,000 elements", "long", { id: "o-1", lines: Array(1000).fill(ARGUMENTS.lines[0]) }, 2000],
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
    const { ours, ...theirs } = await interleave(15, {
      ours: timed((value) => registry.call(name, value), copiesOf(args), count, true),
      ...rivals,
    });
    Object.entries(theirs).forEach(([rival, { cpu }], index) =>
      printRow(
        `\`registry.call\`${label}`,
        `${rival} and the handler`,
        ours.cpu,
        cpu,
        index === 0 ? goal : undefined,
      ),
    );
  }

  const internal = (name) => load(`../node_modules/toolshape/dist/runtime/${name}.js`);
  const { input } = internal("tool").partsOf(inferred.tool0);
  const { createInputParser, createOutputParser } = internal("call/parsers");
  const [parse, parseLimited] = [createOutputParser(input), createInputParser(input, [])];
  const { validate } = loaderFor(projects.typia)("./out/tools0.js").tool0;
  const parsers = {
    ours: (value) => parse(value),
    limited: (value) => parseLimited(value),
    hand: checkAndCopy,
    typia: (value) => validate(value).data,
  };
  for (const parser of Object.values(parsers)) assert.deepEqual(parser(ARGUMENTS), ARGUMENTS);
  const loops = Object.entries(parsers).map(([name, parser]) => [
    name,
    timed(parser, copiesOf(ARGUMENTS), 1_000_000, false),
  ]);
  const { ours, limited, hand, typia } = await interleave(15, Object.fromEntries(loops));
  printRow("Parsing alone", "a hand-written check and copy", ours.cpu, hand.cpu, 1.5);
  printRow("Parsing and the depth limit", "the same, which has no limit", limited.cpu, hand.cpu);
  printRow("Parsing alone", "typia's `validateClone`", ours.cpu, typia.cpu);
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

export async function serving(projects) {
  const load = loaderFor(projects.ours);
  const { McpServer, createMcpHandler } = load("@modelcontextprotocol/server");
  const info = { name: "bench", version: "1.0.0" };

  async function compare(label, toolCount, request, expected, [ourCount, sdkCount], goal) {
    const [inferred, byHand] = [projects.ours, projects.zod].map((root) =>
      Object.entries(loaderFor(root)("./out/index.js")).sort().slice(0, toolCount),
    );
    const sdkHandler = createMcpHandler(() => {
      const server = new McpServer(info);
      for (const [name, { description, input, execute }] of byHand) {
        server.registerTool(name, { description, inputSchema: input }, (args) => ({
          content: [{ type: "text", text: execute(args) }],
        }));
      }
      return server;
    });
    const send =
      ({ fetch }) =>
      async (init) =>
        (await (await fetch(new Request("http://localhost/mcp", init))).text()).includes(expected);
    const requests = Array(16).fill(request);
    const { ours, sdk } = await interleave(9, {
      ours: timed(
        send(load("toolshape/mcp").createServer({ ...info, tools: Object.fromEntries(inferred) })),
        requests,
        ourCount,
        true,
      ),
      sdk: timed(send(sdkHandler), requests, sdkCount, true),
    });
    printRow(label, "the SDK's `McpServer`", ours.cpu, sdk.cpu, goal);
  }

  const call = requestFor("tools/call", { name: "tool0", arguments: ARGUMENTS });
  await compare("One stateless HTTP call", 1000, call, '"text":"o-1"', [2000, 200], 1 / 10);
  await compare(
    "`tools/list`",
    1000,
    requestFor("tools/list", {}),
    '"name":"tool999"',
    [20, 2],
    1 / 10,
  );
  await compare("One stateless HTTP call, one tool", 1, call, '"text":"o-1"', [2000, 2000]);
}

export async function bundleSize(projects) {
  const [emitted] = loaderFor(projects.ours)("node:fs")
    .readFileSync(`${projects.ours}/out/tools0.js`, "utf8")
    .match(/(?<=toolshape_1\.tool\))\(.*/);
  const contents = `import { createRegistry, tool } from "toolshape";\nconst order = tool${emitted}\nexport default createRegistry({ tools: { order } });`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: projects.ours },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  printRow(
    "A one-tool bundle, minified, without the MCP SDK",
    "the limit",
    outputFiles[0].contents.length,
    150_000,
    1,
    (bytes) => `${Math.round(bytes / 1000)} KB`,
  );
}

// What the author of a 20-tool server sees of the built server: its start, and a call's cost.
import assert from "node:assert/strict";
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { interleave, usageOf } from "./measure.mjs";
import { memory, row } from "./table.mjs";
import { SMALL_ARGUMENTS, TOOL_COUNT, writeSmallServer } from "./small-server.mjs";

const RIVAL = "`McpServer`";
const TSPC = path.resolve("node_modules/ts-patch/bin/tspc.js");
const AT_A_TIME = 8;
const WARM_UP_ROUNDS = 10;
const CALLS_PER_ROUND = 800;

/** Gives the built entry file. */
function built(scratch, style) {
  const cwd = `${scratch}/typical-${style}`;
  if (!fs.existsSync(cwd)) {
    writeSmallServer(cwd, style);
    execFileSync(process.execPath, [TSPC], { cwd, stdio: "inherit" });
  }
  return `${cwd}/out/server.js`;
}

const clientOn = (mode) =>
  new Client({ name: "bench", version: "1.0.0" }, { versionNegotiation: { mode } });

export async function* typicalStart(scratch) {
  const [ours, rival] = ["toolshape", "sdk"]
    .map((style) => built(scratch, style))
    .map((entry) => async () => {
      const client = clientOn("legacy");
      const start = performance.now();
      await client.connect(new StdioClientTransport({ command: process.execPath, args: [entry] }));
      assert.equal((await client.listTools()).tools.length, TOOL_COUNT);
      const wall = performance.now() - start;
      await client.close();
      return { wall };
    });
  const times = await interleave(31, { ours, rival });
  yield row(
    "From command to `tools/list` over stdio, wall time",
    RIVAL,
    times.ours.wall,
    times.rival.wall,
    1,
  );
}

/** Makes one call with the official client, and gives the request that it sent. */
async function recordCall(url, mode) {
  let recorded;
  function record(target, init) {
    if (init.body?.includes("tools/call"))
      recorded = { headers: Object.fromEntries(new Headers(init.headers)), body: init.body };
    return fetch(target, init);
  }
  const client = clientOn(mode);
  await client.connect(new StreamableHTTPClientTransport(url, { fetch: record }));
  const result = await client.callTool({ name: "tool0", arguments: SMALL_ARGUMENTS });
  assert.deepEqual(result.structuredContent, { id: "o-1", count: 3, placed: true });
  await client.close();
  return recorded;
}

/** The request is replayed, since the client costs more than a server and would starve it. */
async function startOnSocket(entry, mode) {
  const execArgv = ["--require", path.resolve("bench/report-usage.cjs")];
  const child = fork(entry, ["0"], { execArgv, stdio: ["ignore", "pipe", "inherit", "ipc"] });
  const url = new URL(String(await once(child.stdout, "data")).trim());
  const { headers, body } = await recordCall(url, mode);
  const message = JSON.parse(body);
  const options = { method: "POST", headers, agent: new http.Agent({ keepAlive: true }) };

  async function callInTurn() {
    for (let count = 0; count < CALLS_PER_ROUND / AT_A_TIME; count++) {
      message.id++;
      const request = http.request(url, options).end(JSON.stringify(message));
      const [response] = await once(request, "response");
      assert.match(await text(response), /"placed":true/);
    }
  }
  async function measure() {
    const before = await usageOf(child);
    await Promise.all(Array.from({ length: AT_A_TIME }, callInTurn));
    const after = await usageOf(child);
    return { cpu: (after.cpu - before.cpu) / CALLS_PER_ROUND, memory: after.memory };
  }
  for (let round = 0; round < WARM_UP_ROUNDS; round++) await measure();
  return { measure, stop: () => child.kill() };
}

export async function* typicalCall(scratch) {
  const entries = ["toolshape", "sdk", "tmcp"].map((style) => built(scratch, style));
  const clients = { "2026-07-28": { pin: "2026-07-28" }, 2025: "legacy" };
  for (const revision of ["2026-07-28", "2025"]) {
    const servers = [];
    for (const entry of entries) servers.push(await startOnSocket(entry, clients[revision]));
    const [ours, sdk, tmcp] = servers.map(({ measure }) => measure);
    const used = await interleave(11, { ours, sdk, tmcp });
    for (const { stop } of servers) stop();

    const cpu = `CPU time for a call, a ${revision} client`;
    yield row(cpu, RIVAL, used.ours.cpu, used.sdk.cpu, 1 / 4);
    yield row(cpu, "tmcp", used.ours.cpu, used.tmcp.cpu, 1);
    const peak = "Peak resident memory under that load";
    yield row(peak, RIVAL, used.ours.memory, used.sdk.memory, undefined, memory);
    yield row(peak, "tmcp", used.ours.memory, used.tmcp.memory, 1, memory);
  }
}

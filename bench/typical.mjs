// What the author of a 20-tool server sees of the built server: its start, and a call's cost.
import assert from "node:assert/strict";
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { interleave, printRow } from "./measure.mjs";
import { SMALL_ARGUMENTS, TOOL_COUNT, writeSmallServer } from "./small-server.mjs";

const RIVAL = "hand-written Zod on `McpServer`";
const AT_A_TIME = 8;
const WARM_UP_ROUNDS = 10;
const CALLS_PER_ROUND = 480;

function buildBoth(scratch) {
  return ["toolshape", "rival"].map((style) => {
    const cwd = writeSmallServer(`${scratch}/typical-${style}`, style);
    execFileSync(process.execPath, [path.resolve("node_modules/ts-patch/bin/tspc.js")], {
      cwd,
      stdio: "inherit",
    });
    return `${cwd}/out/server.js`;
  });
}

const clientOn = (mode) =>
  new Client({ name: "bench", version: "1.0.0" }, { versionNegotiation: { mode } });

export async function typicalStart(scratch) {
  const [ours, rival] = buildBoth(scratch).map((entry) => async () => {
    const client = clientOn("legacy");
    const start = performance.now();
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [entry] }));
    assert.equal((await client.listTools()).tools.length, TOOL_COUNT);
    const wall = performance.now() - start;
    await client.close();
    return { wall };
  });
  const times = await interleave(101, { ours, rival });
  printRow(
    "From command to `tools/list` over stdio, wall time",
    RIVAL,
    times.ours.wall,
    times.rival.wall,
    1,
  );
}

async function startOnSocket(entry, mode) {
  const execArgv = ["--require", path.resolve("bench/report-usage.cjs")];
  const child = fork(entry, ["0"], { execArgv, stdio: ["ignore", "pipe", "inherit", "ipc"] });
  const client = clientOn(mode);
  const url = new URL(String(await once(child.stdout, "data")).trim());
  await client.connect(new StreamableHTTPClientTransport(url));
  const usedCpu = async () => (child.send("usage"), (await once(child, "message"))[0].cpu);

  async function callInTurn() {
    for (let count = 0; count < CALLS_PER_ROUND / AT_A_TIME; count++) {
      const { content } = await client.callTool({ name: "tool0", arguments: SMALL_ARGUMENTS });
      assert.equal(content[0].text, SMALL_ARGUMENTS.id);
    }
  }
  async function measure() {
    const before = await usedCpu();
    await Promise.all(Array.from({ length: AT_A_TIME }, callInTurn));
    return { cpu: ((await usedCpu()) - before) / CALLS_PER_ROUND };
  }
  for (let round = 0; round < WARM_UP_ROUNDS; round++) await measure();
  return { measure, stop: () => client.close().finally(() => child.kill()) };
}

export async function typicalCall(scratch) {
  // The client gives all its requests one signal, and Node warns of each past the 1,500th.
  process.removeAllListeners("warning");
  const entries = buildBoth(scratch);
  const clients = [
    ["The server's CPU time for a call over a socket", { pin: "2026-07-28" }, 1 / 2],
    ["The same, from a client of 2025", "legacy"],
  ];
  for (const [label, mode, goal] of clients) {
    const [ours, rival] = await Promise.all(entries.map((entry) => startOnSocket(entry, mode)));
    const times = await interleave(31, { ours: ours.measure, rival: rival.measure });
    printRow(label, RIVAL, times.ours.cpu, times.rival.cpu, goal);
    await Promise.all([ours.stop(), rival.stop()]);
  }
}

// A stdio server for stdio.test.ts, which bundles it. Its one argument is JSON.
import fs from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { tool } from "../../runtime/index.js";
import { createServer } from "../../runtime/mcp/index.js";

const { exit, http, failsToClose, marker, graceMs } = JSON.parse(process.argv[2]);
const pool = setInterval(() => {}, 1000);
const say = (text) => console.error(text);

let release;
const released = new Promise((resolve) => (release = resolve));
process.on("SIGUSR2", release);

const withContext = (execute) =>
  tool({ input: {}, execute: (_input, context) => execute(context) });
const tools = {
  slow: tool(() => sleep(50, "slept")),
  large: tool(() => "x".repeat(3_000_000)),
  held: tool(() => (say("holding"), released.then(() => "released"))),
  hang: withContext(({ signal }) => {
    say("hanging");
    signal.addEventListener("abort", () => say("aborted"));
    return new Promise(() => {});
  }),
  ask: withContext(({ mcp }) =>
    mcp.mcpReq.send({ method: "ping" }).then(
      () => "answered",
      () => "unanswered",
    ),
  ),
  noisy: tool(async () => {
    for (const method of ["log", "info", "debug", "dir", "count", "trace", "group"])
      console[method](`by ${method}`);
    console.table(["by table"]);
    console.write?.("by Bun\n");
    await new Promise((resolve) => process.stdout.write("by stream\n", resolve));
    fs.writeSync(1, "by writeSync\n");
    fs.writeFileSync(1, "by writeFileSync\n");
    await promisify(fs.write)(1, "by write\n");
    const piped = Readable.from(["-".repeat(200_000), "by pipe\n"]);
    await new Promise((resolve) => piped.on("end", resolve).pipe(process.stdout));
    await pipeline(Readable.from(["by pipeline\n"]), process.stdout);
    process.stdout.end("by end\n");
    return "quiet";
  }),
};

async function onClose() {
  if (failsToClose) throw new Error("The pool is stuck");
  await sleep(10);
  process.stdout.write("pool closed\n");
  if (marker) fs.writeFileSync(marker, "closed");
}

const server = createServer({ name: "test", version: "1.0.0", tools });
const stdio = server.serveStdio({ onClose, exit });
if (http) server.serveHttp({ port: 0 }).then(({ url }) => say(url));
process.on("SIGTERM", async () => {
  const closed = stdio.close({ graceMs });
  say("closing");
  await closed;
  say("close resolved");
  clearInterval(pool);
});

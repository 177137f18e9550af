import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "toolshape-stdio-"));
const SERVER = path.join(folder, "server.mjs");
const children: ReturnType<typeof spawn>[] = [];

beforeAll(() => {
  const entryPoints = [path.join(__dirname, "stdio-server.mjs")];
  buildSync({ entryPoints, outfile: SERVER, bundle: true, platform: "node", format: "esm" });
});
afterEach(() => children.splice(0).forEach((child) => child.kill("SIGKILL")));
afterAll(() => fs.rmSync(folder, { recursive: true }));

const clientInfo = { name: "test", version: "1.0.0" };
const rpc = (id, method, params = {}) => ({ jsonrpc: "2.0", id, method, params });
const call = (id, name) => rpc(id, "tools/call", { name });
const HELLO = rpc(0, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
const lines = (...messages) => messages.map((each) => `${JSON.stringify(each)}\n`).join("");

async function until(isDone) {
  while (!isDone()) await sleep(10);
}

function start(options = {}) {
  const child = spawn(process.execPath, [SERVER, JSON.stringify(options)]);
  children.push(child);
  const seen = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (seen.stdout += chunk));
  child.stderr.on("data", (chunk) => (seen.stderr += chunk));
  const messages = () =>
    seen.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return {
    child,
    seen,
    messages,
    send: (...sent) => child.stdin.write(lines(...sent)),
    end: (...sent) => child.stdin.end(lines(...sent)),
    said: (text) => until(() => seen.stderr.includes(text)),
    code: once(child, "close").then(([code]) => code),
    /** Each reply after the handshake, as its id and its text. */
    replies: () =>
      messages()
        .filter(({ id, method }) => id !== 0 && !method)
        .map(({ id, result, error }) => [id, error?.message ?? result.content?.[0].text]),
  };
}

describe("at the end of stdin", () => {
  test("calls are answered in full, onClose runs, and the process ends despite its timer", async () => {
    const server = start();
    // One id is used twice, one line is no message, and the last has no line break.
    const sent = lines(
      HELLO,
      call(1, "slow"),
      { no: "message" },
      call(1, "large"),
      call(2, "slow"),
    );
    server.child.stdin.end(sent.trimEnd());
    expect(await server.code).toBe(0);
    expect(server.replies().map(([id, text]) => [id, text.length])).toEqual([
      [1, 3_000_000],
      [1, 5],
      [2, 5],
    ]);
    expect(server.seen.stderr).toMatch(/^MCP transport error[^]*pool closed\n$/);
  });

  test("a cancelled call and a subscription are not waited for", async () => {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": clientInfo,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const server = start();
    server.send(
      rpc(1, "subscriptions/listen", { _meta, notifications: { toolsListChanged: true } }),
      rpc(2, "tools/call", { _meta, name: "hang" }),
    );
    await server.said("hanging");
    server.end(rpc(undefined, "notifications/cancelled", { _meta, requestId: 2 }));
    expect(await server.code).toBe(0);
    // Had either been waited for, it would have got an error when the grace ran out.
    expect(server.replies()).toEqual([[1, undefined]]);
    expect(server.seen.stderr).toContain("aborted");
  });

  test("a question to the client fails, and its call is answered", async () => {
    const server = start();
    server.send(HELLO, call(1, "ask"));
    await until(() => server.seen.stdout.includes("ping"));
    server.end(call(2, "ask"));
    expect(await server.code).toBe(0);
    expect(server.replies().sort()).toEqual([
      [1, "unanswered"],
      [2, "unanswered"],
    ]);
  });

  test("an onClose that fails is reported, and the process still ends", async () => {
    const server = start({ failsToClose: true });
    server.end();
    expect(await server.code).toBe(1);
    expect(server.seen.stderr).toContain("The pool is stuck");
  });

  test("with exit: false the process goes on, and onClose runs once", async () => {
    const server = start({ exit: false });
    server.end(HELLO);
    await server.said("pool closed");
    await sleep(50);
    server.child.kill("SIGTERM");
    expect(await server.code).toBe(0);
    expect(server.seen.stderr).toBe("pool closed\nclosing\nclose resolved\n");
  });

  test("a server that listens on HTTP goes on", async () => {
    const server = start({ http: true });
    server.end();
    await Promise.all([server.said("pool closed"), server.said("/mcp")]);
    await sleep(50);
    const url = new URL("/health", /http:\S+/.exec(server.seen.stderr)![0]);
    expect((await fetch(url)).status).toBe(200);
  });
});

test("all else that is written to stdout goes to stderr", async () => {
  const server = start();
  server.end(HELLO, call(1, "noisy"));
  expect(await server.code).toBe(0);
  expect(server.replies()).toEqual([[1, "quiet"]]);
  const ways =
    "log info debug dir count trace group table stream writeSync writeFileSync write pipe";
  for (const way of ways.split(" ")) expect(server.seen.stderr).toMatch(RegExp(`by ${way}\\b`));
});

describe("close", () => {
  test("answers calls in flight, refuses new ones, and awaits onClose", async () => {
    const server = start();
    server.send(HELLO, call(1, "held"));
    await server.said("holding");
    server.child.kill("SIGTERM");
    await server.said("closing");
    server.send(call(2, "slow"));
    await until(() => server.replies().length > 0);
    server.child.kill("SIGUSR2");
    expect(await server.code).toBe(0);
    expect(server.replies()).toEqual([
      [2, "The server is closing"],
      [1, "released"],
    ]);
    expect(server.seen.stderr).toMatch(/pool closed\nclose resolved\n$/);
  });

  test("aborts what is left after the grace, and tells the client", async () => {
    const server = start({ graceMs: 20 });
    server.send(HELLO, call(1, "hang"));
    await server.said("hanging");
    server.child.kill("SIGTERM");
    expect(await server.code).toBe(0);
    expect(server.replies()).toEqual([[1, "The server closed before this request had ended"]]);
    expect(server.seen.stderr).toBe("hanging\nclosing\naborted\npool closed\nclose resolved\n");
  });
});

test("a client that is killed in mid-call leaves no server behind", async () => {
  const marker = path.join(folder, "marker");
  const client = `
    const server = require("node:child_process").spawn(process.execPath, process.argv.slice(1), {
      stdio: ["pipe", "pipe", "pipe", 1],
    });
    server.stdin.write(${JSON.stringify(lines(HELLO, call(1, "held")))});
    server.stderr.once("data", () => console.log(server.pid));`;
  const child = spawn(process.execPath, ["-e", client, SERVER, JSON.stringify({ marker })]);
  children.push(child);
  const pid = Number(await once(child.stdout, "data"));
  // The server holds the client's stdout open, so this is the end of both.
  const bothEnded = once(child.stdout, "close");
  child.kill("SIGKILL");
  await once(child, "exit");
  process.kill(pid, "SIGUSR2");
  await bothEnded;
  expect(fs.readFileSync(marker, "utf8")).toBe("closed");
});

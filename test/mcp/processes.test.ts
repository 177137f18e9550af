// Servers in processes of their own, most of them made from the docs' own code.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";
import { said } from "../support/calls.js";
import { REPO } from "../support/repo.js";
import { answerOf, bearer, callOf, clientOn, connect, ERAS, until } from "./support.js";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "toolshape-recipes-"));
const children = [];

function recipe(page, name) {
  const markdown = fs.readFileSync(path.join(REPO, "docs", page), "utf8");
  return new RegExp(`^// ${name}\\.ts\\n([^]*?)^\`\`\``, "m").exec(markdown)[1];
}

beforeAll(() => {
  fs.symlinkSync(path.join(REPO, "node_modules"), path.join(folder, "node_modules"), "junction");
});
afterEach(() => children.splice(0).forEach((child) => child.kill("SIGKILL")));
afterAll(() => fs.rmSync(folder, { recursive: true }));

async function freePort() {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

function build(source) {
  const outfile = path.join(folder, "main.mjs");
  const contents = source.replace("./server.js", "./deployed-server.mjs");
  buildSync({
    stdin: { contents, resolveDir: __dirname, loader: "ts" },
    alias: { toolshape: "./runtime" },
    absWorkingDir: REPO,
    ...{ outfile, bundle: true, packages: "external", platform: "node", format: "esm" },
    logLevel: "error",
  });
  return outfile;
}

async function start(source) {
  const PORT = await freePort();
  const child = spawn(process.execPath, [build(source)], {
    env: { PORT },
    stdio: ["ignore", "pipe", "inherit"],
  });
  children.push(child);
  const url = `http://127.0.0.1:${PORT}/mcp`;
  while (!(await fetch(url).catch(() => {}))) {
    expect(child.exitCode).toBe(null);
    await sleep(20);
  }
  return { child, url };
}

test("SIGTERM under load loses no call that was accepted", async () => {
  const { child, url } = await start(recipe("deploying.md", "main"));
  let printed = "";
  child.stdout.on("data", (chunk) => (printed += chunk));
  const answered = [];
  let count = 0;

  async function callUntilRefused(era, name) {
    for (;;) {
      const init = callOf(era, name, { n: count++ }, bearer("ann"));
      const answer = await answerOf(fetch(url, init)).catch(() => {});
      if (!answer?.result) return;
      answered.push(said(answer.result));
    }
  }
  const kinds = ERAS.flatMap((era) => ["direct", "contextual"].map((name) => [era, name]));
  const load = Array.from({ length: 32 }, (_, index) => callUntilRefused(...kinds[index % 4]));
  await until(() => answered.length > 100);
  const [before, ended] = [answered.length, once(child, "close")];
  child.kill("SIGTERM");
  await Promise.all(load);

  expect(await ended).toEqual([0, null]);
  const started = printed.trim().split("\n");
  expect(answered.sort()).toEqual(started.map((n) => `charged ${n}`).sort());
  expect(answered.length).toBeGreaterThan(before);
});

const express = recipe("deploying.md", "express");

test.each([
  ["Express", express],
  ["Express with no body parser", express.replace(/^app\.use.*/m, "")],
  ["Fastify", recipe("deploying.md", "fastify")],
  ["Hono", recipe("deploying.md", "hono")],
])("%s serves clients and browsers, and nobody without a token", async (_name, source) => {
  const { url } = await start(source);
  for (const era of ERAS) {
    const client = await connect(url, era, {}, bearer("ann"));
    const text = "é".repeat(2 ** 20);
    expect(said(await client.callTool({ name: "direct", arguments: { n: 0 } }))).toBe("charged 0");
    expect(said(await client.callTool({ name: "size", arguments: { text } }))).toBe("1048576");
    await client.close();
  }
  const metadata = new URL("/.well-known/oauth-protected-resource/mcp", url);
  const responses = await Promise.all([
    fetch(url, callOf("legacy", "direct")),
    fetch(metadata, callOf("legacy", "direct")),
    fetch(metadata),
    fetch(url, { method: "OPTIONS", headers: { origin: "http://localhost:6274" } }),
    fetch(url, callOf("legacy", "direct", {}, { origin: "https://other.example" })),
  ]);
  expect(responses.map(({ status }) => status)).toEqual([401, 405, 200, 204, 403]);
});

test("a body that express.json() has kept to itself is named as the cause", async () => {
  const { url } = await start(express.replace(", request.body)", ")"));
  const { error } = await answerOf(fetch(url, callOf("modern", "direct", {}, bearer("ann"))));
  expect(error.message).toContain("express.json()");
});

test("the sample that asks for a name takes no for an answer", async () => {
  const { url } = await start(`${recipe("serving.md", "ask")}
    import { createServer } from "toolshape/mcp";
    const server = createServer({ name: "a", version: "1", tools: { greet } });
    await server.serveHttp({ port: Number(process.env.PORT) });`);
  const client = await connect(url, "modern", { elicitation: { form: {} } });
  const answers = [{ action: "decline" }, { action: "accept", content: { name: "Ann" } }];
  client.setRequestHandler("elicitation/create", () => answers.shift());
  expect(said(await client.callTool({ name: "greet" }))).toBe("The user gave no name.");
  expect(said(await client.callTool({ name: "greet" }))).toBe("Hello, Ann");
  await client.close();
});

test.each(ERAS)("over stdio, a %s client is asked to confirm, and has no scope", async (era) => {
  const args = [build('import { server } from "./server.js"; server.serveStdio();')];
  const client = clientOn(era, { elicitation: {} });
  const answers = [{ action: "decline" }, { action: "accept", content: { confirm: true } }];
  client.setRequestHandler("elicitation/create", () => answers.shift());
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  const texts = [];
  for (const name of ["sure", "sure", "scoped"]) texts.push(said(await client.callTool({ name })));
  await client.close();
  expect(texts).toEqual([expect.stringMatching("declined"), "ran", expect.stringMatching("scope")]);
});

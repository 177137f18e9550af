// examples/tracker, built from the packed package, as its users meet it.
import fs from "node:fs";
import path from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { said } from "../support/calls.js";
import { Consumer, REPO, succeeded } from "../support/consumer.js";

const START = `
import { startLocally } from "./out/local.js";
const { url, tokenFor, stop } = await startLocally({ TIMEOUT_MS: "2000" });
const tokens = {
  first: await tokenFor("first", "issues"), second: await tokenFor("second", "issues"), admin: await tokenFor("admin", "issues admin"),
  unscoped: await tokenFor("first", "other"), elsewhere: await tokenFor("first", "issues", "https://other.example/mcp"),
};
console.log(JSON.stringify({ url, tokens }));
process.stdin.resume().on("end", stop);`;

let app, running, url, tokens;
const clients = [];

beforeAll(async () => {
  app = new Consumer({ "start.js": START });
  const filter = (source) => !/(?:out|node_modules)$/.test(source);
  fs.cpSync(path.join(REPO, "examples/tracker"), app.root, { recursive: true, filter });
  expect(app.run("tspc")).toMatchObject({ status: 0, output: "" });
  running = app.start("start.js");
  ({ url, tokens } = JSON.parse(/\{"url.*/.exec(await running.until(/\{"url.*\n/))[0]));
});

afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  running?.child.stdin.end();
});

async function as(user, mode: unknown = { pin: "2026-07-28" }) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  const authProvider = { token: async () => tokens[user] };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { authProvider }));
  clients.push(client);
  return Object.assign(client, {
    call: (name, args = {}) => client.callTool({ name, arguments: args }),
  });
}

test("users open, read, close and delete issues, each within their rights", async () => {
  const [first, second, admin] = await Promise.all([
    as("first"),
    as("second", "legacy"),
    as("admin"),
  ]);
  const names = async (client) => (await client.listTools()).tools.map(({ name }) => name);
  expect(await names(admin)).toEqual([...(await names(first)), "delete"]);

  const due = "2030-01-31T09:30:00.000Z";
  const issue = { id: 1, title: "Cold oven", body: "", state: "open", author: "first", due };
  expect(
    (await first.call("create", { title: "Cold oven", due, actor: { id: "admin" } }))
      .structuredContent,
  ).toEqual(issue);
  expect((await second.call("list")).structuredContent).toEqual({ issues: [issue] });
  expect(said(await second.call("create", { title: "Cold oven" }))).toBe(
    "An issue already has that title.",
  );
  expect(said(await first.call("create", { title: "" }))).toMatch(/^Invalid arguments:\n- title/);
  expect(said(await first.call("get", { id: 1.5 }))).toMatch(/^Invalid arguments:\n- id/);
  expect(said(await first.call("get", { id: 9 }))).toBe("There is no issue 9.");

  const { messages } = await first.getPrompt({ name: "triage", arguments: { focus: "deadlines" } });
  expect(messages[0].content.text).toMatch(/deadlines.*Cold oven/s);
  const { contents } = await second.readResource({ uri: "tracker://issues/1" });
  expect(contents[0].text).toBe("#1 (open): Cold oven");
  await expect(first.readResource({ uri: "tracker://issues/9" })).rejects.toThrow("not found");

  const closing = second.call("awaitClosing", { id: 1 });
  expect(said(await second.call("close", { id: 1 }))).toContain("Only its author");
  await first.call("close", { id: 1 });
  expect((await closing).structuredContent.state).toBe("closed");

  await expect(first.call("delete", { id: 1 })).rejects.toMatchObject({ code: -32602 });
  expect(said(await admin.call("delete", { id: 1 }))).toBe('Deleted "Cold oven".');
  const log = await running.until(/"toolName":"delete","outcome":"ok"/);
  expect(log).toMatch(/"get","outcome":"invalid".*"get","outcome":"error"/s);
});

test("a wait times out, and a token must be for this server", async () => {
  const first = await as("first");
  const { id } = (await first.call("create", { title: "Slow" })).structuredContent;
  expect(said(await first.call("awaitClosing", { id }))).toContain("timed out");

  const statusWith = async (token) =>
    (await fetch(url, { method: "POST", headers: { authorization: `Bearer ${token}` } })).status;
  const refused = ["garbage", tokens.elsewhere, tokens.unscoped];
  expect(await Promise.all(refused.map(statusWith))).toEqual([401, 401, 403]);
});

test("the demo runs", () => {
  expect(succeeded(app.run("out/client.js"))).toMatch(
    /already has that title.*admin sees .*delete.*Deleted/s,
  );
});

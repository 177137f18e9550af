// Runs the server against the stand-in, and calls it as a model would.
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startStandIn } from "./stand-in.js";

const token = "example-token";
const standIn = await startStandIn(token);
const client = new Client({ name: "demo", version: "1.0.0" });
const args = [fileURLToPath(new URL("server.js", import.meta.url))];
const env = { GITHUB_TOKEN: token, GITHUB_API_URL: standIn.url };
await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));

for (const { name, inputSchema } of (await client.listTools()).tools) {
  console.log(`${name} takes ${Object.keys(inputSchema.properties ?? {}).join(", ")}`);
}

const repo = { owner: "example", repo: "kitchen" };
const hidden = { url: "/user", headers: { authorization: "token other" } };
const calls = [
  ["createIssue", { ...repo, title: "The oven is cold" }],
  ["closeIssue", { ...repo, issue_number: 1 }],
  ["listIssues", { ...repo, state: "all", ...hidden }],
] as const;
for (const [name, input] of calls) {
  console.log(`\n${name}(${JSON.stringify(input)})`);
  console.log(
    JSON.stringify((await client.callTool({ name, arguments: input })).structuredContent),
  );
}
await client.close();
standIn.close();

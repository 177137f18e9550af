// Starts the server, and prints what the official client sees.
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

async function main(): Promise<void> {
  const client = new Client({ name: "demo", version: "1.0.0" });
  const args = [path.join(__dirname, "server.js")];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));

  console.log("The tools:");
  console.dir((await client.listTools()).tools, { depth: null, breakLength: 110 });

  const good = { name: "Table four", guests: 4, at: "2030-01-31T19:30:00+01:00" };
  const calls = { "A good call": good, "A refused call": { ...good, guests: 40, seating: "roof" } };
  for (const [title, input] of Object.entries(calls)) {
    const { content } = await client.callTool({ name: "reserve", arguments: input });
    console.log(`\n${title}: reserve(${JSON.stringify(input)})`);
    for (const block of content) if (block.type === "text") console.log(block.text);
  }
  await client.close();
}

void main();

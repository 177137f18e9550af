// Calls the server as two users would. The lines with "durationMs" are the server's log.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { startLocally } from "./local.js";

const { url, tokenFor, stop } = await startLocally();

async function act(
  user: string,
  scope: string,
  calls: [string, Record<string, unknown>][],
): Promise<void> {
  const token = await tokenFor(user, scope);
  const client = new Client({ name: "demo", version: "1.0.0" });
  const authProvider = { token: async () => token };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { authProvider }));
  const { tools } = await client.listTools();
  console.log(`\n${user} sees ${tools.map(({ name }) => name).join(", ")}`);
  for (const [name, input] of calls) {
    const { content } = await client.callTool({ name, arguments: input });
    console.log(`${name}(${JSON.stringify(input)}) gives ${JSON.stringify(content)}`);
  }
  await client.close();
}

await act("member", "issues", [
  ["create", { title: "The oven is cold", due: "2030-01-31T09:30:00Z" }],
  ["create", { title: "The oven is cold" }],
  ["get", { id: 0 }],
]);
await act("admin", "issues admin", [["delete", { id: 1 }]]);
stop();

// Serves the same tools twice, and prints both addresses.
import { randomUUID } from "node:crypto";
import http from "node:http";
import type { AddressInfo } from "node:net";
import {
  localhostHostValidation,
  localhostOriginValidation,
  NodeStreamableHTTPServerTransport,
} from "@modelcontextprotocol/node";
import { McpServer } from "@modelcontextprotocol/server";
import { createRegistry } from "toolshape";
import { createServer, registerTools } from "toolshape/mcp";
import { extend } from "./prompts.js";
import { tools } from "./tools.js";

const info = { name: "conformance", version: "1.0.0" };
const options = { tools, onError: (): void => {} };

const stateless = await createServer({ ...info, ...options, extend }).serveHttp({ port: 0 });

// A client on a 2025 revision answers sampling and elicitation in a request of its own, which
// only a session can tie to the call. For that, bring your own McpServer and transport.
const registry = createRegistry(options);
const sessions = new Map<unknown, NodeStreamableHTTPServerTransport>();

async function openSession(): Promise<NodeStreamableHTTPServerTransport> {
  const server = new McpServer(info, { capabilities: { logging: {} } });
  registerTools(server, registry);
  extend(server);
  const transport: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => {
      sessions.set(id, transport);
    },
    onsessionclosed: (id) => {
      sessions.delete(id);
    },
  });
  await server.connect(transport);
  return transport;
}

const checks = [localhostHostValidation(), localhostOriginValidation()];
const listener = http.createServer(async (request, response) => {
  if (!checks.every((check) => check(request, response))) return;
  const transport = sessions.get(request.headers["mcp-session-id"]) ?? (await openSession());
  await transport.handleRequest(request, response);
});
listener.listen(0, "127.0.0.1", () => {
  const withSessions = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`;
  console.log(JSON.stringify({ stateless: stateless.url, withSessions }));
});

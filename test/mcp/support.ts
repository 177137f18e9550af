import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { OAuthError } from "@modelcontextprotocol/server";
import { tool } from "../../runtime/index.js";

export const INFO = { name: "test", version: "1" };
export const ERAS = ["modern", "legacy"];
export const REVISION = "2026-07-28";
export const RESOURCE = "https://tools.example/mcp";

/** Takes a token such as "ann+read+write": a name, and its scopes. */
export const auth = {
  resource: RESOURCE,
  authorizationServers: ["https://login.example"],
  verifier: {
    async verifyAccessToken(token) {
      const [clientId, ...scopes] = token.split("+");
      if (clientId === "bad") throw new OAuthError("invalid_token", "Unknown token");
      const expiresAt = Date.now() / 1000 + 600;
      return { token, clientId, scopes, expiresAt, resource: new URL(RESOURCE) };
    },
  },
};
export const bearer = (token) => ({ authorization: `Bearer ${token}` });

/** A tool as the build emits it for a handler that takes no context, which the direct path serves. */
export function plainTool(execute, options = {}) {
  const input = (z) => z.object({ n: z.number().optional() });
  return tool({ execute, ...options }, { format: 3, input, ignoresContext: true });
}

export function envelope(capabilities = {}) {
  return {
    "io.modelcontextprotocol/protocolVersion": REVISION,
    "io.modelcontextprotocol/clientCapabilities": capabilities,
  };
}

/** A request as a client of that era sends it, in the form that `fetch` takes. */
export function post(era, method, params = {}, headers = {}) {
  const isModern = era === "modern";
  const name = params.name ?? params.uri;
  const sent = isModern ? { ...params, _meta: { ...envelope(), ...params._meta } } : params;
  return {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...(isModern && { "mcp-protocol-version": REVISION, "mcp-method": method }),
      ...(isModern && name && { "mcp-name": name }),
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: sent }),
  };
}

export const callOf = (era, name, args = {}, headers = {}) =>
  post(era, "tools/call", { name, arguments: args }, headers);

export const send = (server, init, url = RESOURCE) => server.fetch(new Request(url, init));

/** The messages of a body, whether it is JSON or an event stream. */
export function messagesIn(text) {
  if (text.startsWith("{")) return [JSON.parse(text)];
  return [...text.matchAll(/^data: ([^\n]*)/gm)].map(([, json]) => JSON.parse(json));
}

export async function answerOf(response) {
  return messagesIn(await (await response).text()).at(-1);
}

export function clientOn(era, capabilities = {}) {
  const mode = era === "modern" ? { pin: REVISION } : "legacy";
  return new Client(INFO, { capabilities, versionNegotiation: { mode } });
}

export async function connect(url, era, capabilities = {}, headers = {}) {
  const client = clientOn(era, capabilities);
  const requestInit = { headers };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return client;
}

export async function until(isDone) {
  while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 5));
}

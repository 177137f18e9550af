// A server with users: auth, locals, prompts and resources, through the official client.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import * as sdk from "@modelcontextprotocol/server";
import { z } from "zod";
import { createRegistry, tool, ToolError } from "../../runtime/index.js";
import { createServer, registerTools } from "../../runtime/mcp/index.js";
import { PRIVATE_FAILURE, said, settle } from "../support/calls.js";

const RESOURCE = "https://tools.example/api/mcp";
const TOKENS = {
  ...{ guest: {}, admin: {}, broken: {}, barred: {} },
  narrow: { scopes: [] },
  foreign: { resource: new URL("https://other.example/mcp") },
  unbound: { resource: undefined },
  expired: { expiresAt: 1 },
};
const auth = {
  resource: RESOURCE,
  authorizationServers: ["https://login.example", "https://second.example"],
  requiredScopes: ["tools"],
  verifier: {
    async verifyAccessToken(token) {
      if (!TOKENS[token]) throw new sdk.OAuthError("invalid_token", "Unknown token");
      const usual = {
        scopes: ["tools"],
        expiresAt: Date.now() / 1000 + 600,
        resource: new URL(RESOURCE),
      };
      return { token, clientId: token, ...usual, ...TOKENS[token] };
    },
  },
};
const throwing = (error) => tool({ input: {}, execute: () => Promise.reject(error) });
const tools = {
  whoami: tool({ input: {}, execute: (_input, { locals }) => settle().then(() => locals.user) }),
  purge: tool({
    input: { zone: z.string().meta({ "x-mcp-header": "Zone" }) },
    execute: () => "purged",
  }),
  link: throwing(
    new sdk.UrlElicitationRequiredError([
      { mode: "url", message: "", url: RESOURCE, elicitationId: "1" },
    ]),
  ),
  sample: throwing(
    new sdk.MissingRequiredClientCapabilityError({ requiredCapabilities: { sampling: {} } }),
  ),
  upstream: throwing(new sdk.ProtocolError(-32603, "secret")),
  namesake: throwing(Object.assign(new Error("secret"), { code: -32042 })),
};
const visible = (name, { user }) => name !== "purge" || user === "admin";
const locals = jest.fn(async ({ authInfo }) => {
  if (authInfo.clientId === "broken") throw new Error("secret");
  if (authInfo.clientId === "barred") throw new ToolError("Your account is closed.");
  return { user: authInfo.clientId };
});
const [onError, onCall] = [jest.fn(), jest.fn()];
const info = { name: "test", version: "1" };
const options = {
  ...{ ...info, tools, auth, visible, locals, onError, onCall },
  cacheHints: {
    "tools/list": { ttlMs: 60_000, cacheScope: "public" },
    "prompts/list": { cacheScope: "public" },
  },
  async extend(server) {
    await settle();
    server.registerPrompt("greet", {}, () => ({
      messages: [{ role: "user", content: { type: "text", text: "Hello" } }],
    }));
    server.registerResource("motd", "note://motd", {}, ({ href }) => ({
      contents: [{ uri: href, text: "Open" }],
    }));
  },
};
const names = async (client) => (await client.listTools()).tools.map(({ name }) => name);

beforeEach(() => jest.clearAllMocks());

describe.each([["legacy"], [{ pin: "2026-07-28" }]])("a client on %j", (mode) => {
  let http;
  const clients = {};
  beforeAll(async () => {
    http = await createServer(options).serveHttp({ port: 0 });
    for (const user of ["guest", "admin", "broken", "barred"]) {
      const requestInit = { headers: { authorization: `Bearer ${user}` } };
      clients[user] = new Client(info, { versionNegotiation: { mode } });
      await clients[user].connect(
        new StreamableHTTPClientTransport(new URL(http.url), { requestInit }),
      );
    }
  });
  afterAll(async () => {
    for (const client of Object.values(clients)) await client.close();
    await http.close();
  });

  test("gets its own locals, made once for each request", async () => {
    const users = Array.from({ length: 20 }, (_, index) => (index % 2 ? "guest" : "admin"));
    const answers = await Promise.all(
      users.map((user) => clients[user].callTool({ name: "whoami" })),
    );
    expect(answers.map(said)).toEqual(users);
    expect(locals).toHaveBeenCalledTimes(20);
    expect(locals.mock.lastCall[0].request.headers.get("authorization")).toMatch(/^Bearer/);
  });

  test("gets its own list, which no cache may share", async () => {
    expect(await names(clients.admin)).toContain("purge");
    expect(await names(clients.guest)).not.toContain("purge");
    const purge = { name: "purge", arguments: { zone: "a" } };
    expect(said(await clients.admin.callTool(purge))).toBe("purged");
    await expect(clients.guest.callTool(purge)).rejects.toMatchObject({ code: -32602 });
    if (mode === "legacy") return;
    expect(await clients.admin.listTools()).toMatchObject({ ttlMs: 60_000, cacheScope: "private" });
    expect(await clients.admin.listPrompts()).toMatchObject({ cacheScope: "public" });
  });

  test("runs no handler, and learns no names, when locals fail", async () => {
    for (const name of ["whoami", "absent"])
      expect(await clients.broken.callTool({ name })).toMatchObject(PRIVATE_FAILURE);
    await expect(clients.broken.listTools()).rejects.toThrow("could not be listed");
    expect(onError.mock.calls.map(([{ message }]) => message)).toEqual([
      "secret",
      "secret",
      "secret",
    ]);
    expect(onCall.mock.calls).toMatchObject([[{ toolName: "whoami", outcome: "failed" }]]);
    expect(said(await clients.barred.callTool({ name: "whoami" }))).toBe("Your account is closed.");
  });

  test("gets prompts and resources", async () => {
    expect((await clients.guest.getPrompt({ name: "greet" })).messages[0].content.text).toBe(
      "Hello",
    );
    expect((await clients.guest.readResource({ uri: "note://motd" })).contents[0].text).toBe(
      "Open",
    );
  });

  test("gets the protocol errors that ask something of it, and no others", async () => {
    const [name, code] = mode === "legacy" ? ["link", -32042] : ["sample", -32021];
    await expect(clients.guest.callTool({ name })).rejects.toMatchObject({ code });
    expect([onError.mock.calls, onCall.mock.lastCall[0].outcome]).toEqual([[], "error"]);
    for (const name of ["upstream", "namesake"])
      expect(await clients.guest.callTool({ name })).toMatchObject(PRIVATE_FAILURE);
  });

  test("finds the protected-resource document on the socket too", async () => {
    const response = await fetch(
      new URL("/.well-known/oauth-protected-resource/api/mcp", http.url),
    );
    expect(await response.json()).toMatchObject({ resource: RESOURCE });
  });
});

test("outside MCP, a protocol error is a private failure", async () => {
  expect(await createRegistry({ tools, onError }).call("link")).toEqual(PRIVATE_FAILURE);
});

function post(server, token, fetchOptions?) {
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  if (token) headers.authorization = `Bearer ${token}`;
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  return server.fetch(new Request(RESOURCE, { method: "POST", headers, body }), fetchOptions);
}

test("auth answers as an OAuth resource server must", async () => {
  const server = createServer(options);
  const tokens = [undefined, "wrong", "foreign", "unbound", "expired", "narrow", "guest"];
  const answers = await Promise.all(tokens.map((token) => post(server, token)));
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 401, 401, 403, 200]);
  expect((await post(server, undefined, { authInfo: { clientId: "admin" } })).status).toBe(401);

  const [, address] = /resource_metadata="(.+?)"/.exec(answers[0].headers.get("www-authenticate"));
  const response = await server.fetch(new Request(address));
  expect(response.headers.get("access-control-allow-origin")).toBe("*");
  expect(await response.json()).toEqual({
    resource: RESOURCE,
    authorization_servers: auth.authorizationServers,
    scopes_supported: ["tools"],
  });
});

test.each([
  ["locals", { locals: {} }],
  ["extend", { extend: true }],
  ["auth", { auth: "yes" }],
  ["auth.verifier", { auth: { ...auth, verifier: () => {} } }],
  ["auth.resource", { auth: { ...auth, resource: "/mcp" } }],
  ["auth.authorizationServers", { auth: { ...auth, authorizationServers: [] } }],
  [
    "auth.authorizationServers",
    { auth: { ...auth, authorizationServers: ["http://login.example"] } },
  ],
  ["auth.requiredScopes", { auth: { ...auth, requiredScopes: "tools" } }],
  ["cacheHints", { cacheHints: { "tools/list": { ttlMs: -1 } } }],
])("a mistake in %s is named at construction", (name, mistake) => {
  expect(() => createServer({ ...options, ...mistake })).toThrow(name);
});

test("a tool that extend adds is an error, and not silently absent", async () => {
  const log = jest.spyOn(console, "error").mockImplementation(() => {});
  const extend = (server) => server.registerTool("own", {}, () => ({ content: [] }));
  expect((await post(createServer({ ...info, tools: {}, extend }))).status).toBe(500);
  expect(log.mock.lastCall[1].message).toContain('goes in the option "tools"');
  log.mockRestore();
});

describe("registerTools", () => {
  const registry = createRegistry({ tools, visible });

  test.each(["guest", "admin"])("serves %s with that user's locals", async (user) => {
    const [server, client] = [new sdk.McpServer(info), new Client(info)];
    registerTools(server, registry, { locals: { user } });
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(far), client.connect(near)]);
    expect((await names(client)).includes("purge")).toBe(user === "admin");
    expect(said(await client.callTool({ name: "whoami" }))).toBe(user);
    await expect(client.callTool({ name: "link" })).rejects.toMatchObject({ code: -32042 });
    await client.close();
  });

  test("refuses a server that would share one user's list", () => {
    const server = new sdk.McpServer(info, { cacheHints: options.cacheHints });
    expect(() => registerTools(server, registry, { locals: { user: "admin" } })).toThrow(
      "cacheHints",
    );
  });
});

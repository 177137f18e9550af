// What browsers and careless clients send, to Node's listener and to `fetch`.
import net from "node:net";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { createServer } from "../../runtime/mcp/index.js";
import { auth, bearer, callOf, INFO, plainTool, post } from "./support.js";

const METADATA = "/.well-known/oauth-protected-resource/mcp";
const ran = jest.fn(() => "done");
const options = {
  ...{ ...INFO, tools: { t: plainTool(ran) }, auth },
  allowedOrigins: ["https://App.example/", "chrome-extension://abc"],
  maxRequestBodySize: 1000,
};
const server = createServer(options);
const call = (headers = {}) => callOf("modern", "t", {}, { ...bearer("ann"), ...headers });

let http;
beforeAll(async () => {
  http = await server.serveHttp({ port: 0 });
});
afterAll(() => http.close());
beforeEach(() => ran.mockClear());

describe.each([
  ["serveHttp", (request) => fetch(request)],
  ["fetch", server.fetch],
])("%s", (_route, deliver) => {
  const send = (init, path = "/mcp") => deliver(new Request(new URL(path, http.url), init));

  test.each([
    "http://localhost:5173",
    "http://127.0.0.1",
    "http://[::1]:1",
    "https://tools.example",
    "https://app.example",
    "chrome-extension://abc",
  ])("lets a page of %s call it and read a challenge", async (origin) => {
    for (const [token, status] of Object.entries({ ann: 200, bad: 401 })) {
      const response = await send(call({ origin, ...bearer(token) }));
      expect([response.status, Object.fromEntries(response.headers)]).toMatchObject([
        status,
        {
          "access-control-allow-origin": origin,
          "access-control-expose-headers": "WWW-Authenticate",
        },
      ]);
    }
  });

  test.each([
    "https://other.example",
    "http://app.example",
    "https://app.example:8443",
    "https://app.example.other.example",
    "http://tools.example",
    "http://localhost.other.example",
    "http://127.0.0.1.other.example",
    "null",
  ])("refuses a page of %s", async (origin) => {
    for (const init of [call({ origin }), { method: "OPTIONS", headers: { origin } }]) {
      const { status, headers } = await send(init);
      expect([status, headers.get("access-control-allow-origin")]).toEqual([403, null]);
    }
    expect(ran).not.toHaveBeenCalled();
  });

  test("answers a preflight with no token", async () => {
    const asked = "authorization,mcp-param-zone";
    const { status, headers } = await send({
      method: "OPTIONS",
      headers: { origin: "https://app.example", "access-control-request-headers": asked },
    });
    expect([status, headers.get("access-control-allow-headers")]).toEqual([204, asked]);
  });

  test("shows any page the protected-resource document, and nothing else there", async () => {
    const headers = { origin: "https://other.example" };
    for (const method of ["GET", "HEAD", "OPTIONS"]) {
      const response = await send({ method, headers }, `${METADATA}/`);
      expect([response.ok, response.headers.get("access-control-allow-origin")]).toEqual([
        true,
        "*",
      ]);
    }
    expect((await send(call(), METADATA)).status).toBe(405);
    expect(ran).not.toHaveBeenCalled();
  });

  test("takes a body that comes a byte at a time", async () => {
    const bytes = Buffer.from(callOf("modern", "t", { n: 7, "é😀": 1 }).body);
    const body = Readable.toWeb(Readable.from([...bytes].map((byte) => Buffer.of(byte))));
    expect((await send({ ...call(), body, duplex: "half" })).status).toBe(200);
    expect(ran.mock.lastCall[0]).toEqual({ n: 7 });
  });

  test("takes /mcp/ for /mcp", async () => {
    expect((await send(call(), "/mcp/?a=1")).status).toBe(200);
  });

  test.each([
    [Buffer.from('{"a":"Zoë"}', "latin1"), 400, "not UTF-8"],
    ["{", 400, "not valid JSON"],
    ["", 400, "express.json()"],
    [call().body.padEnd(1000), 200, "done"],
    [call().body.padEnd(1001), 413, "1000 bytes"],
  ])("says what is wrong with a body (%#)", async (body, status, words) => {
    // Once with its length, and once without.
    for (const sent of [body, new Blob([body]).stream()]) {
      const response = await send({ ...call(), body: sent, duplex: "half" });
      expect([response.status, await response.text()]).toEqual([
        status,
        expect.stringContaining(words),
      ]);
    }
  });
});

test.each([
  ["ann", 413],
  ["bad", 401],
])("a client that sends all before it reads gets its answer (%s)", async (token, status) => {
  const body = Buffer.alloc(16 * 2 ** 20, " ");
  const headers = { ...call(bearer(token)).headers, host: "localhost", connection: "close" };
  const lines = Object.entries({ ...headers, "content-length": body.length });
  const socket = net.connect(Number(new URL(http.url).port), "127.0.0.1").pause();
  socket.write(
    `POST /mcp HTTP/1.1\r\n${lines.map((pair) => pair.join(": ")).join("\r\n")}\r\n\r\n`,
  );
  expect(await new Promise((resolve) => socket.write(body, resolve))).toBeFalsy();
  expect(await text(socket)).toMatch(`HTTP/1.1 ${status}`);
});

test("a body that a framework has parsed is held to the limit too", async () => {
  const parsedBody = JSON.parse(call().body);
  const sendOf = (length) =>
    server.fetch(new Request(http.url, call({ "content-length": length })), { parsedBody });
  expect([(await sendOf("1000")).status, (await sendOf("1001")).status]).toEqual([200, 413]);
});

test("/health needs no token", async () => {
  expect((await fetch(new URL("/health", http.url))).status).toBe(200);
});

test("no token passes, whatever has replaced the global Response", async () => {
  const Real = Response;
  globalThis.Response = class extends Real {};
  try {
    for (const path of ["/mcp", METADATA, "/.well-known/oauth-authorization-server"]) {
      const response = await server.fetch(new Request(`http://a${path}`, callOf("modern", "t")));
      expect(response.status).toBe(path === METADATA ? 405 : 401);
    }
  } finally {
    globalThis.Response = Real;
  }
  expect(ran).not.toHaveBeenCalled();
});

test("an issuer or a resource given as a URL gains no slash", async () => {
  const issuers = ["https://a.example", "https://b.example/realm/", "https://c.example/"];
  const authorizationServers = [new URL(issuers[0]), new URL(issuers[1]), issuers[2]];
  const resource = new URL("https://tools.example");
  const { fetch } = createServer({ ...options, auth: { ...auth, resource, authorizationServers } });
  const response = await fetch(new Request(`${resource}.well-known/oauth-protected-resource`));
  expect(await response.json()).toEqual({
    resource: "https://tools.example",
    authorization_servers: issuers,
  });
});

test("the server describes itself", async () => {
  const icons = [{ src: "https://a.example/a.png" }];
  const info = { ...INFO, title: "A", description: "B", icons, websiteUrl: "https://a.example" };
  const { fetch } = createServer({ ...info, tools: {} });
  const response = await fetch(new Request("http://a/", post("modern", "server/discover")));
  expect((await response.json()).result._meta).toEqual({
    "io.modelcontextprotocol/serverInfo": info,
  });
});

test.each([
  ["version", { version: undefined }],
  ["title", { title: 1 }],
  ["icons", { icons: ["a.png"] }],
  ["websiteUrl", { websiteUrl: "a.example" }],
  ["allowedOrigins", { allowedOrigins: "https://app.example" }],
  ["allowedOrigins", { allowedOrigins: ["app.example"] }],
  ["allowedOrigins", { allowedOrigins: ["*"] }],
  ["allowedOrigins", { allowedOrigins: ["https://*.example"] }],
  ["allowedOrigins", { allowedOrigins: ["https://app.example/page"] }],
  ["maxRequestBodySize", { maxRequestBodySize: "4mb" }],
  ["confirmKey", { confirmKey: "short" }],
  ["tools.listChanged", { capabilities: { tools: { listChanged: true } } }],
  ["maxToolInputElements", { maxToolInputElements: 10 }],
  ["requestState", { requestState: { verify: 3 } }],
  ["supportedProtocolVersions", { supportedProtocolVersions: ["1999"] }],
  ["timeout", { timeout: 10 }],
  ["requiredScope", { auth: { ...auth, requiredScope: ["a"] } }],
  ["auth.requiredScopes", { auth: { ...auth, requiredScopes: ["a b"] } }],
])("%s is refused at construction where it cannot be honoured", (name, mistake) => {
  expect(() => createServer({ ...options, ...mistake })).toThrow(`"${name}"`);
});

test.each([
  ["port", {}],
  ["port", { port: "http" }],
  ["host", { port: 0, host: "" }],
  ["path", { port: 0, path: "/a" }],
])("serveHttp refuses a bad %s", async (name, mistake) => {
  await expect(server.serveHttp(mistake)).rejects.toThrow(`"${name}"`);
});

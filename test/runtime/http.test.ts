import { once } from "node:events";
import http from "node:http";
import v8 from "node:v8";
import vm from "node:vm";
import { OAuthError, OAuthErrorCode, requireBearerAuth } from "@modelcontextprotocol/server";
import { z } from "zod";
import { tool } from "../../runtime/index.js";
import { createServer } from "../../runtime/mcp/index.js";
import { callOf } from "../mcp/support.js";
import { deferred, settle } from "../support/calls.js";

v8.setFlagsFromString("--expose-gc");
async function collectGarbage() {
  for (let round = 0; round < 3; round++) await settle().then(() => vm.runInNewContext("gc()"));
}

const GLOBALS = [Request, Response];
let started;
const server = createServer({
  name: "test",
  version: "1.0.0",
  tools: {
    hang: tool({
      input: {},
      execute(_input, { signal }) {
        started.resolve(signal);
        return deferred().promise;
      },
    }),
    whoami: tool({
      input: {},
      execute: (_input, { mcp }) => mcp.http.authInfo?.clientId ?? "nobody",
    }),
    echo: tool({ input: { text: z.string() }, execute: ({ text }) => text }),
    peek: tool({
      input: {},
      execute(_input, { mcp }) {
        const { req } = mcp.http;
        return [req instanceof Request, req.method, req.url, new Headers(req.headers).get("x-a")];
      },
    }),
    routed: tool({
      input: { region: z.string().meta({ "x-mcp-header": "Region" }) },
      execute: ({ region }) => region,
    }),
  },
});

describe("serveHttp", () => {
  let running;
  beforeEach(async () => {
    started = deferred();
    running = await server.serveHttp({ port: 0 });
  });
  afterEach(() => running.close({ graceMs: 0 }));

  function send({ body, ...options }, url = running.url) {
    const request = http.request(url, options).end(body);
    const status = new Promise((resolve) =>
      request
        .on("response", (response) => resolve(response.resume().statusCode))
        .on("error", resolve),
    );
    return { request, status };
  }
  const aborted = (signal) =>
    signal.aborted ||
    new Promise((resolve) => signal.addEventListener("abort", () => resolve(true)));

  test("listens on loopback, and checks Host, Origin, path and size", async () => {
    expect(running.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
    const statusWith = (headers) => send(callOf("modern", "whoami", {}, headers)).status;
    expect(await statusWith({ origin: "http://localhost:5173" })).toBe(200);
    expect(await statusWith({ origin: "https://other.example" })).toBe(403);
    expect(await statusWith({ host: "other.example" })).toBe(403);
    expect(await statusWith({ "content-length": 5 * 2 ** 20 })).toBe(413);
    expect(await send(callOf("modern", "whoami"), `${running.url}/other`).status).toBe(404);
    expect(await send({ ...callOf("modern", "whoami"), body: "{" }).status).toBe(400);
    const asText = callOf("modern", "whoami", {}, { "content-type": "text/plain" });
    expect(await send({ ...asText, body: "{" }).status).toBe(415);
    expect(await send({ method: "TRACE" }).status).toBe(400);
  });

  test.each(["modern", "legacy"])(
    "a %s client that disconnects aborts the handler",
    async (era) => {
      const { request } = send(callOf(era, "hang"));
      const signal = await started.promise;
      await collectGarbage();
      request.destroy();
      expect(await aborted(signal)).toBe(true);
    },
  );

  test.each(["modern", "legacy"])("close aborts a %s call in flight", async (era) => {
    send(callOf(era, "hang"));
    const signal = await started.promise;
    await collectGarbage();
    await running.close({ graceMs: 0 });
    expect(await aborted(signal)).toBe(true);
  });

  test("a body of no stated length stops at the limit too", async () => {
    const { body: _, ...options } = callOf("modern", "whoami");
    const request = http.request(running.url, options).on("error", () => {});
    request.write(Buffer.alloc(4 * 2 ** 20 + 1, " "));
    const [response] = await once(request, "response");
    expect([response.statusCode, response.headers.connection]).toEqual([413, "close"]);
    request.destroy();
  });

  test.each(["modern", "legacy"])("a large %s call comes back whole", async (era) => {
    const text = "é😀".repeat(500_000);
    const { body, ...options } = callOf(era, "echo", { text });
    const response = await fetch(running.url, { ...options, body: `\uFEFF${body}` });
    expect((await response.text()).includes(text)).toBe(true);
  });

  test("a handler gets a real Request, and the globals stay as they are", async () => {
    const response = await fetch(
      `${running.url}?a=1`,
      callOf("modern", "peek", {}, { "x-a": "b" }),
    );
    const { result } = await response.json();
    expect(result.structuredContent).toEqual([true, "POST", `${running.url}?a=1`, "b"]);
    expect([Request, Response]).toEqual(GLOBALS);
  });

  test("a client that leaves in mid-body disturbs no other", async () => {
    const { body: _, ...options } = callOf("modern", "whoami");
    const request = http.request(running.url, options).on("error", () => {});
    await new Promise((resolve) => request.write("{", resolve));
    request.destroy();
    expect(await send(callOf("modern", "whoami")).status).toBe(200);
  });

  test("a port that is taken is an error", async () => {
    await expect(
      server.serveHttp({ port: Number(new URL(running.url).port) }),
    ).rejects.toMatchObject({ code: "EADDRINUSE" });
  });
});

describe("fetch", () => {
  const requestFor = (...args) => new Request("http://localhost/any/path", callOf(...args));

  test.each(["modern", "legacy"])("carries a bearer token's identity to a %s call", async (era) => {
    const verifyAccessToken = async (token) => {
      if (token !== "good") throw new OAuthError(OAuthErrorCode.InvalidToken, "Unknown token");
      return { token, clientId: "client-7", scopes: [], expiresAt: Date.now() / 1000 + 60 };
    };
    const authenticate = requireBearerAuth({ verifier: { verifyAccessToken } });
    const handle = async (request) => {
      const authInfo = await authenticate(request);
      return authInfo instanceof Response ? authInfo : server.fetch(request, { authInfo });
    };
    expect(
      (await handle(requestFor(era, "whoami", {}, { authorization: "Bearer bad" }))).status,
    ).toBe(401);
    expect(
      await (await handle(requestFor(era, "whoami", {}, { authorization: "Bearer good" }))).text(),
    ).toContain("client-7");
  });

  test.each(["modern", "legacy"])(
    "a %s client that leaves early starts no handler",
    async (era) => {
      const [execute, abort] = [jest.fn(), new AbortController()];
      const tools = { t: tool({ input: {}, execute }) };
      const slow = createServer({
        name: "a",
        version: "1",
        tools,
        extend: async () => abort.abort(),
      });
      await slow.fetch(
        new Request("http://localhost/", { ...callOf(era, "t"), signal: abort.signal }),
      );
      await settle();
      expect(execute).not.toHaveBeenCalled();
    },
  );

  test("a mirrored header must agree with its argument", async () => {
    const statusWith = async (region) =>
      (
        await server.fetch(
          requestFor("modern", "routed", { region: "eu" }, { "mcp-param-region": region }),
        )
      ).status;
    expect([await statusWith("eu"), await statusWith("us")]).toEqual([200, 400]);
  });
});

import * as sdk from "@modelcontextprotocol/server";
import { createRegistry, tool } from "../../runtime/index.js";
import { createServer, registerTools } from "../../runtime/mcp/index.js";
import { search } from "../../runtime/search/index.js";
import { said } from "../support/calls.js";
import { answerOf, auth, bearer, callOf, clientOn, ERAS, INFO, plainTool } from "./support.js";
import { post, send } from "./support.js";

const ran = jest.fn(() => "done");
const tools = {
  read: plainTool(ran),
  write: plainTool(ran, { scopes: ["write", "audit"] }),
  contextual: tool({ input: {}, scopes: ["write"], execute: ran }),
  secret: plainTool(ran, { scopes: ["admin"] }),
};
const visible = (name) => name !== "secret";
const options = { ...INFO, tools, visible, auth: { ...auth, requiredScopes: ["base"] } };
const challengeOf = ({ status, headers }) => [status, headers.get("www-authenticate")];
const asksFor = (scopes) => [
  403,
  expect.stringMatching(`error="insufficient_scope".*scope="${scopes}".*resource_metadata=`),
];

function withRegisterTools(registryOptions) {
  const registry = createRegistry(registryOptions);
  const handler = sdk.createMcpHandler(() => {
    const server = new sdk.McpServer(INFO);
    registerTools(server, registry);
    return server;
  });
  return {
    async fetch(request) {
      const token = request.headers.get("authorization").slice("Bearer ".length);
      return handler.fetch(request, { authInfo: await auth.verifier.verifyAccessToken(token) });
    },
  };
}

beforeEach(() => ran.mockClear());

describe.each(ERAS)("a %s client", (era) => {
  const server = createServer(options);
  const call = (name, token, to = server, args = {}) =>
    send(to, callOf(era, name, args, bearer(token)));

  test("is told all the scopes that it needs, and is served once it has them", async () => {
    expect(challengeOf(await call("write", "ann+base+write"))).toEqual(asksFor("base write audit"));
    expect(challengeOf(await call("contextual", "ann+base"))).toEqual(asksFor("base write"));
    expect(ran).not.toHaveBeenCalled();
    expect(said((await answerOf(call("read", "ann+base"))).result)).toBe("done");
    expect(said((await answerOf(call("write", "ann+base+write+audit"))).result)).toBe("done");
  });

  test("cannot tell a hidden tool from an absent one", async () => {
    const [hidden, absent] = [await call("secret", "ann+base"), await call("absent", "ann+base")];
    expect(hidden.status).toBe(absent.status);
    expect((await hidden.text()).replace("secret", "absent")).toBe(await absent.text());
  });

  test("is challenged under registerTools too", async () => {
    const own = withRegisterTools({ tools, visible });
    expect(challengeOf(await call("write", "ann", own))).toEqual(asksFor("write audit"));
    expect(ran).not.toHaveBeenCalled();
    expect(said((await answerOf(call("write", "ann+write+audit", own))).result)).toBe("done");
  });

  test.each([
    ["createServer", createServer],
    ["registerTools", withRegisterTools],
  ])("does not get round them by call_tool, under %s", async (_route, serve) => {
    const to = serve({ ...options, auth, discovery: search() });
    const through = (name) => call("call_tool", "ann", to, { name, arguments: {} });
    expect(challengeOf(await through("write"))).toEqual(asksFor("write audit"));
    const [hidden, absent] = [await answerOf(through("secret")), await answerOf(through("absent"))];
    expect(said(hidden.result).replace("secret", "absent")).toBe(said(absent.result));
    expect(ran).not.toHaveBeenCalled();
  });

  test("can call an unlisted tool by its own name under registerTools, by the same rules", async () => {
    const to = withRegisterTools({ tools, visible, discovery: search() });
    const { result } = await answerOf(send(to, post(era, "tools/list", {}, bearer("ann"))));
    const names = result.tools.map(({ name }) => name);
    expect(names.sort()).toEqual(["call_tool", "describe_tool", "search_tools"]);
    expect(challengeOf(await call("write", "ann", to))).toEqual(asksFor("write audit"));
    expect((await answerOf(call("secret", "ann+admin", to))).error.code).toBe(-32602);
    expect(ran).not.toHaveBeenCalled();
    expect(said((await answerOf(call("read", "ann", to))).result)).toBe("done");
  });

  test("waits for locals that hang no longer than timeoutMs allows", async () => {
    jest.useFakeTimers();
    const onError = jest.fn();
    const locals = () => new Promise(() => {});
    const to = createServer({ ...options, locals, onError, timeoutMs: 100 });
    const called = answerOf(call("write", "ann+base", to));
    const listed = answerOf(send(to, post(era, "tools/list", {}, bearer("ann+base"))));
    await jest.advanceTimersByTimeAsync(300);
    jest.useRealTimers();
    expect(said((await called).result)).toMatch(/timed out/);
    expect((await listed).error.message).toBe("The tools could not be listed");
    expect(onError.mock.calls.map(([{ name }]) => name)).toEqual(["TimeoutError", "TimeoutError"]);
  });

  test("is refused in the call, if its locals come too late for a challenge", async () => {
    jest.useFakeTimers();
    const locals = () => new Promise((resolve) => setTimeout(resolve, 6000));
    const pending = answerOf(call("write", "ann+base", createServer({ ...options, locals })));
    await jest.advanceTimersByTimeAsync(6500);
    jest.useRealTimers();
    expect(said((await pending).result)).toMatch(/Insufficient scope/);
    expect(ran).not.toHaveBeenCalled();
  });
});

test("a batch is refused whole for one call in it", async () => {
  const init = callOf("legacy", "read", {}, bearer("ann+base"));
  const second = { ...JSON.parse(callOf("legacy", "write").body), id: 2 };
  const body = JSON.stringify([JSON.parse(init.body), second]);
  const response = await send(createServer(options), { ...init, body });
  expect([challengeOf(response), ran.mock.calls]).toEqual([asksFor("base write audit"), []]);
});

test("a connection that carries no token has no scope", async () => {
  const [server, client] = [new sdk.McpServer(INFO), clientOn("legacy")];
  registerTools(server, createRegistry({ tools }));
  const [near, far] = sdk.InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  expect(said(await client.callTool({ name: "write" }))).toMatch(
    /needs a token with "write audit"/,
  );
  expect(ran).not.toHaveBeenCalled();
  await client.close();
});

test("scopes that a verifier gives as one string are not searched as text", async () => {
  const log = jest.spyOn(console, "error").mockImplementation(() => {});
  const verifyAccessToken = async (token) => ({
    ...(await auth.verifier.verifyAccessToken(token)),
    scopes: "database",
  });
  const server = createServer({
    ...options,
    auth: { ...options.auth, verifier: { verifyAccessToken } },
  });
  expect((await send(server, callOf("modern", "read", {}, bearer("ann")))).status).toBe(500);
  expect(log.mock.lastCall[1].message).toContain("a list of scopes");
  log.mockRestore();
});

test("scopes need auth", () => {
  expect(() => createServer({ ...INFO, tools })).toThrow(/"write" has "scopes".*"auth"/);
});

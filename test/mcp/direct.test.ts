// The direct path must be no different from the SDK's, whatever is sent.
import * as sdk from "@modelcontextprotocol/server";
import fc from "fast-check";
import { z } from "zod";
import { mcpResult, tool, ToolError } from "../../runtime/index.js";
import { createServer } from "../../runtime/mcp/index.js";
import { SCALE, SEED } from "../support/arbitraries.js";
import { deferred, settle, text } from "../support/calls.js";
import { auth, bearer, callOf, ERAS, INFO, messagesIn, plainTool } from "./support.js";
import { REVISION, send, until } from "./support.js";

const KEY = "io.modelcontextprotocol/";
const failing = (error) => plainTool(() => Promise.reject(error));
const link = { message: "Sign in", url: "https://login.example/a" };

function sideOf(options) {
  const events = [];
  const tools = {
    echo: plainTool((input) => input),
    word: plainTool(() => "é\u2028\n😀"),
    list: plainTool(async () => [1, 2]),
    none: plainTool(() => {}),
    either: plainTool(() => ({ a: 1 }), { output: z.union([z.object({ a: z.any() }), z.null()]) }),
    rich: plainTool(() =>
      mcpResult({
        content: [{ type: "image", data: "AA==", mimeType: "image/png" }, ...text("a")],
        structuredContent: 7,
        isError: true,
        _meta: { own: 1 },
      }),
    ),
    told: failing(new ToolError("No.")),
    crash: failing(new Error("secret")),
    url: failing(
      new sdk.UrlElicitationRequiredError([{ mode: "url", elicitationId: "1", ...link }]),
    ),
    lacks: failing(new sdk.MissingRequiredClientCapabilityError({ requiredCapabilities: {} })),
    asks: plainTool(() =>
      mcpResult(sdk.inputRequired({ inputRequests: { a: sdk.inputRequired.elicitUrl(link) } })),
    ),
    late: plainTool(() => deferred().promise, { timeoutMs: 1 }),
    hidden: plainTool(() => "hidden"),
    scoped: plainTool(() => "scoped", { scopes: ["write"] }),
    sure: plainTool(() => "sure", { confirm: true }),
    routed: tool(
      { input: { n: z.int().meta({ "x-mcp-header": "N" }) }, execute: () => "routed" },
      { format: 3, ignoresContext: true },
    ),
    hang: plainTool(() => {
      events.push("started");
      return deferred().promise;
    }),
  };
  const server = createServer({
    ...{ ...INFO, title: "Test", tools, auth },
    locals({ authInfo }) {
      events.push("locals");
      if (authInfo.clientId === "broken") throw new Error("secret");
      return { user: authInfo.clientId };
    },
    visible: (name) => name !== "hidden",
    onCall: ({ durationMs: _, ...event }) => events.push(event),
    onError: (error, about) => events.push([error.message, about]),
    ...options,
  });
  return { server, events, names: Object.keys(tools) };
}

const direct = sideOf({});
// The SDK's own default, which leaves every request to it.
const bySdk = sideOf({ supportedProtocolVersions: sdk.SUPPORTED_PROTOCOL_VERSIONS });
const connects = jest.spyOn(sdk.Server.prototype, "connect");

const mostly = (usual, ...odd) =>
  fc.oneof(
    { weight: 24, arbitrary: usual instanceof fc.Arbitrary ? usual : fc.constant(usual) },
    { weight: 1, arbitrary: fc.constantFrom(...odd) },
  );

const JUNK = [undefined, null, 1.5, "", [], true];
const names = fc.constantFrom(...direct.names.filter((name) => name !== "hang"), "absent");
const ODD_ARGUMENTS = [JSON.parse('{"__proto__":{"n":1}}'), { constructor: 1 }, ...JUNK];

function requestsOf(era, name) {
  const when = (modern, legacy) => (era === "modern" ? modern : legacy);
  const capabilities = fc.constantFrom({}, { elicitation: { url: {}, form: {} } });
  const meta = fc.record({
    [`${KEY}protocolVersion`]: mostly(when(REVISION), REVISION, "2025-11-25", "2099", ...JUNK),
    [`${KEY}clientCapabilities`]: mostly(when(capabilities), {}, { roots: 1 }, ...JUNK),
    [`${KEY}clientInfo`]: mostly(when(INFO), INFO, { name: "a" }, ...JUNK),
    [`${KEY}logLevel`]: mostly(undefined, "debug", "loud", null),
    [`${KEY}related-task`]: mostly(undefined, { taskId: "1" }, 1),
    progressToken: mostly(fc.constantFrom(undefined, 1, "a"), 2 ** 53, ...JUNK),
    "vendor/key": fc.constantFrom(undefined, 1),
  });
  const params = fc.record({
    name: mostly(name, ...JUNK),
    arguments: mostly(fc.constantFrom({}, { n: 1 }, { n: "1" }, { N: 1 }), ...ODD_ARGUMENTS),
    _meta: mostly(meta, ...JUNK),
    task: mostly(undefined, {}, 1),
    requestState: mostly(undefined, "a", 1),
    inputResponses: mostly(undefined, {}, 1),
  });
  const message = fc.record({
    jsonrpc: mostly("2.0", "1.0", undefined),
    id: mostly(fc.constantFrom(0, -7, "a\n"), 2 ** 53, ...JUNK),
    method: mostly("tools/call", "tools/list", "Tools/call", undefined),
    params: mostly(params, ...JUNK),
    result: mostly(undefined, {}),
  });
  const legacyVersions = fc.constantFrom(undefined, "2025-06-18", "2025-11-25");
  const headers = fc.record({
    authorization: mostly("Bearer ann", "Bearer ann+write", "Bearer broken", "Bearer bad"),
    "content-type": mostly("application/json", "application/json; charset=utf-8", "text/plain"),
    accept: mostly("application/json, text/event-stream", "application/json", "*/*"),
    "mcp-protocol-version": mostly(when(REVISION, legacyVersions), undefined, REVISION, "2020", ""),
    "mcp-method": mostly(when("tools/call"), undefined, "tools/list"),
    "mcp-name": mostly(when(name), undefined, "other", `=?base64?${btoa(name)}?=`),
    "mcp-param-n": fc.constantFrom(undefined, "1"),
    "mcp-session-id": mostly(undefined, "a"),
    origin: mostly(undefined, "http://localhost:1", "https://other.example"),
  });
  return fc.tuple(headers, message, mostly(false, true)).map(([all, one, isBatch]) => ({
    method: "POST",
    headers: JSON.parse(JSON.stringify(all)),
    body: JSON.stringify(isBatch ? [one] : one),
  }));
}

async function observe({ events }, sending) {
  events.length = 0;
  const response = await sending();
  const messages = messagesIn(await response.text());
  const framing = ["content-length", "transfer-encoding", "date"];
  const headers = [...response.headers].filter(([name]) => !framing.includes(name));
  // A question's ticket is new each time.
  for (const { result } of messages) delete result?.requestState;
  return { status: response.status, headers, messages, events: [...events] };
}

describe.each([
  ["fetch", 250],
  ["serveHttp", 60],
])("through %s", (route, runs) => {
  const listeners = new Map();
  const deliver = (side, init) =>
    route === "fetch" ? send(side.server, init) : fetch(listeners.get(side).url, init);
  beforeAll(async () => {
    for (const side of [direct, bySdk])
      listeners.set(side, await side.server.serveHttp({ port: 0 }));
  });
  afterAll(() => Promise.all([...listeners.values()].map(({ close }) => close())));

  test.each(ERAS)("property: both paths answer a %s client alike", async (era) => {
    let answeredDirectly = 0;
    const property = fc.asyncProperty(
      names.chain((name) => requestsOf(era, name)),
      async (init) => {
        const expected = await observe(bySdk, () => deliver(bySdk, init));
        connects.mockClear();
        expect(await observe(direct, () => deliver(direct, init))).toEqual(expected);
        if (expected.status === 200 && connects.mock.calls.length === 0) answeredDirectly++;
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: runs * SCALE });
    expect(answeredDirectly).toBeGreaterThan(runs / 10);
  });

  test.each(ERAS)("a %s client that leaves aborts its call on both", async (era) => {
    for (const side of [direct, bySdk]) {
      side.events.length = 0;
      connects.mockClear();
      const abort = new AbortController();
      const init = { ...callOf(era, "hang", {}, bearer("ann")), signal: abort.signal };
      const sent = deliver(side, init).catch(() => {});
      await until(() => side.events.includes("started"));
      expect(connects).toHaveBeenCalledTimes(side === direct ? 0 : 1);
      abort.abort();
      await sent;
      await until(() => side.events.length === 3);
      await settle();
    }
    expect(direct.events).toEqual(bySdk.events);
    expect(direct.events[2]).toMatchObject({ toolName: "hang", outcome: "aborted" });
  });
});

test("a server with extend leaves each call to the SDK, whose middleware may guard it", async () => {
  const guard = () => ({ content: text("guarded") });
  const { server } = sideOf({ extend: (mcp) => mcp.server.use("tools/call", guard) });
  const response = await send(server, callOf("modern", "echo", {}, bearer("ann")));
  expect((await response.json()).result.content).toEqual(text("guarded"));
});

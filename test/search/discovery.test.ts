import { z } from "zod";
import { createRegistry, tool, ToolNameError } from "../../runtime/index.js";
import { createServer } from "../../runtime/mcp/index.js";
import { catalogOf } from "../../runtime/registry/registry.js";
import { search } from "../../runtime/search/index.js";
import { said } from "../support/calls.js";

const described = (description, options = {}) =>
  tool({ input: {}, description, execute: () => "done", ...options });

const refund = (options = {}) =>
  tool(
    { execute: ({ cents }) => ({ refundId: `r${cents}` }), ...options },
    {
      format: 3,
      description: "Refund a payment.",
      input: (z) => z.object({ cents: z.number().min(1) }),
      result: (z) => z.object({ refundId: z.string() }),
    },
  );

const discovered = (tools, options = {}) =>
  createRegistry({ tools, discovery: search(), ...options });

async function found(registry, query, more = {}, settings?) {
  const { structuredContent } = await registry.call("search_tools", { query, ...more }, settings);
  return structuredContent.tools.map(({ name }) => name);
}

const viaCallTool = (registry, name, args?, settings?) =>
  registry.call("call_tool", { name, arguments: args }, settings);

describe("construction", () => {
  test("the list is the tools that stay, and three more", async () => {
    const tools = { refund: refund(), whoami: described("") };
    const registry = createRegistry({ tools, discovery: search({ always: ["whoami"] }) });
    const names = registry.list().map(({ name }) => name);
    expect(names).toEqual(["whoami", "search_tools", "describe_tool", "call_tool"]);
    expect(said(await registry.call("refund", { cents: 2 }))).toBe('{"refundId":"r2"}');
  });

  test("refuses a clash of names, an unknown name and an unknown option", () => {
    expect(() => discovered({ call_tool: refund() })).toThrow(ToolNameError);
    const discovery = search({ always: ["whoami"] });
    expect(() => discovered({}, { discovery })).toThrow('"always" names "whoami"');
    expect(() => search({ always: "whoami" } as never)).toThrow("a list of strings");
    expect(() => search({ allways: [] } as never)).toThrow('no option "allways"');
  });

  test("reads no tool's schema before the first search", async () => {
    const input = jest.fn((z) => z.object({}));
    const registry = discovered({ t: tool({ execute: () => "" }, { format: 3, input }) });
    registry.list();
    expect(input).not.toHaveBeenCalled();
    expect(await found(registry, "t")).toEqual(["t"]);
  });
});

describe("search_tools", () => {
  const registry = discovered({
    refund: refund(),
    listURLs: described(""),
    "dns.flushCache": described(""),
    openIssue: described("Reports a fault on GitHub."),
    scaleDown: described(""),
    scaleUp: described(""),
    get: described(""),
    ship: described("", { input: { to: z.object({ postalCode: z.string() }) } }),
    login: described("", { input: { secretKey: z.string().optional() }, omit: ["secretKey"] }),
    zh: described("查询指定城市的天气预报"),
    ja: described("レストランの予約をキャンセルします"),
    ko: described("새로운 고객을 등록합니다"),
    th: described("ค้นหาเที่ยวบินราคาถูก"),
    ru: described("Отправляет сообщение пользователю"),
    hi: described("बिल का भुगतान करें"),
    fr: described("Crée une dépense"),
  });

  test("a hit has a description and a signature", async () => {
    const { structuredContent } = await registry.call("search_tools", { query: "payments" });
    const signature = "refund(input: { /** @minimum 1 */ cents: number }): { refundId: string }";
    expect(structuredContent).toEqual({
      tools: [{ name: "refund", description: "Refund a payment.", signature }],
    });
  });

  test.each([
    ["I am refunding it", "refund"],
    ["paymnt", "refund"],
    ["url", "listURLs"],
    ["flush the cache", "dns.flushCache"],
    ["github", "openIssue"],
    ["scale up", "scaleUp"],
    ["scale down", "scaleDown"],
    ["get", "get"],
    ["postal code", "ship"],
    ["北京的天气", "zh"],
    ["予約", "ja"],
    ["고객 등록", "ko"],
    ["เที่ยวบิน", "th"],
    ["отправить СООБЩЕНИЯ", "ru"],
    ["भुगतान", "hi"],
    ["depense", "fr"],
  ])("%s finds %s first", async (query, name) => {
    expect((await found(registry, query))[0]).toBe(name);
  });

  test.each(["", "?!", "get a zebra", "secret key", "constructor", "__proto__"])(
    "%j finds nothing",
    async (query) => {
      expect(await found(registry, query)).toEqual([]);
    },
  );

  test("gives five, or as many as are asked for up to 100", async () => {
    const entries = Array.from({ length: 120 }, (_, n) => [`report${n}`, described("A report.")]);
    const many = discovered(Object.fromEntries(entries));
    expect(await found(many, "report")).toHaveLength(5);
    expect(await found(many, "report 77", { limit: 1 })).toEqual(["report77"]);
    expect(await found(many, "report", { limit: 1000 })).toHaveLength(100);
  });
});

describe("a tool that is not visible", () => {
  const reads = { annotations: { readOnlyHint: true, openWorldHint: false } };
  const tools = { read: described("Read refunds.", reads) };
  const visible = (name, locals) => name === "read" || locals.isAdmin;
  const hidden = discovered(
    { wipe: described("Wipe refunds, all refunds."), ...tools },
    { visible, discovery: search({ always: ["wipe"] }) },
  );
  const absent = discovered(tools, { visible });
  const [guest, admin] = [false, true].map((isAdmin) => ({ locals: { isAdmin } }));

  test("is in no way told from one that is absent", async () => {
    expect(hidden.list(guest)).toEqual(absent.list(guest));
    for (const [name, args] of [
      ["search_tools", { query: "wipe" }],
      ["search_tools", { query: "wipe refunds", limit: 1 }],
      ["describe_tool", { name: "wipe" }],
      ["describe_tool", { name: "wipe", path: "a" }],
      ["call_tool", { name: "wipe" }],
      ["call_tool", { name: "wipe", arguments: 1 }],
    ] as const)
      expect(await hidden.call(name, args, guest)).toEqual(await absent.call(name, args, guest));
    expect(said(await viaCallTool(hidden, "wipe", {}, guest))).toMatch(/^Unknown tool: wipe/);
  });

  test("is there for a user who may see it, and makes call_tool's hints cautious", async () => {
    expect(await found(hidden, "wipe", {}, admin)).toEqual(["wipe"]);
    expect(said(await viaCallTool(hidden, "wipe", {}, admin))).toBe("done");
    const [forGuest, forAdmin] = [guest, admin].map((user) => hidden.list(user).at(-1));
    expect([forGuest!.annotations, forAdmin!.annotations]).toEqual([
      { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
      { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
    ]);
  });
});

describe("call_tool", () => {
  test("middleware, confirm and onCall see the real tool, once", async () => {
    const seen: unknown[] = [];
    const registry = discovered(
      { refund: refund({ confirm: true }) },
      {
        use: [({ name }, next) => seen.push(`use ${name}`) && next()],
        onCall: ({ toolName, outcome }) => seen.push(`${outcome} ${toolName}`),
      },
    );
    const approve = ({ name }) => seen.push(`approve ${name}`) > 0;
    const result = await viaCallTool(registry, "refund", { cents: 5 }, { approve });
    expect(result.structuredContent).toEqual({ refundId: "r5" });
    await viaCallTool(registry, "refund", { cents: 5 });
    expect(said(await viaCallTool(registry, "refund", { cents: 0 }))).toContain("cents");
    await found(registry, "refund");
    expect(seen).toEqual([
      "approve refund",
      "use refund",
      "ok refund",
      "declined refund",
      "invalid refund",
      "ok search_tools",
    ]);
  });

  test("a tool's own timeout wins, and an abort rejects", async () => {
    const waits = (timeoutMs) => described("", { timeoutMs, execute: () => new Promise(() => {}) });
    const onError = jest.fn();
    const tools = { short: waits(1), long: waits(60_000) };
    const registry = discovered(tools, { timeoutMs: 5, onError });
    expect(said(await viaCallTool(registry, "short"))).toMatch(/timed out/);
    const signal = AbortSignal.timeout(30);
    const reason = await viaCallTool(registry, "long", {}, { signal }).catch((error) => error);
    expect(reason).toBe(signal.reason);
    expect(onError.mock.calls.map(([, { toolName }]) => toolName)).toEqual(["short"]);
  });

  test.each([
    [{ name: "call_tool", arguments: { name: "run" } }, "cannot call call_tool"],
    [{ name: "run", dryRun: true }, 'Unknown key "dryRun"'],
    [{ name: "run", args: { dryRun: true } }, 'Unknown key "args"'],
    [{ Name: "run" }, '"name" must be a string'],
    [{ name: ["run"] }, '"name" must be a string'],
    [{ name: "run", arguments: [] }, "object"],
    ["run", "call_tool takes"],
  ])("refuses %j", async (args, text) => {
    const execute = jest.fn();
    const tools = { run: described("", { input: { dryRun: z.boolean().optional() }, execute }) };
    const result = await discovered(tools, { repair: true }).call("call_tool", args);
    expect([result.isError, said(result)]).toEqual([true, expect.stringContaining(text)]);
    expect(execute).not.toHaveBeenCalled();
  });

  test("an adapter can check a call first, and run it with what was parsed", async () => {
    const catalog = catalogOf(discovered({ refund: refund() }))!;
    const call = { name: "call_tool", args: { name: "refund", arguments: { cents: 1 } } };
    const onParsed = jest.fn();
    expect(await catalog.run({ ...call, onParsed })).toEqual({ content: [] });
    expect(onParsed.mock.calls).toEqual([[{ input: { cents: 1 } }]]);
    const result = await catalog.run({ ...call, parsed: { input: { cents: 2 } } });
    expect(result.structuredContent).toEqual({ refundId: "r2" });
  });
});

describe("over HTTP", () => {
  const resource = "https://tools.example/mcp";
  const verifyAccessToken = async (token) => ({
    token,
    clientId: "client",
    scopes: [token],
    expiresAt: Date.now() / 1000 + 600,
    resource: new URL(resource),
  });

  async function post(token, name, args) {
    const server = createServer({
      name: "test",
      version: "1.0.0",
      tools: { refund: refund({ scopes: ["write"] }) },
      discovery: search(),
      locals: async ({ authInfo }) => authInfo!.token,
      visible: (_name, user) => user !== "stranger",
      auth: {
        resource,
        authorizationServers: ["https://login.example"],
        verifier: { verifyAccessToken },
      },
    });
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      authorization: `Bearer ${token}`,
    };
    const params = { name, arguments: args };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
    const response = await server.fetch(new Request(resource, { method: "POST", headers, body }));
    return [response.status, await response.text()];
  }

  test("call_tool needs the real tool's scopes, which give no hidden tool away", async () => {
    const args = { name: "refund", arguments: { cents: 5 } };
    expect(await post("write", "call_tool", args)).toEqual([200, expect.stringContaining("r5")]);
    expect((await post("read", "call_tool", args))[0]).toBe(403);
    const unknown = [200, expect.stringContaining("Unknown tool: refund")];
    expect(await post("stranger", "call_tool", args)).toEqual(unknown);
  });

  test("a search goes by the request's locals", async () => {
    const args = { query: "refund" };
    expect((await post("read", "search_tools", args))[1]).toContain("refundId");
    expect((await post("stranger", "search_tools", args))[1]).toContain('"tools":[]');
  });
});

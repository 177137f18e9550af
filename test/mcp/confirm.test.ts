import * as sdk from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { createRegistry, mcpResult, tool } from "../../runtime/index.js";
import { createServer, registerTools } from "../../runtime/mcp/index.js";
import { search } from "../../runtime/search/index.js";
import { PRIVATE_FAILURE, said } from "../support/calls.js";
import { answerOf, auth, bearer, clientOn, connect, envelope, ERAS } from "./support.js";
import { INFO, post, send } from "./support.js";

const FORMS = { elicitation: { form: {} } };
const YES = { action: "accept", content: { confirm: true } };
const [ran, onCall, onError] = [jest.fn(() => "done"), jest.fn(), jest.fn()];
const outcomes = () => onCall.mock.calls.map(([{ outcome }]) => outcome);
const input = { rows: z.number(), table: z.string().optional() };

let count = 0;
const tools = {
  purge: tool({ input, confirm: ({ rows }) => rows > 1 && `Delete ${rows} rows?`, execute: ran }),
  twin: tool({ input, confirm: ({ rows }) => `Delete ${rows} rows?`, execute: ran }),
  live: tool({ input: {}, confirm: () => `Delete ${++count} rows?`, execute: ran }),
  rename: tool({
    input: {},
    confirm: () => `Rename ${++count} rows?`,
    execute(_input, { mcp: { mcpReq } }) {
      if (mcpReq.inputResponses) return [mcpReq.inputResponses, mcpReq.requestState()];
      const requestedSchema = z.object({ name: z.string() });
      const name = sdk.inputRequired.elicit({ message: "To what?", requestedSchema });
      return mcpResult(sdk.inputRequired({ inputRequests: { name }, requestState: "own:state" }));
    },
  }),
};
const options = { tools, onCall, onError };
function verify(state) {
  if (state !== "own:state") throw new Error("Not the handler's state");
  return "verified";
}
const requestState = { verify };

async function overHttp(era, capabilities) {
  const http = await createServer({ ...INFO, ...options, requestState }).serveHttp({ port: 0 });
  const client = await connect(http.url, era, capabilities);
  return { client, close: () => client.close().then(() => http.close()) };
}

async function withRegisterTools(era, capabilities) {
  const registry = createRegistry(options);
  const [near, far] = sdk.InMemoryTransport.createLinkedPair();
  function factory() {
    const server = new sdk.McpServer(INFO, { requestState });
    registerTools(server, registry);
    return server;
  }
  serveStdio(factory, { transport: far });
  const client = clientOn(era, capabilities);
  await client.connect(near);
  return { client, close: () => client.close() };
}

beforeEach(() => jest.clearAllMocks());

describe.each([
  ["modern", "HTTP", overHttp],
  ...ERAS.map((era) => [era, "a connection, with registerTools", withRegisterTools]),
])("a %s client over %s", (era, _route, open) => {
  const person = jest.fn();
  const questions = () => person.mock.calls.map(([{ params }]) => params.message);
  let session;
  const purge = (rows) => session.client.callTool({ name: "purge", arguments: { rows } });
  beforeAll(async () => {
    session = await open(era, FORMS);
    session.client.setRequestHandler("elicitation/create", person);
  });
  afterAll(() => session.close());

  test("is asked once, and only where the tool has a question", async () => {
    person.mockReturnValue(YES);
    expect([said(await purge(5)), said(await purge(1))]).toEqual(["done", "done"]);
    expect([questions(), outcomes()]).toEqual([["Delete 5 rows?"], ["ok", "ok"]]);
  });

  test("is asked once, though the question differs each time it is made", async () => {
    person.mockReturnValue(YES);
    expect(said(await session.client.callTool({ name: "live" }))).toBe("done");
    expect(questions()).toHaveLength(1);
  });

  test.each([
    { action: "decline" },
    { action: "cancel" },
    { action: "accept" },
    { action: "accept", content: { confirm: false } },
    { action: "accept", content: { confirm: "true" } },
    { action: "decline", content: { confirm: true } },
  ])("that answers %j runs nothing", async (answer) => {
    person.mockReturnValue(answer);
    expect(said(await purge(5))).toMatch(/declined/);
    expect([ran.mock.calls, questions().length, outcomes()]).toEqual([[], 1, ["declined"]]);
  });

  test("is not asked again when the handler asks for more, and the handler sees only its own", async () => {
    const name = { action: "accept", content: { name: "b" } };
    person.mockReturnValueOnce(YES).mockReturnValueOnce(name);
    const result = await session.client.callTool({ name: "rename" });
    expect(JSON.parse(said(result))).toEqual([{ name }, "verified"]);
    expect(questions()).toEqual([expect.stringMatching("Rename"), "To what?"]);
  });
});

test.each([
  ["modern", overHttp, {}],
  ["modern", overHttp, { elicitation: { url: {} } }],
  ["legacy", overHttp, FORMS],
  ["legacy", withRegisterTools, {}],
  // It says that it can be asked, but has no handler.
  ["legacy", withRegisterTools, FORMS],
])("a %s client that cannot be asked is told so (%#)", async (era, open, capabilities) => {
  const { client, close } = await open(era, capabilities);
  const result = await client.callTool({ name: "purge", arguments: { rows: 5 } });
  await close();
  expect(said(result)).toMatch(/nobody could be asked/);
  expect([ran.mock.calls, outcomes()]).toEqual([[], ["declined"]]);
});

describe("an approval", () => {
  const serverWith = (more = {}) => createServer({ ...INFO, ...options, auth, ...more });
  const server = serverWith();
  const FIRST = { name: "purge", arguments: { rows: 5, table: "a" } };

  async function call(params, { user = "ann", era = "modern", to = server } = {}) {
    const _meta = era === "modern" ? envelope(FORMS) : undefined;
    const init = post(era, "tools/call", { ...params, _meta }, bearer(user));
    return (await answerOf(send(to, init))).result;
  }
  async function approved(settings?) {
    const { inputRequests, requestState } = await call(FIRST, settings);
    return { ...FIRST, requestState, inputResponses: { [Object.keys(inputRequests)[0]]: YES } };
  }

  test("serves once, in whatever order the keys come", async () => {
    const retry = { ...(await approved()), arguments: { table: "a", rows: 5 } };
    expect(said(await call(retry))).toBe("done");
    expect((await call(retry)).resultType).toBe("input_required");
    expect(ran).toHaveBeenCalledTimes(1);
  });

  test.each([
    ["other arguments", { arguments: { rows: 5, table: "b" } }],
    ["another tool", { name: "twin" }],
    ["another user", {}, { user: "bob" }],
    ["a call with no ticket", { requestState: undefined }],
    ["a call with no answer", { inputResponses: undefined }],
  ])("is asked for again for %s", async (_what, change, settings = undefined) => {
    const result = await call({ ...(await approved()), ...change }, settings);
    expect([result.resultType, ran.mock.calls, outcomes()]).toEqual(["input_required", [], []]);
  });

  test("is for the real tool, also through call_tool", async () => {
    const to = serverWith({ discovery: search() });
    const through = (inner) => ({ name: "call_tool", arguments: inner });
    const { requestState, inputRequests } = await call(through(FIRST), { to });
    const retry = { requestState, inputResponses: { [Object.keys(inputRequests)[0]]: YES } };
    const other = await call({ ...through({ ...FIRST, name: "twin" }), ...retry }, { to });
    expect(other.resultType).toBe("input_required");
    expect(said(await call({ ...through(FIRST), ...retry }, { to }))).toBe("done");
  });

  test("grows too old", async () => {
    const retry = await approved();
    const clock = jest.spyOn(Date, "now").mockReturnValue(Date.now() + 601_000);
    expect((await call(retry)).resultType).toBe("input_required");
    clock.mockRestore();
  });

  test("cannot be sent ahead by an older client", async () => {
    expect(said(await call(await approved(), { era: "legacy" }))).toMatch(/nobody/);
  });

  test("cannot be rewritten", async () => {
    const retry = await approved();
    const [head, body, signature] = retry.requestState.split(".");
    const changed = Buffer.from(body, "base64url").toString().replace("asked", "approved");
    retry.requestState = [head, Buffer.from(changed).toString("base64url"), signature].join(".");
    expect(await call(retry)).toMatchObject(PRIVATE_FAILURE);
    expect(ran).not.toHaveBeenCalled();
  });

  test("holds at another instance that has the same confirmKey, and only there", async () => {
    const keyed = () => ({ to: serverWith({ confirmKey: "k".repeat(32) }) });
    expect(said(await call(await approved(keyed()), keyed()))).toBe("done");
    expect(await call(await approved(keyed()))).toMatchObject(PRIVATE_FAILURE);
    expect(onError.mock.lastCall[0].message).toContain('"confirmKey"');
  });
});

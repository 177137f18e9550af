import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { tool } from "../../runtime/index.js";
import { createServer } from "../../runtime/mcp/index.js";
import { deferred, said } from "../support/calls.js";
import { callOf, connect, ERAS, INFO, messagesIn, plainTool, post, until } from "./support.js";

let gate, started, outcomes, running;
function wait() {
  started++;
  return gate.promise;
}
const server = createServer({
  ...INFO,
  onCall: ({ outcome }) => outcomes.push(outcome),
  tools: {
    direct: plainTool(wait),
    contextual: tool({ input: {}, execute: wait }),
    streaming: tool({
      input: {},
      execute(_input, { progress }) {
        progress(1);
        return wait();
      },
    }),
    large: plainTool(() => "x".repeat(7 * 2 ** 20)),
  },
});
const NAMES = ["direct", "contextual", "streaming"];

beforeEach(async () => {
  [gate, started, outcomes] = [deferred(), 0, []];
  running = await server.serveHttp({ port: 0 });
});
afterEach(() => running.close({ graceMs: 0 }));

async function open({ body, ...options }, agent?) {
  const [response] = await once(
    http.request(running.url, { ...options, agent }).end(body),
    "response",
  );
  return response;
}

describe.each(ERAS)("with a %s client", (era) => {
  async function startCalls() {
    const client = await connect(running.url, era);
    const calls = NAMES.map((name) =>
      client.callTool({ name }, { onprogress() {} }).then(said, ({ message }) => message),
    );
    await until(() => started === NAMES.length);
    return () => Promise.all(calls).finally(() => client.close());
  }

  test("close lets calls be answered, takes no new one, and ends with the last", async () => {
    const answers = await startCalls();
    const closed = running.close({ graceMs: Infinity });
    await expect(open(callOf(era, "direct"), false)).rejects.toThrow("ECONNREFUSED");
    gate.resolve("charged");
    await closed;
    expect(await answers()).toEqual(NAMES.map(() => "charged"));
    expect(outcomes).toEqual(NAMES.map(() => "ok"));
  });

  test("what is left after the grace is aborted, and its client is told", async () => {
    const answers = await startCalls();
    const patient = running.close({ graceMs: Infinity });
    await running.close({ graceMs: 10 });
    expect(outcomes).toEqual(NAMES.map(() => "aborted"));
    expect(await answers()).toEqual(NAMES.map(() => expect.stringContaining("shut down")));
    await patient;
  });

  test("a large answer still reaches a client that is slow to read it", async () => {
    const response = await open(callOf(era, "large"));
    const closed = running.close();
    expect(said(messagesIn(await text(response))[0].result)).toHaveLength(7 * 2 ** 20);
    await closed;
  });
});

test("a connection that outlives its call gets 503 for the next", async () => {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const init = post("modern", "tools/call", { name: "streaming", _meta: { progressToken: 1 } });
  const [first, firstGate] = [await open(init, agent), gate];
  gate = deferred();
  const holding = open(callOf("modern", "direct"), false);
  await until(() => started === 2);
  const closed = running.close();
  firstGate.resolve("done");
  await text(first);
  const next = await open(callOf("modern", "direct"), agent);
  expect([next.statusCode, next.headers.connection, started]).toEqual([503, "close", 2]);
  gate.resolve("done");
  await Promise.all([holding, closed]);
});

test("a subscription is ended, and not waited for", async () => {
  const stream = await open(post("modern", "subscriptions/listen", { notifications: {} }));
  await running.close({ graceMs: Infinity });
  expect(messagesIn(await text(stream)).at(-1)).toMatchObject({ id: 1, result: {} });
});

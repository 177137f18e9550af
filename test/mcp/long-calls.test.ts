import { tool } from "../../runtime/index.js";
import { createServer } from "../../runtime/mcp/index.js";
import { said } from "../support/calls.js";
import { auth, bearer, callOf, ERAS, INFO, messagesIn, plainTool, post, send } from "./support.js";

const sleep = (ms, value?) => new Promise((resolve) => setTimeout(resolve, ms, value));
const onCall = jest.fn();
const tools = {
  direct: plainTool(() => sleep(60_000, "built")),
  contextual: tool({ input: {}, execute: () => sleep(60_000, "built") }),
  stirring: tool({
    input: {},
    async execute(_input, { progress }) {
      await sleep(20_900);
      progress(1);
      return sleep(39_100, "built");
    },
  }),
  loop: tool({
    input: {},
    async execute(_input, { progress }) {
      for (let row = 1; row <= 5000; row++) progress(row);
      await sleep(1000);
      for (let row = 5001; row <= 10_000; row++) progress(row, 10_000, "rows");
      return "loaded";
    },
  }),
};
const server = createServer({ ...INFO, tools, onCall });

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** Each chunk of the response, and when it came. */
async function watch(to, init) {
  const start = Date.now();
  async function read() {
    const chunks = [];
    for await (const bytes of (await send(to, init)).body)
      chunks.push({ at: Date.now() - start, text: Buffer.from(bytes).toString() });
    return chunks;
  }
  const chunks = read();
  await jest.advanceTimersByTimeAsync(90_000);
  return chunks;
}

describe.each(ERAS)("a %s client", (era) => {
  const withToken = (name) =>
    post(era, "tools/call", { name, _meta: { progressToken: 1 } }, bearer("ann"));
  const slowToExtend = createServer({ ...INFO, tools, extend: () => sleep(13_900) });
  const verifyAccessToken = (token) => sleep(9000, auth.verifier.verifyAccessToken(token));
  const slowToVerify = createServer({
    ...INFO,
    tools,
    auth: { ...auth, verifier: { verifyAccessToken } },
  });

  test.each([
    ["direct", server],
    ["contextual", server],
    ["stirring", server],
    ["direct", slowToExtend],
    ["direct", slowToVerify],
    ["contextual", slowToVerify],
  ])("gets bytes every 15 seconds from a %s call, and then its result", async (name, to) => {
    const chunks = await watch(to, withToken(name));
    const gaps = chunks.map(({ at }, index) => at - (chunks[index - 1]?.at ?? 0));
    expect(Math.max(...gaps)).toBeLessThan(15_000);
    expect(said(messagesIn(chunks.at(-1).text)[0].result)).toBe("built");
    expect(jest.getTimerCount()).toBe(0);
  });

  test.each(["direct", "contextual"])("that stops reading aborts a %s call", async (name) => {
    onCall.mockClear();
    const response = send(server, callOf(era, name));
    await jest.advanceTimersByTimeAsync(8000);
    await (await response).body.cancel();
    await jest.advanceTimersByTimeAsync(1);
    expect(onCall.mock.calls).toMatchObject([[{ outcome: "aborted" }]]);
    // The handler's own is left.
    expect(jest.getTimerCount()).toBe(1);
  });

  test("gets a few reports of a loop: the first, the one before a pause, and the last", async () => {
    const chunks = await watch(server, withToken("loop"));
    const seen = chunks.map(({ at, text }) => [at, messagesIn(text)[0].params?.progress]);
    const first = Array.from({ length: 10 }, (_, index) => [0, index + 1]);
    const later = [
      [100, 5000],
      [1000, 5001],
      [1000, 10_000],
      [1000, undefined],
    ];
    expect(seen).toEqual([...first, ...later]);
  });
});

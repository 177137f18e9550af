import { getEventListeners } from "node:events";
import { z } from "zod";
import { catalogOf } from "../../runtime/registry/registry.js";
import { deferred, settle, single } from "../support/calls.js";

/** A call as an adapter makes it. */
const run = (registry, settings) => catalogOf(registry).run({ name: "t", args: {}, ...settings });

/** A tool that waits at each stage until the test lets it go on. */
function staged() {
  const gates = { input: deferred(), handler: deferred(), output: deferred() };
  const reached = [];
  const wait = (stage) => (reached.push(stage), gates[stage].promise);
  const contexts = [];
  const tool = single({
    input: z.object({}).refine(() => wait("input")),
    execute: (_input, context) => (contexts.push(context), wait("handler")),
    output: z.boolean().refine(() => wait("output")),
  });
  return { ...tool, gates, reached, contexts };
}

const STAGES = ["input", "handler", "output"];

describe.each(STAGES)("an abort while waiting in the %s stage", (stage) => {
  test.each(["resolve", "reject"])(
    "rejects at once, and is silent when it goes on to %s",
    async (ending) => {
      const { registry, failures, gates, reached, contexts } = staged();
      const abort = new AbortController();
      const progress = jest.fn();
      const pending = run(registry, { signal: abort.signal, progress });
      const passed = STAGES.slice(0, STAGES.indexOf(stage));
      for (const earlier of passed) gates[earlier].resolve(true);
      await settle();

      abort.abort("the reason");
      await expect(pending).rejects.toBe("the reason");
      for (const context of contexts) context.progress(1);
      gates[stage][ending](true);
      await settle();

      expect(reached).toEqual([...passed, stage]);
      expect(contexts.map(({ signal }) => signal.aborted)).toEqual(stage === "input" ? [] : [true]);
      expect([failures, progress.mock.calls, getEventListeners(abort.signal, "abort")]).toEqual([
        [],
        [],
        [],
      ]);
    },
  );
});

test("a call that is aborted already does not even parse", async () => {
  const { call, reached } = staged();
  await expect(call({}, { signal: AbortSignal.abort("early") })).rejects.toBe("early");
  expect(reached).toEqual([]);
});

test("a synchronous handler that aborts its own call gives no result", async () => {
  const abort = new AbortController();
  await expect(
    single({ execute: () => abort.abort("own") }).call({}, { signal: abort.signal }),
  ).rejects.toBe("own");
});

test.each([() => "done", async () => "done", () => Promise.reject(new Error())])(
  "a handler's signal never aborts once the call is answered (%#)",
  async (work) => {
    const abort = new AbortController();
    let kept;
    const { call } = single({ execute: (_input, { signal }) => ((kept = signal), work()) });
    await call({}, abort);
    abort.abort();
    expect(kept.aborted).toBe(false);
  },
);

test("calls that share a signal share one listener, and leave none", async () => {
  const gate = deferred();
  const { signal } = new AbortController();
  const { call } = single({ execute: () => gate.promise });
  const calls = Array.from({ length: 100 }, () => call({}, { signal }));
  await settle();
  expect(getEventListeners(signal, "abort")).toHaveLength(1);
  gate.resolve("done");
  await Promise.all(calls);
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test("a call with no signal still has a whole context, and progress ends with the call", async () => {
  const progress = jest.fn();
  let kept;
  const { call, registry } = single({
    execute(_input, context) {
      kept = { ...context };
      context.progress(1, 2, "half");
      return context.signal.aborted;
    },
  });
  expect((await call()).structuredContent).toBe(false);
  await run(registry, { progress });
  kept.progress(2);
  expect(progress.mock.calls).toEqual([[1, 2, "half"]]);
});

// What a registry adds around a call: errors for the client, middleware, timeouts and users.
import { getEventListeners } from "node:events";
import { z } from "zod";
import {
  createRegistry,
  mcpResult,
  tool,
  ToolError,
  toolsOf,
  UnknownToolError,
} from "../../runtime/index.js";
import { deferred, PRIVATE_FAILURE, said, settle, single, text } from "../support/calls.js";

const throwing = (error) => () => Promise.reject(error);

function watched(toolOptions, options = {}) {
  const events = [];
  const subject = single(toolOptions, { onCall: (event) => events.push(event), ...options });
  return { ...subject, events, outcomes: () => events.map(({ outcome }) => outcome) };
}

describe("ToolError", () => {
  class SoldOut extends ToolError {}
  const soldOut = throwing(new SoldOut("None left.", { cause: new Error("secret") }));

  test.each([{ execute: soldOut, output: z.object({}) }, { input: z.object({}).refine(soldOut) }])(
    "gives the client its message alone (%#)",
    async (options) => {
      const { call, failures, outcomes } = watched(options);
      expect(await call()).toStrictEqual({ isError: true, content: text("None left.") });
      expect([failures, outcomes()]).toEqual([[], ["error"]]);
    },
  );

  test("is not known by its name, nor as a cause", async () => {
    const namesake = Object.assign(new Error("secret"), { name: "ToolError" });
    for (const error of [namesake, new Error("secret", { cause: new ToolError("") })])
      expect(await single({ execute: throwing(error) }).call()).toEqual(PRIVATE_FAILURE);
  });
});

describe("middleware", () => {
  test("runs outermost first, on parsed and valid input", async () => {
    const seen = [];
    const layer = (label) => async (call, next) => (seen.push(call), `${label}(${await next()})`);
    const { call, registry } = single(
      { input: { n: z.number().default(1) }, execute: ({ n }) => n },
      { use: [layer("a"), layer("b")] },
    );
    expect(said(await call({}, { locals: "me" }))).toBe("a(b(1))");
    expect(said(await call({ n: "1" }))).toMatch(/^Invalid/);
    const expected = {
      name: "t",
      input: { n: 1 },
      context: { locals: "me" },
      tool: registry.list()[0],
    };
    expect(seen).toMatchObject([expected, expected]);
  });

  test("can map an error and retry, but not get round the output", async () => {
    const execute = jest.fn(() => {
      throw { status: 404 };
    });
    const map = (_call, next) =>
      next().catch(({ status }) => throwing(new ToolError(`${status}`))());
    const retry = (_call, next) => next().catch(next);
    expect(said(await single({ execute }, { use: [map, retry] }).call())).toBe("404");
    expect(execute).toHaveBeenCalledTimes(2);
    expect(await single({ output: z.number() }, { use: [() => "x"] }).call()).toEqual(
      PRIVATE_FAILURE,
    );
  });

  test("does not start the handler after an abort", async () => {
    const [abort, execute] = [new AbortController(), jest.fn()];
    const { call } = single({ execute }, { use: [(_call, next) => (abort.abort(), next())] });
    await expect(call({}, { signal: abort.signal })).rejects.toMatchObject({ name: "AbortError" });
    expect(execute).not.toHaveBeenCalled();
  });
});

test("onCall hears of each outcome once, and disturbs nothing", async () => {
  const abort = new AbortController();
  const ends = {
    ok: () => "ok",
    error: () => mcpResult({ isError: true, content: text("Tool execution failed") }),
    failed: throwing(new Error()),
    aborted: () => abort.abort(),
  };
  const options = { input: { end: z.enum(Object.keys(ends)) }, execute: ({ end }) => ends[end]() };
  const { call, registry, events, outcomes } = watched(options);
  for (const end of ["invalid", ...Object.keys(ends), "ok"])
    await call({ end }, abort).catch(() => {});
  await registry.call("absent").catch(() => {});
  expect(outcomes()).toEqual(["invalid", "ok", "error", "failed", "aborted", "aborted"]);
  expect(events[0]).toEqual({ toolName: "t", outcome: "invalid", durationMs: expect.any(Number) });
  expect(said(await single({}, { onCall: throwing(new Error()) }).call())).toBe("ok");
});

test("the hooks hear who did what", async () => {
  const onError = jest.fn();
  const options = { input: { n: z.number() }, execute: throwing("fault") };
  const { call, events } = watched(options, { onError });
  await call({ n: 1, other: 2 }, { locals: "me" });
  expect(events).toMatchObject([{ outcome: "failed", locals: "me" }]);
  expect(events[0].input).toEqual({ n: 1 });
  expect(onError.mock.calls).toEqual([["fault", { toolName: "t", locals: "me" }]]);
});

describe("a timeout", () => {
  beforeEach(() => jest.useFakeTimers({ doNotFake: ["setImmediate"] }));
  afterEach(() => jest.useRealTimers());

  function hanging(toolOptions?) {
    const [work, signals] = [deferred(), []];
    const execute = (_input, { signal }) => (signals.push(signal), work.promise);
    return { ...watched({ execute, ...toolOptions }, { timeoutMs: 100 }), work, signals };
  }

  test("aborts the handler, and is reported once", async () => {
    const { call, work, signals, failures, outcomes } = hanging();
    const result = call();
    jest.advanceTimersByTime(100);
    expect(await result).toEqual({
      isError: true,
      content: text("The tool timed out after 100 ms."),
    });
    work.reject(signals[0].reason);
    await settle();
    expect([failures, outcomes()]).toEqual([[signals[0].reason], ["timeout"]]);
    expect(failures[0].name).toBe("TimeoutError");
  });

  test.each([1000, Infinity])(
    "of the tool's own wins (%d), and ends with the call",
    async (timeoutMs) => {
      const { signal } = new AbortController();
      const { call, work } = hanging({
        ...tool({ execute() {}, timeoutMs }),
        execute: () => work.promise,
      });
      const result = call({}, { signal });
      jest.advanceTimersByTime(999);
      work.resolve("done");
      expect(said(await result)).toBe("done");
      expect([jest.getTimerCount(), getEventListeners(signal, "abort")]).toEqual([0, []]);
    },
  );

  test("leaves the caller's abort an abort", async () => {
    const abort = new AbortController();
    const { call, signals, failures, outcomes } = hanging();
    const result = call({}, abort);
    abort.abort("gone");
    expect(signals[0].reason).toBe("gone");
    await expect(result).rejects.toBe("gone");
    expect([failures, outcomes(), jest.getTimerCount()]).toEqual([[], ["aborted"], 0]);
  });

  test("keeps the process alive, so that a handler which hangs is still answered", async () => {
    jest.useRealTimers();
    const started = jest.spyOn(globalThis, "setTimeout");
    await single({ execute: () => started.mock.results[0].value.hasRef() }, { timeoutMs: 1e6 })
      .call()
      .then(({ structuredContent }) => expect(structuredContent).toBe(true));
    started.mockRestore();
  });
});

test("a tool that is not visible is neither listed nor known", async () => {
  const visible = (_name, locals) => locals.shown;
  const { call, registry, events } = watched(
    { execute: (_input, { locals }) => locals },
    { visible },
  );
  expect(registry.list({ locals: { shown: true } })).toHaveLength(1);
  const later = [Promise.resolve(true), { then() {} }].map((shown) => ({ shown }));
  for (const locals of [{ shown: false }, undefined, ...later]) {
    expect(registry.list({ locals })).toEqual([]);
    await expect(call({}, { locals })).rejects.toEqual(new UnknownToolError("t"));
  }
  expect(events).toEqual([]);
  expect(said(await call({}, { locals: { shown: true } }))).toBe('{"shown":true}');
});

describe("toolsOf", () => {
  class Desk {
    #prefix = "T-";
    move(id, context, position = 7, ...labels) {
      return [this.#prefix + id, context.locals, position, labels];
    }
    find(query, context) {
      return [query, context.locals];
    }
  }
  const input = (kit) =>
    kit.object({
      id: kit.string(),
      position: kit.number().optional(),
      labels: kit.array(kit.string()).optional(),
    });
  const members = [
    {
      name: "move",
      description: "Move it.",
      input,
      parameters: ["id", null, "position", "...labels"],
    },
    { name: "find", input },
  ];

  test("passes arguments by position, and keeps `this`", async () => {
    const registry = createRegistry({
      tools: toolsOf(new Desk(), undefined, { format: 2, members }),
    });
    const data = async (name, args) =>
      (await registry.call(name, args, { locals: 0 })).structuredContent;
    expect(registry.list()[0].description).toBe("Move it.");
    expect(await data("move", { id: "1" })).toEqual(["T-1", 0, 7, []]);
    expect(await data("move", { id: "1", position: 0, labels: ["a", "b"] })).toEqual([
      "T-1",
      0,
      0,
      ["a", "b"],
    ]);
    expect(await data("find", { id: "1" })).toEqual([{ id: "1" }, 0]);
  });

  test("refuses a source that lacks a member, and a build without the transformer", () => {
    expect(() => toolsOf({}, undefined, { format: 2, members })).toThrow(
      /"move".*no such function/,
    );
    expect(() => toolsOf(new Desk(), ["move"])).toThrow("without the toolshape transformer");
  });
});

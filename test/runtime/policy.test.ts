// What stands between valid input and the handler: approval and filled keys.
import { z } from "zod";
import { createRegistry, tool, ToolNameError, toolsOf } from "../../runtime/index.js";
import { catalogOf } from "../../runtime/registry/registry.js";
import { deferred, PRIVATE_FAILURE, said, settle, single } from "../support/calls.js";

describe("confirm", () => {
  function guarded(toolOptions, options = {}) {
    const [execute, layer, outcomes] = [jest.fn(() => "ran"), jest.fn((_call, next) => next()), []];
    const subject = single(
      { input: { rows: z.number().default(5) }, confirm: true, execute, ...toolOptions },
      { use: [layer], onCall: ({ outcome }) => outcomes.push(outcome), ...options },
    );
    return { ...subject, execute, layer, outcomes };
  }

  test("asks about the parsed input, and then runs", async () => {
    const approve = jest.fn(async () => true);
    expect(said(await guarded({}).call({}, { approve }))).toBe("ran");
    const question = 'Run the tool "t" with {"rows":5}?';
    expect(approve.mock.calls).toEqual([[{ name: "t", input: { rows: 5 }, question }]]);
  });

  test.each([
    [undefined, /nobody could be asked/],
    [() => false, /declined/],
    [async () => "yes", /declined/],
    [() => ({ content: [] }), /declined/],
  ])("runs nothing without a clear yes (%#)", async (approve, message) => {
    const { call, execute, layer, outcomes } = guarded({});
    const result = await call({}, { approve });
    expect([result.isError, said(result)]).toEqual([true, expect.stringMatching(message)]);
    expect([execute.mock.calls, layer.mock.calls, outcomes]).toEqual([[], [], ["declined"]]);
  });

  test("shows every key, however long the one before it is", async () => {
    const approve = jest.fn(() => false);
    const { call } = guarded({ input: { note: z.string(), to: z.string() } });
    await call({ note: "x".repeat(5000), to: "them" }, { approve });
    expect(approve.mock.calls[0][0].question).toMatch(/^.{1000,1100}"to":"them"\}\?$/);
  });

  test("shows bytes and big integers as they were sent", async () => {
    const approve = jest.fn(() => false);
    const input = (kit) => kit.object({ id: kit.jsonBigint(), file: kit.jsonBytes() });
    const t = tool({ confirm: true, execute: () => "" }, { format: 3, input });
    const args = { id: "12", file: "aGk=" };
    await createRegistry({ tools: { t } }).call("t", args, { approve });
    expect(approve.mock.calls[0][0].question).toContain(JSON.stringify(args));
  });

  test("shows all that an instance holds", async () => {
    class Batch {
      cents = 5n;
      ids = new Set(["a"]);
      sizes = new Map([[{ id: 1 }, 2]]);
    }
    const approve = jest.fn(() => false);
    const { call } = guarded({ input: { batch: z.string().transform(() => new Batch()) } });
    await call({ batch: "" }, { approve });
    expect(approve.mock.calls[0][0].question).toContain(
      '{"batch":{"cents":"5","ids":["a"],"sizes":[[{"id":1},2]]}}',
    );
  });

  test("fails closed if the question or the asking throws", async () => {
    const fail = () => {
      throw new Error("secret");
    };
    expect(await guarded({ confirm: fail }).call({}, { approve: () => true })).toEqual(
      PRIVATE_FAILURE,
    );
    expect(await guarded({}).call({}, { approve: fail })).toEqual(PRIVATE_FAILURE);
  });

  test("only `false` waives the question", async () => {
    expect(said(await guarded({ confirm: () => false }).call())).toBe("ran");
    for (const answer of [undefined, "", 0, Promise.resolve(false)])
      expect((await guarded({ confirm: () => answer }).call()).isError).toBe(true);
  });

  test("is asked of destructive tools by the registry, unless the tool has its own", async () => {
    const ran = async (destructiveHint, confirm) => {
      const options = { annotations: { destructiveHint }, confirm };
      return !(await guarded(options, { confirm: "destructive" }).call()).isError;
    };
    expect([await ran(true), await ran(false), await ran(true, () => false)]).toEqual([
      false,
      true,
      true,
    ]);
  });

  test("does not count the person's time, and ends with an abort", async () => {
    jest.useFakeTimers({ doNotFake: ["setImmediate"] });
    const { call, execute } = guarded({ timeoutMs: 100 });
    const [person, abort] = [deferred(), new AbortController()];
    const approve = () => person.promise;
    const [patient, gone] = [call({}, { approve }), call({}, { approve, signal: abort.signal })];
    jest.advanceTimersByTime(1000);
    abort.abort("gone");
    person.resolve(true);
    await expect(gone).rejects.toBe("gone");
    expect([said(await patient), execute.mock.calls.length]).toEqual(["ran", 1]);
    jest.useRealTimers();
  });
});

describe("fill", () => {
  const input = (z) =>
    z.object({ page: z.number() }, { rest: z.unknown(), hidden: ["actor", "stop"] });
  const actor = async ({ locals }) => locals.user;
  const execute = ({ stop, ...rest }) => ({ ...rest, isSignal: stop instanceof AbortSignal });
  const mine = tool({ fill: { actor }, execute }, { format: 3, input, signals: ["stop"] });
  const forged = { page: 1, actor: "root", stop: 1 };

  test.each([mine, tool({ ...mine, title: "A variant" })])(
    "supplies keys that a client can neither see nor set (%#)",
    async (t) => {
      const seen = [];
      const registry = createRegistry({ tools: { t }, onCall: (event) => seen.push(event.input) });
      expect(JSON.stringify(registry.list())).not.toMatch(/actor|stop/);
      const { structuredContent } = await registry.call("t", forged, { locals: { user: "me" } });
      expect(structuredContent).toEqual({ page: 1, actor: "me", isSignal: true });
      expect(seen).toEqual([{ page: 1 }]);
    },
  );

  test("works beside an explicit input", async () => {
    const { call } = single({
      input: z.looseObject({ actor: z.custom() }),
      fill: { actor },
      execute: (all) => all.actor,
    });
    expect(said(await call(forged, { locals: { user: "me" } }))).toBe("me");
  });

  test("takes over a key that a variant's base requires", async () => {
    const base = tool((all) => all, {
      format: 3,
      input: (z) => z.object({ page: z.number(), actor: z.string() }),
    });
    const registry = createRegistry({ tools: { t: tool({ ...base, fill: { actor } }) } });
    expect(registry.list()[0].inputSchema.properties).toEqual({ page: { type: "number" } });
    const { structuredContent } = await registry.call("t", forged, { locals: { user: "me" } });
    expect(structuredContent).toEqual({ page: 1, actor: "me" });
  });

  test("runs under the timeout, and the handler does not start after it", async () => {
    const [slow, handler] = [deferred(), jest.fn()];
    const { call } = single({ fill: { a: () => slow.promise }, timeoutMs: 1, execute: handler });
    expect(said(await call())).toMatch(/timed out/);
    slow.resolve();
    await settle();
    expect(handler).not.toHaveBeenCalled();
  });
});

describe("the options of toolsOf", () => {
  const input = (z) => z.object({ id: z.number(), trace: z.boolean().optional() });
  const service = (label) => ({ remove: (...args) => [label, ...args], count: () => 1 });
  const members = [
    {
      name: "remove",
      input,
      parameters: ["actor", { keys: ["id", "trace"] }],
      filled: ["actor"],
      omitted: ["trace"],
    },
    { name: "count", input: (z) => z.object({}), parameters: [] },
  ];
  const shared = { fill: { actor: () => "me" }, omit: ["trace"] };
  const make = (label, options = {}) =>
    toolsOf(service(label), { ...shared, ...options }, { format: 3, members });

  test("apply to each member that has the key", async () => {
    const registry = createRegistry({ tools: make("a", { prefix: "a_", scopes: ["write"] }) });
    expect(said(await registry.call("a_remove", { id: 1, trace: true }))).toBe(
      '["a","me",{"id":1}]',
    );
    const tools = catalogOf(registry).list();
    expect(tools.map(({ name, scopes, hiddenKeys }) => [name, scopes, hiddenKeys])).toEqual([
      ["a_remove", ["write"], ["trace", "actor"]],
      ["a_count", ["write"], []],
    ]);
  });

  test.each([
    [{ omit: ["trace", "token"] }, /"omit".*"token"/],
    [{ fill: {} }, /"fill".*"actor"/],
    [{ only: ["count"] }, /"only".*"remove"/],
    [{ confirms: true }, /no option "confirms"/],
  ])("must be what the build saw (%#)", (options, message) => {
    expect(() => make("a", options)).toThrow(message);
  });

  test("two services cannot share a name, but a tool may replace one, and one may be renamed", () => {
    const [a, b] = [make("a"), make("b")];
    expect(() => createRegistry({ tools: { ...a, ...b } })).toThrow(ToolNameError);
    const tools = { ...a, ...b, remove: tool(() => "own"), countA: a.count };
    expect(createRegistry({ tools }).list()).toHaveLength(3);
  });
});

test.each([{ confirm: "yes" }, { scopes: "write" }, { scopes: ['a"b'] }, { fill: { a: 1 } }])(
  "%j is refused at construction",
  (options) => expect(() => single(options)).toThrow(Object.keys(options)[0]),
);

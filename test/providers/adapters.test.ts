import { z } from "zod";
import { createRegistry, mcpResult, tool, ToolError } from "../../runtime/index.js";
import { forAnthropic, forGemini, forOpenAI } from "../../runtime/providers/index.js";
import { deferred, text } from "../support/calls.js";
import { APIS, connect } from "./clients.js";

const plain = (execute, more = {}) => tool({ input: {}, execute, ...more });
const registryOf = (tools, options = {}) => createRegistry({ tools, onError() {}, ...options });
const echo = tool({
  description: "Repeats.",
  input: { n: z.number(), unit: z.string().optional() },
  execute: (input) => input,
});
const saying = (results) => results.map(({ said }) => said);

describe.each(Object.keys(APIS))("%s", (api) => {
  test("offers each tool with its description, not strict unless asked", async () => {
    const registry = registryOf({ echo });
    const { declared, notes, ask } = connect(api, registry);
    const { $schema: _, ...schema } = registry.list()[0].inputSchema;
    expect(declared).toMatchObject([{ name: "echo", description: "Repeats.", schema }]);
    expect(declared[0].strict).toBe(api === "responses" || api === "chat" ? false : undefined);
    expect(Object.isFrozen(declared[0].schema.required)).toBe(false);
    expect(notes).toEqual([]);
    expect(saying(await ask([["echo", { n: 1 }]]))).toEqual(['{"n":1}']);
    expect(await ask([])).toEqual([]);
    expect(connect(api, registryOf({})).tools).toEqual([]);
  });

  test("runs calls side by side, and answers in their order", async () => {
    const { promise, resolve } = deferred();
    const tools = { slow: plain(() => promise), fast: plain(() => (resolve("late"), "early")) };
    const results = await connect(api, registryOf(tools)).ask([
      ["slow", {}],
      ["fast", {}],
    ]);
    expect(saying(results)).toEqual(["late", "early"]);
  });

  test("every fault becomes feedback, and a private one stays private", async () => {
    const { ask } = connect(
      api,
      registryOf({
        echo,
        full: plain(() => Promise.reject(new ToolError("No table is free."))),
        crash: plain(() => Promise.reject(new Error("secret"))),
        mute: plain(() => mcpResult({ isError: true, content: [] })),
      }),
    );
    const rows = [
      ["echo", { n: "1" }, /^Invalid arguments:\n- n: /],
      ["echo", '{"n": 1, "un', /Not JSON/],
      ["echo", [], /expected object/],
      ["constructor", {}, /^Unknown tool: constructor$/],
      ["full", {}, /^No table is free.$/],
      ["crash", {}, /^Tool execution failed$/],
      ["mute", {}, /^Tool execution failed$/],
    ];
    const flag = (api === "anthropic" || api === "gemini") && { isError: true };
    expect(await ask(rows)).toMatchObject(
      rows.map(([, , pattern]) => ({ said: expect.stringMatching(pattern), ...flag })),
    );
  });

  test("onCall hears once of arguments that cannot be read", async () => {
    const onCall = jest.fn();
    await connect(api, registryOf({ echo }, { onCall })).ask([
      ["echo", "{"],
      ["other", "{"],
    ]);
    expect(onCall.mock.calls).toMatchObject([[{ toolName: "echo", outcome: "invalid" }]]);
  });

  test("missing or blank arguments are none", async () => {
    const { ask } = connect(api, registryOf({ ping: plain(() => "pong") }));
    expect(
      saying(
        await ask([
          ["ping", undefined],
          ["ping", " "],
        ]),
      ),
    ).toEqual(["pong", "pong"]);
  });

  test("maps the names that the provider refuses, and only those", async () => {
    const long = "n".repeat(127);
    const names = ["files.read", "files_read", "9lives", "_9lives", `${long}a`, `${long}b`];
    const registry = registryOf(Object.fromEntries(names.map((name) => [name, plain(() => name)])));
    const { declared, notes, ask } = connect(api, registry);
    const sent = declared.map(({ name }) => name);
    const openai = ["files_read_2", ...names.slice(1, 4), "n".repeat(64), `${"n".repeat(62)}_2`];
    const others = { anthropic: names.with(0, "files_read_2"), gemini: names.with(2, "_9lives_2") };
    expect(sent).toEqual(others[api] ?? openai);
    expect(notes.map((note) => note.tool)).toEqual(names.filter((name, at) => name !== sent[at]));
    expect(saying(await ask(sent.map((name) => [name, {}])))).toEqual(names);
  });

  test("locals reach the handler, and decide what is visible at each call", async () => {
    const locals = { user: "Ada", isAdmin: true };
    const registry = registryOf(
      { who: plain((_, context) => context.locals.user), wipe: plain(() => "wiped") },
      { visible: (name, { isAdmin }) => name !== "wipe" || isAdmin },
    );
    const calls = [
      ["who", {}],
      ["wipe", {}],
    ];
    const guest = connect(api, registry, { locals: { user: "Bo" } });
    expect(guest.declared.map(({ name }) => name)).toEqual(["who"]);
    expect(saying(await guest.ask(calls))).toEqual(["Bo", "Unknown tool: wipe"]);
    const admin = connect(api, registry, { locals });
    expect(saying(await admin.ask(calls))).toEqual(["Ada", "wiped"]);
    locals.isAdmin = false;
    expect(saying(await admin.ask(calls))).toEqual(["Ada", "Unknown tool: wipe"]);
  });

  test("an abort reaches the handler, and rejects with its reason", async () => {
    const [controller, reason, seen] = [new AbortController(), new Error("Stop."), []];
    const stop = plain((_, { signal }) => (controller.abort(reason), seen.push(signal.aborted)));
    const { ask } = connect(api, registryOf({ stop }));
    for (const name of ["stop", "stop", "absent"])
      await expect(ask([[name, {}]], { signal: controller.signal })).rejects.toBe(reason);
    expect(seen).toEqual([true]);
  });

  test("works on a wrapper that has only list and call, even one that rejects", async () => {
    const log = jest.spyOn(console, "error").mockImplementation(() => {});
    const inner = registryOf({ echo });
    const faults = { 2: new Error("secret"), 3: new ToolError("Over quota.") };
    const wrapper = {
      list: () => inner.list(),
      call: (name, args) =>
        faults[args.n] ? Promise.reject(faults[args.n]) : inner.call(name, args),
    };
    const { ask } = connect(api, wrapper, { strict: true });
    expect(saying(await ask([1, 2, 3].map((n) => ["echo", { n }])))).toEqual([
      '{"n":1}',
      "Tool execution failed",
      "Over quota.",
    ]);
    expect(log.mock.calls).toEqual([['Tool "echo" failed:', faults[2]]]);
    log.mockRestore();
  });
});

describe("media", () => {
  const data = "AAAA";
  const content = [
    ...text("Here."),
    { type: "image", mimeType: "image/png", data },
    {
      type: "resource",
      resource: { uri: "file:///a.pdf", mimeType: "application/pdf", blob: data },
    },
    { type: "audio", mimeType: "audio/wav", data },
    { type: "image", mimeType: "image/tiff", data },
    { type: "resource", resource: { uri: "file:///a.txt", text: "Text." } },
  ];
  const registry = registryOf({
    show: plain(() => mcpResult({ content, structuredContent: { $ref: 1 } })),
  });
  const shown = async (api) => (await connect(api, registry).ask([["show", {}]]))[0];
  const line = (type) => `[The result holds ${type} data, which cannot be shown here.]`;
  const last = [line("image/tiff"), "Text.", '{"$ref":1}'];

  test("Responses carries images, files and audio", async () => {
    expect((await shown("responses")).said).toEqual([
      { type: "input_text", text: "Here." },
      { type: "input_image", image_url: "data:image/png;base64,AAAA" },
      { type: "input_file", file_data: "data:application/pdf;base64,AAAA", filename: "result.pdf" },
      { type: "input_audio", audio_url: "data:audio/wav;base64,AAAA" },
      ...last.map((each) => ({ type: "input_text", text: each })),
    ]);
  });

  test("Chat carries text alone", async () => {
    const lines = ["image/png", "application/pdf", "audio/wav"].map(line);
    expect((await shown("chat")).said).toBe(["Here.", ...lines, ...last].join("\n"));
  });

  test("Anthropic carries images and files", async () => {
    expect((await shown("anthropic")).said).toEqual([
      ...text("Here."),
      { type: "image", source: { type: "base64", media_type: "image/png", data } },
      { type: "document", source: { type: "base64", media_type: "application/pdf", data } },
      ...[line("audio/wav"), ...last].flatMap(text),
    ]);
  });

  test("Gemini carries images and files, and data as text", async () => {
    expect(await shown("gemini")).toMatchObject({
      name: "show",
      said: ["Here.", line("audio/wav"), ...last].join("\n"),
      parts: ["image/png", "application/pdf"].map((mimeType) => ({
        inlineData: { mimeType, data },
      })),
    });
  });
});

test("a response with no choice or candidate has no calls", async () => {
  const registry = registryOf({ echo });
  expect(await forOpenAI(registry, { api: "chat" }).answer({ choices: [] })).toEqual([]);
  for (const response of [{}, { candidates: [{}] }, { candidates: [{ content: {} }] }])
    expect(await forGemini(registry).answer(response)).toEqual([]);
});

test("a bad option is refused by name", () => {
  expect(() => forOpenAI(registryOf({}), { api: "completions" })).toThrow(/"api".*"chat"/);
  expect(() => forAnthropic(registryOf({}), { strict: "false" })).toThrow(/"strict"/);
});

test("more tools than a request takes get a note", () => {
  const tools = Object.fromEntries(Array.from({ length: 130 }, (_, at) => [`t${at}`, echo]));
  expect(forOpenAI(registryOf(tools)).notes).toEqual([
    { tool: "t128", path: "", message: "OpenAI takes 128 tools in a request, and here are 130." },
  ]);
});

test("Gemini gets what it lacks as prose, noted where a definition is first used", async () => {
  const Tree = z.object({
    kind: z.literal("tree"),
    name: z.string().max(3),
    get twigs() {
      return z.array(Tree).optional();
    },
  });
  const grow = tool({ input: { top: Tree.describe("The trunk.") }, execute: () => "ok" });
  const { declared, notes, ask } = connect("gemini", registryOf({ grow }));
  expect(JSON.stringify(declared[0].schema)).not.toMatch(/"(const|maxLength)"/);
  expect(JSON.stringify(declared[0].schema)).toMatch(/"enum":\["tree"\].*\(maxLength: 3\)/);
  expect(notes).toContainEqual({
    tool: "grow",
    path: "top.name",
    message: expect.stringContaining("maxLength: 3"),
  });
  const [{ said }] = await ask([["grow", { top: { kind: "tree", name: "long" } }]]);
  expect(said).toMatch(/top\.name: Too big/);
});

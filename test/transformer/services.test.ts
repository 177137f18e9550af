import { messagesOf, planOf, serve } from "../support/built.js";

const ACTOR = `interface Actor { id: string; isAdmin: boolean }
  const actor = ({ locals }: { locals: { user: Actor } }) => locals.user;`;
const LOCALS = { user: { id: "u1", isAdmin: false } };
const ROOT = { id: "root", isAdmin: true };
const problemsOf = (source) => messagesOf(planOf(source).problems);
const warningsOf = (source) => messagesOf(planOf(source).warnings);

describe("parameters", () => {
  let app;
  beforeAll(() => {
    app = serve(
      `${ACTOR}
      class Tx { #depth = 0; run() { return this.#depth; } }
      interface Page { /** @maximum 50 */ size?: number; after?: string }
      class Base<Row> { rows: Row[] = []; /** @tool */ add(row: Row, copies = 1) { return [row, copies]; } }
      class Shop extends Base<{ name: string }> {
        /** @tool */ create(actor: Actor, dto: { title: string }) { return [actor.id, dto]; }
        /** @tool */ me(actor: Actor) { return actor.id; }
        /** @tool */ own({ actor, page }: { actor: Actor; page: number }) { return [actor.id, page]; }
        /** @tool
         * @param page.after Where to go on. */
        list(actor: Actor, { size = 10, after }: Page = {}) { return [actor.id, size, after ?? null]; }
        /** @tool */ purge(id: string, { dryRun }: { dryRun?: boolean } = { dryRun: true }) { return [id, dryRun]; }
        /** @tool */ copy(id: string, { id: to }: { id: string }, [x]: [number]) { return [id, to, x]; }
        /** @tool */ tag(this: Shop, id: string, ...labels: string[]) { return [this.rows.length, id, labels]; }
        /** @tool */ arrow = (id: number, tx: Tx = new Tx()) => [id, tx.run()];
        /** @tool */ count(...none: []) { return none.length; }
        /** @tool */ wait(signal: AbortSignal) { return signal.aborted; }
        /** @tool */ poll(input: { id: string; signal?: AbortSignal }) { return input.signal?.aborted; }
        /** @tool */ pull(id: string, options: { signal: AbortSignal }) { return options.signal.aborted; }
        /** @tool */ push(id: string, options?: { force?: boolean; signal?: AbortSignal }) { return options; }
        /** @tool */ get<Value = unknown>(key: string) { return { key } as Value; }
        /** @tool */ pick<Kind extends "a" | "b">(kind: Kind, n: number) { return [kind, n]; }
        /** @tool */ page<Query extends Page>(query: Query) { return query.size; }
      }
      export const tools = toolsOf(new Shop(), { fill: { actor }, omit: ["tx"] });`,
      LOCALS,
    );
  });

  test.each([
    ["add", ["row", "copies"], { row: { name: "a" } }, [{ name: "a" }, 1]],
    ["create", ["dto"], { dto: { title: "t" }, actor: ROOT }, ["u1", { title: "t" }]],
    ["me", [], { actor: ROOT, ...ROOT }, "u1"],
    ["own", ["page"], { page: 2, actor: ROOT }, ["u1", 2]],
    ["list", ["size", "after"], { after: "x" }, ["u1", 10, "x"]],
    ["purge", ["id", "input"], { id: "a" }, ["a", true]],
    [
      "copy",
      ["id", "input", "input2"],
      { id: "a", input: { id: "b" }, input2: [1] },
      ["a", "b", 1],
    ],
    ["tag", ["id", "labels"], { id: "a", labels: ["x", "y"] }, [0, "a", ["x", "y"]]],
    ["arrow", ["id"], { id: 1, tx: {} }, [1, 0]],
    ["count", [], {}, 0],
    ["wait", [], {}, false],
    ["poll", ["id"], { id: "a", signal: { aborted: true } }, false],
    ["pull", ["id"], { id: "a" }, false],
    ["push", ["id", "options"], { id: "a", options: { force: true, signal: 1 } }, { force: true }],
    ["get", ["key"], { key: "k" }, { key: "k" }],
    ["pick", ["kind", "n"], { kind: "b", n: 1 }, ["b", 1]],
    ["page", ["size", "after"], { size: 3 }, 3],
  ])("%s", async (name, keys, args, answer) => {
    expect(app.keysOf(name)).toEqual(keys);
    expect(await app.send(name, args)).toEqual(answer);
  });

  test("tags and prose reach unpacked keys and constraints", async () => {
    expect(app.inputOf("list").properties.after.description).toBe("Where to go on.");
    for (const name of ["list", "page"])
      expect(await app.send(name, { size: 51 })).toHaveProperty("refused");
    expect(await app.send("pick", { kind: "c", n: 1 })).toHaveProperty("refused");
  });

  test("keep their names behind a wrapper", async () => {
    const { send } = serve(
      `${ACTOR} const logged = <Args extends unknown[], Result>(run: (...args: Args) => Result) => (...args: Args) => run(...args);
      const service = { list: logged((actor: Actor, { size }: { size: number }, from: number = 0) => [actor.id, size, from]) };
      export const tools = toolsOf(service, { only: ["list"], fill: { actor } });`,
      LOCALS,
    );
    expect(await send("list", { size: 2 })).toEqual(["u1", 2, 0]);
  });

  test("one object is read alike, bare or behind a wrapper", () => {
    const { edits, warnings } = planOf(
      `const logged = <Args extends unknown[], Result>(run: (...args: Args) => Result) => (...args: Args) => run(...args);
      const run = (/** @minItems 1 */ input: { kind: "z" } | { kind: "y" }): string => input.kind;
      tool(run); tool(logged(run)); toolsOf({ run }, ["run"]); toolsOf({ run: logged(run) }, ["run"]);`,
    );
    const inputs = edits.map(({ text }) => /input: (.*), result/.exec(text)[1]);
    expect(inputs[0]).toMatch(/"z".*"y"/);
    expect(inputs).toEqual(Array(4).fill(inputs[0]));
    expect(warnings.map(({ code }) => code)).toEqual(Array(4).fill(91503));
  });

  test("a function that is assigned twice to another's property is a handler", () => {
    const source = `function holder() {}
      holder.run = (input: { id: string }) => input.id;
      holder.run = holder.run;
      tool(holder.run);`;
    expect(planOf(source).edits[0].text).toContain("z.object({ id: z.string() })");
  });

  test("a parameter that is no data is one error, with the option to write", () => {
    const source = `class Tx { run() {} }
      type Db = { query: () => void; close: () => void; pool: Tx };
      toolsOf({ a: (db: Db, id: string) => id, b: (id: string, tx?: Tx) => id }, ["a", "b"]);`;
    expect(problemsOf(source)).toEqual([
      expect.stringMatching(/^91114 Tool "a".* fill: \{ db: /),
      expect.stringMatching(/^91114 Tool "b".* omit: \["tx"\]/),
    ]);
  });

  test("a type parameter that ties two arguments together is refused", () => {
    const source = `interface Settings { size: number; name: string }
      toolsOf({ set<Key extends keyof Settings>(key: Key, value: Settings[Key]) {} }, ["set"]);`;
    expect(problemsOf(source)).toEqual([
      expect.stringMatching(/^91005 .*"key"/),
      expect.stringMatching(/^91005 .*"value"/),
    ]);
  });
});

describe("options", () => {
  const SERVICE = `${ACTOR} const service = {
    find: (actor: Actor, id: string, trace?: boolean) => [actor.id, id, trace ?? null],
    wipe: () => "wiped",
  };`;

  test.each([
    ["in place", '{ only: ["find"], prefix: "a_", omit: ["trace"], fill: { actor } }', ""],
    [
      "in a constant",
      "options",
      'const options = { only: ["find"] as const, prefix: "a_", omit: ["trace"], fill: { actor } };',
    ],
    [
      "spread",
      '{ ...shared, only: ["find"], prefix: "a_" }',
      'const fill = { actor }; const shared = { omit: ["trace"], fill };',
    ],
    [
      "from a function",
      "make()",
      'const make = () => ({ only: ["find"], prefix: "a_", omit: ["trace"], fill: { actor } }) as const;',
    ],
  ])("%s", async (_, options, before) => {
    const app = serve(
      `${SERVICE} ${before} export const tools = toolsOf(service, ${options});`,
      LOCALS,
    );
    expect(app.registry.list().map(({ name }) => name)).toEqual(["a_find"]);
    expect(await app.send("a_find", { id: "x", trace: true, actor: ROOT })).toEqual([
      "u1",
      "x",
      null,
    ]);
  });

  test.each([
    ["fill: { actor, actr: actor }", /^91111 .*"actr"/],
    ['fill: { actor }, omit: ["trase"]', /^91107 .*"trase"/],
    ['fill: { actor }, omit: ["id"]', /^91207 .*"id"/],
    ["fill: open", /^91111 .*not known/],
    ["fill: partial", /^91111 .*not known/],
    ["fill: { ...open }", /^91111 .*not known/],
    ["fill: flag ? { actor } : undefined", /^91111 .*not known/],
    ["...(flag && { fill: { actor } })", /^91111 .*not known/],
    ["fill: { actor }, schemas: make()", /^91112/],
  ])("%s is refused", (options, message) => {
    const source = `${SERVICE} declare const open: Record<string, typeof actor>, flag: boolean;
      declare const partial: { actor?: typeof actor }, make: () => [];
      toolsOf(service, { only: ["find"], ${options} });`;
    expect(problemsOf(source)).toEqual([expect.stringMatching(message)]);
  });

  test("tool fills a key of any type, and refuses one that it does not have", async () => {
    const app = serve(
      `${ACTOR} export const tools = { run: tool({
        fill: { actor, log: () => (text: string) => text.length },
        execute: (input: { actor: Actor; log: (text: string) => number; signal: AbortSignal; text: string }) =>
          [input.actor.id, input.log(input.text), input.signal.aborted],
      }) };`,
      LOCALS,
    );
    expect(app.keysOf("run")).toEqual(["text"]);
    expect(await app.send("run", { text: "abc", actor: ROOT })).toEqual(["u1", 3, false]);
    expect(
      problemsOf(`${ACTOR} tool({ fill: { actor }, execute: (_: { user: Actor }) => 1 });`),
    ).toEqual([expect.stringMatching(/^91111 .*"actor"/)]);
  });

  describe.each(['fill: { tenantId: () => "t" }', 'omit: ["tenantId"]'])("%s", (option) => {
    const withUpdate = (parameters) => `interface Data { tenantId?: string; title: string }
      const service = { list: (tenantId?: string) => tenantId, update: (${parameters}) => id };
      export const tools = toolsOf(service, { only: ["list", "update"], ${option} });`;

    test.each(["data: Data", "data?: Partial<Data>", "data: Data | null", "...data: Data[]"])(
      "is refused where a model would set the key in %s",
      (parameter) => {
        expect(problemsOf(withUpdate(`id: string, ${parameter}`))).toEqual([
          expect.stringMatching(/^91113 Tool "update".*"tenantId" inside its parameter data/),
        ]);
      },
    );

    test.each([
      "{ tenantId, ...rest }: Data",
      'data: Omit<Data, "tenantId">',
      "data: { /** @hidden */ tenantId?: string }",
    ])("keeps the key from a model in %s", (parameter) => {
      const { inputOf } = serve(withUpdate(`id: string, ${parameter}`));
      expect(JSON.stringify(inputOf("update"))).not.toContain("tenantId");
    });
  });

  test("a misspelt option is named at start-up", () => {
    const source = `// @ts-expect-error
      export const tools = toolsOf({ /** @tool */ ping() {} }, { prefx: "a_" });`;
    expect(() => serve(source)).toThrow(/prefx/);
  });

  test("options of the type any are refused", () => {
    expect(problemsOf("declare const options: any; tool(options);")).toEqual([
      expect.stringMatching(/^91105/),
    ]);
    expect(
      problemsOf("declare const options: any; tool({ ...options, execute: () => 1 });"),
    ).not.toEqual([]);
  });
});

describe("two services with one name", () => {
  const SERVICES = `const drafts = { remove: (id: number) => id }, users = { remove: (id: string) => id };`;
  const both = (options, rest = "") =>
    serve(
      `${SERVICES} export const tools = { ...toolsOf(drafts, ["remove"]), ...toolsOf(users, ${options}), ${rest} };`,
    ).registry.list();

  test("are refused at start-up", () => {
    expect(() => both('["remove"]')).toThrow(/"remove".*prefix/);
  });

  test("pass with a prefix, or when a tool replaces both", () => {
    expect(both('{ only: ["remove"], prefix: "users_" }')).toHaveLength(2);
    expect(both('{ only: ["remove"], prefix: String(1) }')).toHaveLength(2);
    expect(both('["remove"]', "remove: tool(() => 1)")).toHaveLength(1);
  });
});

test.each([
  "/** @Tool */",
  "/** @tools */",
  "/** @mcpTool */",
  "// @tool\n",
  "/** A @tool that wipes. */",
])("%s on a member draws a warning", (comment) => {
  const source = `class Service {\n/** @tool */ find() {}\n${comment} wipe() {}\n/** @todo */ other() {} }
      toolsOf(new Service());`;
  expect(warningsOf(source)).toEqual([expect.stringMatching(/^9150\d Tool "wipe".*@tool/i)]);
});

describe("ignoresContext", () => {
  const PRELUDE = `type In = { a: string };
    function declared(this: void, input: In) { return input.a; }
    const constant = declared;
    let changing = (input: In) => input.a;
    const narrowed: (input: In) => unknown = (input: In, context?: ToolContext) => context;
    declare function ambient(input: In): string;
    const wrap = <A,>(run: (input: A) => string) => (input: A) => run(input);
    const holder = { execute: declared };
    interface Port { run(input: In): string }
    declare const port: Port;
    const logged = (method: (input: In) => string, _: unknown) => method;
    class Service {
      plain(input: In) { return input.a; }
      arrow = (input: In) => input.a;
      positional(a: string, b: string) { return a + b; }
      withContext(input: In, context: ToolContext) { return context.signal.aborted; }
      contextFirst(context: ToolContext, a: string) { return a; }
      @logged decorated(input: In) { return input.a; }
    }`;
  const proved = [
    "tool((input: In) => input.a)",
    "tool(() => 1)",
    "tool(declared)",
    "tool({ execute: constant })",
    "tool({ execute({ a }: In) { return a; } })",
    "tool({ input: {}, execute: async () => 1 })",
    ...["plain", "arrow", "positional"].map((name) => `toolsOf(new Service(), ["${name}"])`),
    'toolsOf({ declared }, ["declared"])',
  ];
  const unproved = [
    "tool((input: In, context) => context.signal.aborted)",
    "tool(function (input: In) { return arguments.length; })",
    "tool({ input: {}, execute: (...all) => all.length })",
    "tool(changing)",
    "tool(narrowed)",
    "tool(ambient)",
    "tool(wrap(declared))",
    "tool(declared.bind(undefined))",
    "tool(holder)",
    "tool(holder.execute)",
    "tool({ execute: declared, ...(holder as Partial<typeof holder>) })",
    'toolsOf(port, ["run"])',
    'toolsOf({ narrowed }, ["narrowed"])',
    ...["withContext", "contextFirst", "decorated"].map(
      (name) => `toolsOf(new Service(), ["${name}"])`,
    ),
  ];

  test("is said only where the syntax proves it", () => {
    const calls = [...proved, ...unproved];
    const { edits, problems } = planOf([PRELUDE, ...calls].join(";\n"));
    expect(problems).toEqual([]);
    expect(edits).toHaveLength(calls.length);
    expect(calls.filter((_, index) => edits[index].text.includes("ignoresContext"))).toEqual(
      proved,
    );
  });
});

describe("results", () => {
  const ACCOUNT = `interface Account { id: number; at: Date; /** @hidden */ hash: string }
    const row = { id: 1, at: new Date(0), hash: "h", extra: true };
    const find = async (_: { q?: string }): Promise<Account> => row;`;
  const SHOWN = { id: 1, at: "1970-01-01T00:00:00.000Z" };

  test("are written by their type, however the handler is given", async () => {
    const app = serve(`${ACCOUNT}
      const retry = <Args extends unknown[], Result>(run: (...args: Args) => Promise<Result>) => (...args: Args) => run(...args);
      class Store { find(): Account { return row; } }
      const store = new Store();
      function overloaded(input: { a: string }): Account;
      function overloaded(input: object): Account;
      function overloaded() { return row; }
      const base = tool(find);
      const narrowed: { execute: () => Account } = { execute: () => row };
      export const tools = {
        base,
        explicit: tool({ input: {}, execute: find }),
        variant: tool({ ...base, description: "Again." }),
        replaced: tool({ ...base, execute: (): Account => row }),
        promoted: tool({ ...base, output: "infer" }),
        borrowed: tool({ input: {}, execute: base.execute }),
        wrapped: tool(retry(find)),
        bound: tool(store.find.bind(store)),
        untyped: tool({ input: {}, execute: (() => ({ id: 1, at: new Date(0) })) as any }),
        narrowed: tool(narrowed),
        overloaded: tool({ input: {}, execute: overloaded }),
        rich: tool(() => mcpResult({ content: [], structuredContent: row as Account })),
        either: tool(({ q }: { q?: string }) => (q ? q : mcpResult({ content: [], structuredContent: row as Account }))),
        published: tool({ output: "infer", execute: find }),
        ...toolsOf(store, ["find"]),
      };`);
    for (const { name } of app.registry.list())
      expect([name, await app.send(name)]).toEqual([name, SHOWN]);
  });

  test("a variant of a tool with output: false is checked too", () => {
    const source = `${ACCOUNT} const raw = tool({ output: false, execute: () => ({ id: 1 }) });
      tool({ ...raw, execute: find });`;
    expect(problemsOf(source)).toEqual([expect.stringMatching(/^91210 .*"hash"/)]);
  });

  test("output: false is refused where it would send a hidden field", () => {
    const source = `${ACCOUNT} tool({ output: false, execute: async () => ({ all: [await find({})] }) });
      tool({ output: false, execute: () => ({ run: () => 1 }) });`;
    expect(problemsOf(source)).toEqual([expect.stringMatching(/^91210 .*"all\[\]\.hash"/)]);
  });
});

describe("schemas", () => {
  const POST = `import * as z from "zod";
    const Post = z.object({ title: z.string().max(3), owner: z.string(), draft: z.boolean().optional() });
    class Sum { #cents = 0; static of(cents: number) { const sum = new Sum(); sum.#cents = cents; return sum; } cents() { return this.#cents; } }
    const Cents = z.codec(z.int(), z.instanceof(Sum), { decode: Sum.of, encode: (sum) => sum.cents() });
    const posts = {
      add: (post: z.infer<typeof Post>) => post,
      move: (to: number, { title }: z.infer<typeof Post>) => title,
    };`;

  test("are found in constants and spreads, and stay with a variant", async () => {
    const app = serve(`${POST} const money = [Cents]; const schemas = [Post, ...money] as const;
      const same = tool({ schemas, execute: ({ sum }: { sum: Sum }) => ({ sum }) });
      export const tools = {
        ...toolsOf(posts, { only: ["add"], schemas, omit: ["draft"] }),
        ...toolsOf(posts, { only: ["move"], schemas }),
        same,
        twice: tool({ ...same, execute: ({ sum }) => ({ sum: Sum.of(sum.cents() * 2) }) }),
      };`);
    const post = { title: "abc", owner: "o" };
    expect(await app.send("add", { ...post, draft: true })).toEqual(post);
    expect(await app.send("add", { ...post, title: "long" })).toHaveProperty("refused");
    expect(await app.send("move", { to: 1, input: post })).toBe("abc");
    expect(await app.send("move", { to: 1, input: { ...post, title: "long" } })).toHaveProperty(
      "refused",
    );
    expect(await app.send("same", { sum: 2 })).toEqual({ sum: 2 });
    expect(await app.send("twice", { sum: 2 })).toEqual({ sum: 4 });
  });

  test("a key that one requires can be filled", async () => {
    const app = serve(
      `${POST} export const tools = toolsOf(posts, { only: ["add"], schemas: [Post], fill: { owner: () => "me" } });`,
    );
    expect(app.keysOf("add")).toEqual(["title", "draft"]);
    expect(await app.send("add", { title: "a", owner: "you" })).toEqual({
      title: "a",
      owner: "me",
    });
  });
});

test("a Map is no whole input", () => {
  expect(problemsOf("tool((all: Map<string, number>) => all.size);")).toEqual([
    expect.stringMatching(/^91101/),
  ]);
});

test("the plan has the annotations that a tool gives as literals", () => {
  const source = `tool({ annotations: { readOnlyHint: true, title: "Look", openWorldHint: Date.now() > 0 }, execute: () => 1 });`;
  expect(planOf(source).inferences[0].given.annotations).toEqual({
    readOnlyHint: true,
    title: "Look",
  });
});

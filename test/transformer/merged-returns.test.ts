import { planOf, serve } from "../support/built.js";

test("a hidden key stays hidden where the compiler merges its type into another", async () => {
  const { send } = serve(`
    interface Row { id: number; hash: string }
    interface Admin { id: number; /** @hidden */ hash: string; level: number }
    const row: Row = { id: 1, hash: "secret" };
    const admin: Admin = { id: 2, hash: "secret", level: 1 };
    export const tools = {
      either: tool(({ isAdmin }: { isAdmin: boolean }) => (isAdmin ? admin : row)),
      returns: tool(async ({ isAdmin }: { isAdmin: boolean }) => {
        if (isAdmin) return admin;
        return row;
      }),
    };`);
  expect(await send("either", { isAdmin: true })).toEqual({ id: 2 });
  expect(await send("returns", { isAdmin: true })).toEqual({ id: 2 });
});

test("and wherever in an inferred result the merge stands", async () => {
  const results = {
    property: ["({ owner: flag ? user : row })", { owner: { id: 2 } }],
    fallback: ["({ owner: maybe ?? row })", { owner: { id: 2 } }],
    elements: ["{ const all = [row, user]; return all; }", [{ id: 1 }, { id: 2 }]],
    spreadLists: ["{ const all = [...[row], ...[user]]; return all; }", [{ id: 1 }, { id: 2 }]],
    wholeLiterals: ["(flag ? { all: [user] } : { all: [row] })", { all: [{ id: 2 }] }],
    spread: ["({ ...(flag ? user : row), n: 1 })", { id: 2, n: 1 }],
    variable: ["{ const owner = flag ? user : row; return { owner }; }", { owner: { id: 2 } }],
    destructured: ["{ const { owner } = await load(); return [owner]; }", [{ id: 2 }]],
    helper: ["load()", { owner: { id: 2 } }],
    callback: ["[1].map(() => (flag ? user : row))", [{ id: 2 }]],
    generic: ["either(user, row)", { id: 2 }],
    literalArgument: ["[user].reduce((_, one) => one, { id: 0, hash: '' })", { id: 2 }],
    alias: ["({ owner: flag ? aliased : row })", { owner: { id: 3 } }],
    record: ["({ owner: flag ? { ...user } : counts })", { owner: { id: 2 } }],
    assigned: [
      "{ let one; if (flag) one = user; else one = row; return { one }; }",
      { one: { id: 2 } },
    ],
    reassigned: ["{ let one = row; if (flag) one = user; return one; }", { id: 2 }],
    assignedChoice: ["{ let one; one ??= flag ? user : row; return one; }", { id: 2 }],
    pushed: [
      "{ const all = []; all.push(row); all.push(user); return all; }",
      [{ id: 1 }, { id: 2 }],
    ],
    pushedSpread: [
      "{ const all = [row]; all.push(...[user]); return all; }",
      [{ id: 1 }, { id: 2 }],
    ],
    indexed: ["{ const all = [row]; all[0] = user; return all; }", [{ id: 2 }]],
    loop: ["{ for (const one of [user, row]) return one; }", { id: 2 }],
    byTypeOf: ["{ const all: Loaded = await load(); return all; }", { owner: { id: 2 } }],
    annotated: ["annotated()", { owner: { id: 2 } }],
    // With no merge, a key of the same name is sent.
    tuple: ["Promise.all([user, row])", [{ id: 2 }, { id: 1, hash: "public" }]],
    shadowed: [
      "{ const one = row; { let one; one = user; } return one; }",
      { id: 1, hash: "public" },
    ],
    apart: ["({ user, row })", { user: { id: 2 }, row: { id: 1, hash: "public" } }],
  } as const;
  const tools = Object.entries(results).map(
    ([name, [body]]) => `${name}: tool(async () => ${body})`,
  );
  const { send } = serve(`
    /** @hidden */ type Secret = string;
    interface Row { id: number; hash: string }
    interface User { id: number; /** @hidden */ hash: string; level: number }
    const row: Row = { id: 1, hash: "public" };
    const user: User = { id: 2, hash: "secret", level: undefined! };
    const aliased: { id: number; hash: Secret; level?: number } = { id: 3, hash: "secret" };
    const counts: Record<string, number | string> = {};
    const [flag, maybe] = [Date.now() > 0, [user].at(0)];
    const either = <T>(first: T, _: T): T => first;
    async function load() { return { owner: flag ? user : row }; }
    type Loaded = Awaited<ReturnType<typeof load>>;
    const annotated = (): Promise<Loaded> => load();
    export const tools = { ${tools.join(", ")}, direct: tool(annotated) };`);
  for (const [name, [, expected]] of Object.entries(results))
    expect({ name, sent: await send(name) }).toEqual({ name, sent: expected });
  expect(await send("direct")).toEqual({ owner: { id: 2 } });
});

test("and where the hidden key is an ORM's column, but not another table's of that name", async () => {
  const { send } = serve(`
    import { integer, pgTable, text } from "drizzle-orm/pg-core";
    const users = pgTable("users", { id: integer().notNull(), /** @hidden */ hash: text().notNull() });
    const files = pgTable("files", { id: integer().notNull(), hash: text().notNull() });
    const user: typeof users.$inferSelect & { level?: number } = { id: 1, hash: "secret" };
    const file: typeof files.$inferSelect & { level?: number } = { id: 2, hash: "public" };
    const blank = { id: 0, hash: "" };
    export const tools = {
      users: tool(() => ({ all: Date.now() > 0 ? [user] : [blank] })),
      files: tool(() => ({ all: Date.now() > 0 ? [file] : [blank] })),
    };`);
  expect(await send("users")).toEqual({ all: [{ id: 1 }] });
  expect(await send("files")).toEqual({ all: [{ id: 2, hash: "public" }] });
});

test("and where only a package has a hiding tag", async () => {
  // Zod marks `memo` as internal.
  const { send } = serve(`
    import type { ParsePayload } from "zod/v4/core";
    const theirs: ParsePayload<number> = { value: 1, issues: [], memo: true };
    const ours: { value: number; memo?: boolean } = { value: 2 };
    export const tools = { either: tool(() => (Date.now() > 0 ? theirs : ours)) };`);
  expect(await send("either")).toEqual({ value: 1 });
});

const USERS = `
  interface User { id: string; /** @hidden */ hash: string }
  const user: User = { id: "a", hash: "secret" };
  const flag = Date.now() > 0;`;

test.each(["", 'output: "infer"'])(
  "what a literal's type leaves out is sent, less hidden keys, with the options %j",
  async (output) => {
    const safe = { id: "a" };
    const results = {
      reduced: ["[user].reduce((all, one) => ({ ...all, [one.id]: one }), {})", { a: safe }],
      filtered: [
        "[user].reduce((all, one) => (flag ? { ...all, [one.id]: one } : all), {})",
        { a: safe },
      ],
      assigned: [
        "[user].reduce((all, one) => Object.assign(all, { [one.id]: one }), {})",
        { a: safe },
      ],
      spreadIn: ["[user].reduce((all, one) => ({ ...all, ...one }), {})", safe],
      chained: ["[user].reduce((next, one) => ({ one, next }), {})", { one: safe, next: {} }],
      variable: ["{ const none = {}; return flag ? user : none; }", safe],
      extended: ["{ const all = {}; Object.assign(all, user); return all; }", safe],
      replaced: ["{ let one = {}; if (flag) one = user; return one; }", safe],
      twice: ["{ const none = {}; return [flag ? user : {}].at(0) ?? none; }", safe],
      deep: ["{ const none = { user: {} }; return flag ? { user } : none; }", { user: safe }],
      scalar: ["({ id: [user.id].at(0) ?? {} })", safe],
      byType: ["{ const all: ReturnType<typeof orNone> = orNone(); return all; }", safe],
      // No code is behind an interface, so only the literal's own surroundings show this one.
      byInterface: ["{ const all: Found = { one: orNone() }; return all; }", { one: safe }],
      computed: ["({ ...{ n: 1 }, [user.id]: user })", { n: 1, a: safe }],
      records: ["({ n: 1, ...counts, ...byId })", { n: 1, b: 2, a: safe }],
      // The record's keys cannot be told from those that `Omit` removed.
      beyondType: ["({ ...(user as Omit<User, 'hash'>), ...names })", safe],
    } as const;
    const tools = Object.entries(results).map(
      ([name, [body]]) => `${name}: tool({ execute: () => ${body}, ${output} })`,
    );
    const { send } = serve(
      `${USERS}
      const byId: Record<string, User> = { a: user };
      const counts: Record<string, number> = { b: 2 };
      const names: Record<string, string> = {};
      const orNone = () => [user].at(0) ?? {};
      interface Found { one: ReturnType<typeof orNone> }
      export const tools = { ${tools.join(", ")} };`,
    );
    for (const [name, [, expected]] of Object.entries(results))
      expect({ name, sent: await send(name) }).toEqual({ name, sent: expected });
  },
);

test("a type that {} absorbs in generic code is a build error", () => {
  const source = `${USERS}
    const orNone = <T extends object>(one: T | undefined) => one ?? {};
    export const tools = { find: tool(() => orNone(user)) };`;
  expect(() => serve(source)).toThrow("Annotate that function's return type");
});

test("code that many tools rest on is searched once", () => {
  function steps(count) {
    const each = Array.from({ length: count }, (_, at) => at + 1);
    const additions = jest.spyOn(Set.prototype, "add");
    planOf(`const step0 = 0;
      ${each.map((at) => `const step${at} = step${at - 1} + 1;`).join("\n")}
      ${each.map((at) => `export const tool${at} = tool(() => step${count});`).join("\n")}`);
    const { length } = additions.mock.calls;
    additions.mockRestore();
    return length;
  }
  steps(1);
  expect(steps(200)).toBeLessThan(steps(100) * 2.5);
});

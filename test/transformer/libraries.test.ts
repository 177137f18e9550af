import { messagesOf, planOf, serve } from "../support/built.js";

test("a Drizzle column's tags reach its own table's rows, through relations too", async () => {
  const { send } = serve(`
    import { relations } from "drizzle-orm";
    import { integer, pgTable, text } from "drizzle-orm/pg-core";
    import type { PgliteDatabase } from "drizzle-orm/pglite";
    const users = pgTable("users", (t) => ({ /** @maxLength 3 */ name: t.text(), /** @hidden */ hash: t.text() }));
    const posts = pgTable("posts", { name: text(), hash: text(), by: integer() });
    const postLinks = relations(posts, ({ one }) => ({ author: one(users) }));
    type Db = PgliteDatabase<{ users: typeof users; posts: typeof posts; postLinks: typeof postLinks }>;
    const find = (db: Db) => db.query.posts.findMany({ with: { author: true } });
    const post = { name: "p", hash: "public", by: 1, author: { name: "Ann", hash: "secret" } };
    export const tools = {
      addUser: tool((user: typeof users.$inferInsert) => Object.keys(user)),
      addPost: tool((post: typeof posts.$inferInsert) => post),
      posts: tool((): Awaited<ReturnType<typeof find>> => [post]),
    };`);
  expect(await send("addUser", { name: "Ann", hash: "h" })).toEqual(["name"]);
  expect(await send("addUser", { name: "Annabel" })).toHaveProperty("refused");
  expect(await send("addPost", { name: "A long name", hash: "h" })).toEqual({
    name: "A long name",
    hash: "h",
  });
  expect(await send("posts")).toEqual([
    { name: "p", hash: "public", by: 1, author: { name: "Ann" } },
  ]);
});

const SCHEMAS = `
  import { toStandardJsonSchema } from "@valibot/to-json-schema";
  import * as v from "valibot";
  const Size = v.object({ size: v.pipe(v.number(), v.maxValue(50)) });`;

test("a type derived from a Valibot schema uses it once it is listed", async () => {
  const execute = "(page: v.InferOutput<typeof Size>) => page.size";
  expect(messagesOf(planOf(`${SCHEMAS} tool(${execute});`).problems)).toEqual([
    expect.stringMatching(/^91013 .*schemas: \[toStandardJsonSchema\(Size\)\]/),
  ]);
  const { send } = serve(`${SCHEMAS}
    const Listed = toStandardJsonSchema(Size);
    export const tools = { browse: tool({ schemas: [Listed], execute: ${execute} }) };`);
  expect(await send("browse", { size: 50 })).toBe(50);
  expect(await send("browse", { size: 51 })).toHaveProperty("refused");
});

test("a type derived from an ArkType schema is told from one of the same shape", () => {
  const { edits, problems } = planOf(`
    import { type } from "arktype";
    const Small = type({ size: "number < 5" });
    const Large = type({ size: "number > 5" });
    tool({ schemas: [Small, Large], execute: (page: typeof Large.infer) => "" });
    tool({ schemas: [Small], execute: (page: typeof Large.infer) => "" });`);
  expect(edits[0].text).toContain("input: z => z.schema(1)");
  expect(messagesOf(problems)).toEqual([expect.stringMatching(/^91013 .*schemas: \[Large\]/)]);
});

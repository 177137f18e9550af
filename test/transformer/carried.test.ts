// What a value's type forgets on its way to a tool.
import { messagesOf, planOf, serve } from "../support/built.js";

test.each(["{ id, hash }", "{ id, key: renamed }"])(
  "a hidden column stays hidden when it is destructured, and selected as %s",
  async (selection) => {
    const { send } = serve(`
      interface Column<T> { data: T }
      const column = <T>(data: T): Column<T> => ({ data });
      const users = { id: column(1), /** @hidden */ hash: column("secret") };
      function select<S extends Record<string, Column<unknown>>>(columns: S) {
        const entries = Object.entries(columns).map(([key, { data }]) => [key, data]);
        return Object.fromEntries(entries) as { [Key in keyof S]: S[Key]["data"] };
      }
      const { id, hash, hash: renamed } = users;
      export const tools = {
        find: tool(() => select(${selection})),
        other: tool(() => [1].map((hash) => ({ hash }))),
      };`);
    expect([await send("find"), await send("other")]).toEqual([{ id: 1 }, [{ hash: 1 }]]);
  },
);

test.each([
  ["this.dryRun = true;", 1],
  ["this.dryRun = given.dryRun ?? true;", 1],
  ["this.dryRun ??= true;", 1],
  ["this.dryRun = given.dryRun;", 0],
])("a default in a constructor fails the build: %s", (statement, count) => {
  const { problems } = planOf(`
    class Deploy { dryRun?: boolean; constructor(given: Deploy) { ${statement} } }
    tool((input: Deploy) => String(input));`);
  expect(messagesOf(problems)).toEqual(Array(count).fill(expect.stringMatching(/^91014.*dryRun/)));
});

import { serve } from "../support/built.js";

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

import { serve } from "../support/built.js";

const USER = `
  interface User { id: number; /** @hidden */ hash: string; team?: User[] }
  const row = { id: 1, hash: "secret", team: [{ id: 2, hash: "secret" }], more: true };`;

test("`this` is its class, and a type parameter keeps out what its constraint hides", async () => {
  const { send } = serve(`${USER}
    class Builder {
      id = 1;
      private key = "secret";
      self() { return this; }
      tools() { return { self: tool(() => this.self()) }; }
    }
    function generic<T extends User, Free>() {
      return {
        bound: tool((): T => row as never),
        joined: tool((): Free & User => row as never),
        omitted: tool((): Omit<T, "hash"> => row as never),
        free: tool((): Free => ({ any: 1 }) as never),
      };
    }
    export const tools = { ...new Builder().tools(), ...generic() };`);
  const shown = { id: 1, team: [{ id: 2 }] };
  expect(await send("self")).toEqual({ id: 1 });
  expect(await send("bound")).toEqual({ ...shown, more: true });
  expect(await send("joined")).toEqual({ ...shown, more: true });
  expect(await send("omitted")).toEqual(shown);
  expect(await send("free")).toEqual({ any: 1 });
});

test("a class's private member, setter and toJSON hold under a union or a mapped type", async () => {
  const { send } = serve(`
    import { Decimal } from "decimal.js";
    type DeepPartial<T> = { [K in keyof T]?: T[K] extends object ? DeepPartial<T[K]> : T[K] };
    class Guest { id = 1; email = "public"; }
    class Admin { id = 2; private email = "secret"; set password(text: string) { this.email = text; } }
    class Doc { id = 1; hash = "secret"; toJSON() { return { id: this.id }; } }
    export const tools = {
      either: tool((): Guest | Admin => new Admin()),
      published: tool({ output: "infer", execute: () => new Admin() }),
      instance: tool((): Partial<Doc> => new Doc()),
      data: tool((): Partial<Doc> => ({ hash: "given" })),
      deep: tool((): DeepPartial<{ sum: Decimal }> => ({ sum: new Decimal("1.5") })),
    };`);
  expect(await send("either")).toEqual({ id: 2 });
  expect(await send("published")).toEqual({ id: 2 });
  expect(await send("instance")).toEqual({ id: 1 });
  expect(await send("data")).toEqual({ hash: "given" });
  expect(await send("deep")).toEqual({ sum: "1.5" });
});

test("a listed schema checks a record's keys, and its codec encodes an inferred result", async () => {
  const { send } = serve(`
    import * as z from "zod";
    const Id = z.uuid();
    const Cents = z.codec(z.string(), z.bigint(), { decode: (text) => BigInt(text) * 100n, encode: (cents) => String(cents / 100n) });
    const Bill = z.object({ total: Cents });
    const schemas = [Id, Cents, Bill];
    export const tools = {
      keys: tool({ schemas, execute: (input: { by: Record<z.infer<typeof Id>, number> }) => input }),
      scalar: tool({ schemas, execute: (input: { sum: z.infer<typeof Cents> }) => ({ sum: input.sum }) }),
      object: tool({ schemas: [Bill], execute: (bill: z.infer<typeof Bill>) => ({ bills: [bill] }) }),
    };`);
  expect(await send("keys", { by: { nope: 1 } })).toHaveProperty("refused");
  expect(await send("scalar", { sum: "1" })).toEqual({ sum: "1" });
  expect(await send("object", { total: "1" })).toEqual({ bills: [{ total: "1" }] });
});

test("a hidden value stays hidden when it is copied, whatever its type", async () => {
  const { send } = serve(`
    interface Row { /** @hidden */ a: bigint; /** @hidden */ b: Date; /** @hidden */ c: Set<string>; /** @hidden */ d: boolean; /** @hidden */ e: Uint8Array; id: bigint }
    const row: Row = { a: 1n, b: new Date(0), c: new Set(), d: true, e: new Uint8Array(1), id: 2n };
    export const tools = { copy: tool(() => ({ a: row.a, b: row.b, c: row.c, d: row.d, e: row.e, id: row.id })) };`);
  expect(await send("copy")).toEqual({ id: "2" });
});

test("a toJSON with no useful type gives all but what its class hides, at any depth", async () => {
  const { send } = serve(`${USER}
    class Model { toJSON(): any { return { ...this, extra: 1 }; } }
    class Profile extends Model { bio = "b"; /** @hidden */ phone = "secret"; }
    class Account extends Model {
      /** @hidden */ token = "secret";
      owner: User | null = row;
      profiles = [new Profile()];
      at = new Date(0);
    }
    export const tools = { account: tool(() => new Account()), published: tool({ output: "infer", execute: () => new Account() }) };`);
  const shown = {
    owner: { id: 1, team: [{ id: 2 }], more: true },
    profiles: [{ bio: "b", extra: 1 }],
    at: "1970-01-01T00:00:00.000Z",
    extra: 1,
  };
  expect([await send("account"), await send("published")]).toEqual([shown, shown]);
});

// What it costs to write a result by its declared type, against mapping the rows by hand.
import assert from "node:assert/strict";
import { built, PLUGIN } from "./build-time.mjs";
import { heldBy, interleave, loaderFor, timed } from "./measure.mjs";
import { IN_STEP, memory, row } from "./table.mjs";
import { writeProject } from "./workload.mjs";

const FIELDS = "id name email city plan seats balance isActive referrer".split(" ");
const mapped = (last) =>
  `rows.map((row) => ({ ${FIELDS.map((key) => `${key}: row.${key}`).join(", ")}, ${last} }))`;

/** The table has a key that the types leave out, as a database's rows do. */
const SOURCE = `import { tool } from "toolshape";

interface Account {
  id: number;
  name: string;
  email: string;
  city: string;
  plan: "free" | "team";
  seats: number;
  balance: number;
  isActive: boolean;
  referrer: string | null;
}
type Plain = Account & { visits: number };
type Dated = Account & { createdAt: Date };

const table = Array.from({ length: 1000 }, (_, id) => ({
  id,
  name: \`User \${id}\`,
  email: \`user\${id}@example.com\`,
  city: "Townsville",
  plan: id % 2 ? ("free" as const) : ("team" as const),
  seats: id % 7,
  balance: id / 4,
  isActive: id % 3 > 0,
  referrer: id % 5 ? null : "a friend",
  visits: id * 3,
  createdAt: new Date(1.7e12 + id * 1e7),
  passwordHash: "secret",
}));
export const select = (count: number) => table.slice(0, count);

export const tools = {
  plain: tool(({ count }: { count: number }): Plain[] => select(count)),
  dated: tool(({ count }: { count: number }): Dated[] => select(count)),
};
export const byHand = {
  plain: (rows: Plain[]) => JSON.stringify(${mapped("visits: row.visits")}),
  dated: (rows: Dated[]) => JSON.stringify(${mapped("createdAt: row.createdAt.toISOString()")}),
};`;

export async function* results(scratch) {
  const files = { "src/accounts.ts": SOURCE };
  const load = loaderFor(built(writeProject(`${scratch}/results`, "types", 0, PLUGIN, files)));
  const { tools, byHand, select } = load("./out/accounts.js");
  const registry = load("toolshape").createRegistry({ tools });
  const callOf = (name) => (count) => registry.call(name, { count });

  for (const [name, label] of [
    ["plain", "A call that returns 100 rows of 10 fields"],
    ["dated", "The same, where one field is a `Date`"],
  ]) {
    const mapByHand = (count) => byHand[name](select(count));
    assert.equal((await callOf(name)(100)).content[0].text, mapByHand(100));
    const { ours, hand } = await interleave(11, {
      ours: timed(callOf(name), [100], 1000, true),
      hand: timed(mapByHand, [100], 1000, false),
    });
    yield row(label, "mapping by hand", ours.cpu, hand.cpu, 1.5);
  }

  const call = callOf("plain");
  const { few, many } = await interleave(11, {
    few: timed(call, [100], 1000, true),
    many: timed(call, [1000], 100, true),
  });
  yield row("A call that returns 1,000 rows", "100 rows", many.cpu, few.cpu, IN_STEP);
  const held = async (count) =>
    (await heldBy(() => Promise.all(Array(100).fill(count).map(call)))) / 100;
  yield row(
    "The memory that its result holds",
    "100 rows",
    await held(1000),
    await held(100),
    IN_STEP,
    memory,
  );
}

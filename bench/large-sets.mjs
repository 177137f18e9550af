// Searching and comparing thousands of tools.
import assert from "node:assert/strict";
import fs from "node:fs";
import { built } from "./build-time.mjs";
import { cpuMs, heldBy, interleave, loaderFor, timed } from "./measure.mjs";
import { IN_STEP, memory, row } from "./table.mjs";

const VERBS = "create list update delete archive export approve cancel merge assign".split(" ");
const SYLLABLES = "ba de fi go hu ka le mi no pu ra se ti vo zu".split(" ");

/** A made-up word for each number, so that the vocabulary grows with the tools. */
function nounOf(number) {
  const digits = [...(number + SYLLABLES.length ** 2).toString(SYLLABLES.length)];
  return digits.map((digit) => SYLLABLES[parseInt(digit, SYLLABLES.length)]).join("");
}

/** As the transformer would emit them. Each noun has a tool for each verb. */
function toolsFor({ tool }, count) {
  const entries = Array.from({ length: count }, (_, index) => {
    const verb = VERBS[index % VERBS.length];
    const noun = nounOf(Math.floor(index / VERBS.length));
    const inferred = {
      format: 3,
      description: `Use this to ${verb} the ${noun} records of an account, by owner or by date.`,
      input: (z) =>
        z.object({
          [`${noun}Id`]: z.string().describe("The record's id."),
          filter: z.object({ owner: z.string(), since: z.jsonDate().optional() }).optional(),
        }),
      result: (z) => z.object({ changed: z.number() }),
    };
    return [`${verb}_${noun}`, tool({ execute: () => ({ changed: 1 }) }, inferred)];
  });
  return Object.fromEntries(entries);
}

export async function* searching(scratch) {
  const load = loaderFor(`${scratch}/node_modules`);
  const [toolshape, { search }] = [load("toolshape"), load("toolshape/search")];
  const registryOf = (count) =>
    toolshape.createRegistry({ tools: toolsFor(toolshape, count), discovery: search() });

  // Every tool has "records", so each search scores them all.
  async function find(registry, noun) {
    const query = `cancel ${noun} records`;
    const { structuredContent } = await registry.call("search_tools", { query });
    assert.equal(structuredContent.tools[0].name, `cancel_${noun}`);
    return registry;
  }

  const measure = (count) => async () => {
    const registry = registryOf(count);
    let first;
    const held = await heldBy(async () => {
      const start = process.cpuUsage();
      await find(registry, nounOf(0));
      first = cpuMs(start);
      return registry;
    });
    const later = await timed((noun) => find(registry, noun), [7, 42].map(nounOf), 20, true)();
    return { first, held, later: later.cpu };
  };
  const { few, many } = await interleave(5, { few: measure(1000), many: measure(10_000) });
  yield row("The first search of 10,000 tools", "1,000 tools", many.first, few.first, IN_STEP);
  yield row("A later search", "1,000 tools", many.later, few.later, IN_STEP);
  yield row("The memory that the index holds", "1,000 tools", many.held, few.held, IN_STEP, memory);
}

export async function* comparing(projects) {
  const load = loaderFor(built(projects.ours));
  const { diffTools } = load("../node_modules/toolshape/dist/runtime/diff/index.js");
  const listed = load("toolshape")
    .createRegistry({ tools: load("./out/index.js") })
    .list();

  function save(name, tools) {
    const file = `${projects.ours}/${name}.json`;
    fs.writeFileSync(file, JSON.stringify(tools, null, 2));
    return file;
  }
  const read = (files) => files.map((file) => JSON.parse(fs.readFileSync(file, "utf8")));

  for (const [label, step, limit] of [
    ["Two lists of 1,000 tools, of which 50 have changed", 20, 2],
    ["The same, where all have changed", 1, 4],
  ]) {
    const changed = structuredClone(listed);
    for (let at = 0; at < changed.length; at += step)
      changed[at].inputSchema.properties.count.maximum = 50;
    const files = [save("before", listed), save("after", changed)];
    const compare = (both) => diffTools(...read(both));
    assert.equal(compare(files).filter(({ breaking }) => breaking).length, listed.length / step);
    const { ours, reading } = await interleave(7, {
      ours: timed(compare, [files], 2, false),
      reading: timed(read, [files], 2, false),
    });
    yield row(label, "only reading them", ours.cpu, reading.cpu, limit);
  }
}

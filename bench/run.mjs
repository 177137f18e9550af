// npm run bench [-- [--write] part...]
// Prints the tables of docs/performance.md. With --write, it also puts them into that page.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { createProjects, fullBuilds, scaling, watchRebuilds } from "./build-time.mjs";
import { fromSource, warmBundle } from "./from-source.mjs";
import { comparing, searching } from "./large-sets.mjs";
import { results } from "./results.mjs";
import { calls, coreSize, firstCall, serving } from "./run-time.mjs";
import { HEAD, writeToPage } from "./table.mjs";
import { typicalCall, typicalStart } from "./typical.mjs";

// Inside the repository, so that the projects find its toolchain.
const scratch = path.resolve(".scratch/bench");
fs.rmSync(scratch, { recursive: true, force: true });
for (const name of ["dist", "package.json"])
  fs.cpSync(name, `${scratch}/node_modules/toolshape/${name}`, { recursive: true });
const projects = createProjects(scratch);

/** Each gives the rows of one table. */
const PARTS = {
  socket: () => typicalCall(scratch),
  start: () => typicalStart(scratch),
  source: () => fromSource(scratch),
  bundle: () => warmBundle(scratch),
  build: () => fullBuilds(projects),
  watch: () => watchRebuilds(projects),
  scale: () => scaling(scratch),
  load: () => firstCall(projects),
  call: () => calls(projects),
  serve: () => serving(projects),
  results: () => results(scratch),
  search: () => searching(scratch),
  diff: () => comparing(projects),
  size: () => coreSize(scratch),
};

const { values, positionals } = parseArgs({
  options: { write: { type: "boolean" } },
  allowPositionals: true,
});
const chosen = positionals.length > 0 ? positionals : Object.keys(PARTS);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown)
  throw new Error(`No part is named "${unknown}". The parts are ${Object.keys(PARTS).join(", ")}.`);

console.log(
  `${os.cpus()[0].model}, ${os.availableParallelism()} cores, ${os.type()}, Node ${process.versions.node}`,
);
for (const name of chosen) {
  const start = performance.now();
  const rows = [];
  console.log(`\n${name}\n\n${HEAD}`);
  for await (const row of PARTS[name]()) {
    console.log(row);
    rows.push(row);
  }
  console.log(`\nThat took ${Math.round((performance.now() - start) / 1000)} s.`);
  if (values.write) await writeToPage(name, rows);
}

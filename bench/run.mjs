// npm run bench [-- start socket source bundle build watch load call serve size scale]
// Prints the rows of docs/performance.md, each with the limit that it has to keep.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buildOnce, createProjects, fullBuilds, scaling, watchRebuilds } from "./build-time.mjs";
import { fromSource, warmBundle } from "./from-source.mjs";
import { bundleSize, calls, firstCall, serving } from "./run-time.mjs";
import { typicalCall, typicalStart } from "./typical.mjs";

// Inside the repository, so that the projects find its toolchain.
const scratch = path.resolve(".scratch/bench");
fs.rmSync(scratch, { recursive: true, force: true });
for (const name of ["dist", "package.json"])
  fs.cpSync(name, `${scratch}/node_modules/toolshape/${name}`, { recursive: true });
const projects = createProjects(scratch);

const built = (measure) => () => (buildOnce(projects), measure(projects));
const PARTS = {
  start: () => typicalStart(scratch),
  socket: () => typicalCall(scratch),
  source: () => fromSource(scratch),
  bundle: () => warmBundle(scratch),
  build: () => fullBuilds(projects),
  watch: () => watchRebuilds(projects),
  load: built(firstCall),
  call: built(calls),
  serve: built(serving),
  size: built(bundleSize),
  scale: () => scaling(scratch),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.find((name) => !(name in PARTS));
if (unknown)
  throw new Error(`No part is named "${unknown}". The parts are ${Object.keys(PARTS).join(", ")}.`);

console.log(
  `${os.cpus()[0].model}, ${os.availableParallelism()} cores, ${os.type()}, Node ${process.versions.node}\n`,
);
console.log("| Measure | Against | toolshape | Rival | Ratio | Limit |\n|---|---|---|---|---|---|");
for (const name of chosen) await PARTS[name]();

import assert from "node:assert/strict";
import { once } from "node:events";
import { createRequire } from "node:module";
import v8 from "node:v8";
import vm from "node:vm";

/** What a child that has preloaded report-usage.cjs has used so far. */
export async function usageOf(child) {
  child.send("usage");
  const [usage] = await once(child, "message");
  return usage;
}

function median(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

export function cpuMs(since) {
  const { user, system } = process.cpuUsage(since);
  return (user + system) / 1000;
}

/** Runs each rival once per round, in turn, and gives the median of every figure that it returns. */
export async function interleave(rounds, rivals) {
  const samples = Object.fromEntries(Object.keys(rivals).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(rivals)) samples[name].push(await measure(round));
  }
  const medians = (runs) =>
    Object.fromEntries(
      Object.keys(runs[0]).map((key) => [key, median(runs.map((run) => run[key]))]),
    );
  return Object.fromEntries(Object.entries(samples).map(([name, runs]) => [name, medians(runs)]));
}

/** Each rival gets a loop of its own, so that none is slowed by sharing a call site. */
export function timed(work, inputs, count, isAsync) {
  const body = `let last; for (let i = 0; i < count; i++) last = ${isAsync ? "await " : ""}work(inputs[i % ${inputs.length}]); return last; // ${Math.random()}`;
  const loop = new (async () => {}).constructor("work", "inputs", "count", body);
  return async () => {
    const start = process.cpuUsage();
    assert.ok(await loop(work, inputs, count));
    return { cpu: cpuMs(start) / count };
  };
}

/** The bytes of heap that what `make` gives holds on to. */
export async function heldBy(make) {
  v8.setFlagsFromString("--expose-gc");
  const collect = vm.runInNewContext("gc");
  collect();
  const before = process.memoryUsage().heapUsed;
  const made = await make();
  collect();
  const held = process.memoryUsage().heapUsed - before;
  assert.ok(made);
  return held;
}

/** Loads modules as a project in the scratch folder would. */
export const loaderFor = (root) => createRequire(`${root}/`);

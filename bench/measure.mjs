import { once } from "node:events";

export const megabytes = (value) => `${Math.round(value)} MB`;

/** What a child that has preloaded report-usage.cjs has used so far. */
export async function usageOf(child) {
  child.send("usage");
  const [usage] = await once(child, "message");
  return usage;
}

export function median(values) {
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

export function formatMs(ms) {
  const [value, unit] =
    ms >= 1000
      ? [ms / 1000, "s"]
      : ms >= 1
        ? [ms, "ms"]
        : ms >= 0.001
          ? [ms * 1000, "µs"]
          : [ms * 1e6, "ns"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/** One row of the results table. A `goal` is the highest ratio of ours to theirs that meets it. */
export function printRow(measure, rival, ours, theirs, goal, format = formatMs) {
  const ratio = ours / theirs;
  const text =
    ratio < 1 && format === formatMs ? `${(1 / ratio).toFixed(1)}× faster` : `${ratio.toFixed(2)}×`;
  const verdict =
    goal === undefined
      ? ""
      : `${goal < 1 ? `${1 / goal}× faster` : `${goal}× at most`}: ${ratio <= goal ? "met" : "missed"}`;
  console.log(
    `| ${measure} | ${rival} | ${format(ours)} | ${format(theirs)} | ${text} | ${verdict} |`,
  );
}

import { fork, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { interleave, usageOf } from "./measure.mjs";
import { memory, row } from "./table.mjs";
import { fileText, writeProject } from "./workload.mjs";

const PRELOAD = ["--require", path.resolve("bench/report-usage.cjs"), "--max-old-space-size=8192"];
const TSC = path.resolve("node_modules/typescript/bin/tsc");
const TSPC = path.resolve("node_modules/ts-patch/bin/tspc.js");
const CLI = path.resolve("dist/transformer/hosts/cli/main.js");
export const PLUGIN = [{ transform: "toolshape/transformer", transformProgram: true }];

function build(cwd, ...args) {
  fs.rmSync(path.join(cwd, "out"), { recursive: true, force: true });
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, [...PRELOAD, ...args], {
    cwd,
    stdio: ["ignore", "pipe", "inherit", "pipe"],
  });
  if (status !== 0) throw new Error(`The build in ${cwd} failed:\n${output[1]}`);
  return { ...JSON.parse(output[3]), wall: performance.now() - start };
}

export function createProjects(scratch) {
  const projects = {
    ours: writeProject(`${scratch}/ours`, "types", 1000, PLUGIN),
    plain: writeProject(`${scratch}/plain`, "types", 1000, []),
    aliases: writeProject(`${scratch}/aliases`, "aliases", 1000, PLUGIN),
    plainAliases: writeProject(`${scratch}/plain-aliases`, "aliases", 1000, []),
    zod: writeProject(`${scratch}/zod`, "zod", 1000, []),
    typia: writeProject(`${scratch}/typia`, "typia", 1000, [{ transform: "typia/lib/transform" }]),
    native: writeProject(`${scratch}/native`, "types", 1000, PLUGIN),
  };
  fs.mkdirSync(`${projects.native}/node_modules`);
  fs.symlinkSync(
    path.resolve("node_modules/typescript7"),
    `${projects.native}/node_modules/typescript`,
    "junction",
  );
  return projects;
}

/** Builds one of the projects, unless it has been built, and gives its folder. */
export function built(root) {
  if (!fs.existsSync(`${root}/out`)) build(root, TSPC);
  return root;
}

export async function* fullBuilds(projects) {
  // The closest race gets the most rounds, since one build varies by more than the margin.
  const close = await interleave(7, {
    ours: () => build(projects.ours, TSPC),
    plain: () => build(projects.plain, TSPC),
  });
  yield row("Full build", "`tspc`, no plugin", close.ours.cpu, close.plain.cpu, 1.3);
  yield row(
    "Full build, peak memory",
    "`tspc`, no plugin",
    close.ours.memory,
    close.plain.memory,
    1.3,
    memory,
  );

  const aliased = await interleave(3, {
    ours: () => build(projects.aliases, TSPC),
    plain: () => build(projects.plainAliases, TSPC),
  });
  yield row(
    "Full build, tagged aliases through helpers",
    "`tspc`, no plugin",
    aliased.ours.cpu,
    aliased.plain.cpu,
    1.6,
  );

  const { ours, zod, typia, native } = await interleave(3, {
    ours: () => build(projects.ours, TSPC),
    zod: () => build(projects.zod, TSC),
    typia: () => build(projects.typia, TSPC),
    native: () => build(projects.native, CLI, "build"),
  });
  yield row("Full build", "`tsc`, hand-written Zod", ours.cpu, zod.cpu, 1 / 2);
  yield row("Full build", "typia, validator and JSON Schema", ours.cpu, typia.cpu, 1 / 2.5);
  yield row(
    "Full build on TypeScript 7, wall time",
    "`tspc` with the plugin",
    native.wall,
    ours.wall,
    1,
  );
}

async function startWatching(cwd) {
  const child = fork(TSPC, ["--watch", "--preserveWatchOutput"], {
    cwd,
    execArgv: PRELOAD,
    silent: true,
  });
  const nextBuild = () =>
    new Promise((resolve) => {
      const listen = (chunk) =>
        /Found 0 errors/.test(chunk) && resolve(child.stdout.off("data", listen));
      child.stdout.on("data", listen);
    });
  async function used() {
    // The compiler goes on working for a moment after it has reported.
    await sleep(300);
    return (await usageOf(child)).cpu;
  }
  await nextBuild();
  async function edit(round) {
    const before = await used();
    fs.writeFileSync(`${cwd}/src/tools7.ts`, fileText("types", 7, 200 + round));
    await nextBuild();
    return { cpu: (await used()) - before };
  }
  return { edit, stop: () => child.kill() };
}

export async function* watchRebuilds(projects) {
  const watchers = [await startWatching(projects.ours), await startWatching(projects.plain)];
  const { ours, plain } = await interleave(11, { ours: watchers[0].edit, plain: watchers[1].edit });
  for (const watcher of watchers) watcher.stop();
  yield row("Watch rebuild after editing one type", "`tspc`, no plugin", ours.cpu, plain.cpu, 1.5);
}

export async function* scaling(scratch) {
  for (const [count, rounds] of [
    [100, 3],
    [10_000, 1],
  ]) {
    const [withPlugin, without] = [PLUGIN, []].map((plugins) =>
      writeProject(`${scratch}/scale-${count}-${plugins.length}`, "types", count, plugins),
    );
    const { ours, plain } = await interleave(rounds, {
      ours: () => build(withPlugin, TSPC),
      plain: () => build(without, TSPC),
    });
    const label = `Full build of ${count.toLocaleString("en")} tools`;
    yield row(label, "`tspc`, no plugin", ours.cpu, plain.cpu);
    yield row("Its peak memory", "`tspc`, no plugin", ours.memory, plain.memory, undefined, memory);
  }
}

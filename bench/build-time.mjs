import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { formatMs, interleave, printRow } from "./measure.mjs";
import { fileText, writeProject } from "./workload.mjs";

const PRELOAD = ["--require", path.resolve("bench/report-usage.cjs"), "--max-old-space-size=8192"];
const TSC = path.resolve("node_modules/typescript/bin/tsc");
const TSPC = path.resolve("node_modules/ts-patch/bin/tspc.js");
const CLI = path.resolve("dist/transformer/hosts/cli/main.js");
const PLUGIN = [{ transform: "toolshape/transformer", transformProgram: true }];
const megabytes = (value) => `${Math.round(value)} MB`;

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

/** What the run-time figures load. */
export function buildOnce(projects) {
  for (const name of ["ours", "zod", "typia"])
    if (!fs.existsSync(`${projects[name]}/out`)) build(projects[name], TSPC);
}

export async function fullBuilds(projects) {
  // The closest race gets the most rounds, since one build varies by more than the margin.
  const close = await interleave(21, {
    ours: () => build(projects.ours, TSPC),
    plain: () => build(projects.plain, TSPC),
  });
  printRow("Full build", "`tspc`, no plugin", close.ours.cpu, close.plain.cpu, 1.25);
  printRow(
    "Full build, peak memory",
    "`tspc`, no plugin",
    close.ours.memory,
    close.plain.memory,
    1.3,
    megabytes,
  );

  const aliased = await interleave(11, {
    ours: () => build(projects.aliases, TSPC),
    plain: () => build(projects.plainAliases, TSPC),
  });
  printRow(
    "Full build, tagged aliases through helpers",
    "`tspc`, no plugin",
    aliased.ours.cpu,
    aliased.plain.cpu,
    1.6,
  );

  const { ours, zod, typia, native } = await interleave(7, {
    ours: () => build(projects.ours, TSPC),
    zod: () => build(projects.zod, TSC),
    typia: () => build(projects.typia, TSPC),
    native: () => build(projects.native, CLI, "build"),
  });
  printRow("Full build", "`tsc`, hand-written Zod", ours.cpu, zod.cpu, 1 / 2);
  printRow("Full build", "typia, validator and JSON Schema", ours.cpu, typia.cpu, 1 / 2.5);
  printRow(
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
  const built = () =>
    new Promise((resolve) => {
      const listen = (chunk) =>
        /Found 0 errors/.test(chunk) && resolve(child.stdout.off("data", listen));
      child.stdout.on("data", listen);
    });
  const used = async () => (
    await sleep(300),
    child.send(""),
    (await once(child, "message"))[0].cpu
  );
  await built();
  async function edit(round) {
    const before = await used();
    fs.writeFileSync(`${cwd}/src/tools7.ts`, fileText("types", 7, 200 + round));
    await built();
    return { cpu: (await used()) - before };
  }
  return { edit, stop: () => child.kill() };
}

export async function watchRebuilds(projects) {
  const watchers = [await startWatching(projects.ours), await startWatching(projects.plain)];
  const { ours, plain } = await interleave(15, { ours: watchers[0].edit, plain: watchers[1].edit });
  for (const watcher of watchers) watcher.stop();
  printRow("Watch rebuild after editing one type", "`tspc`, no plugin", ours.cpu, plain.cpu, 1.5);
}

export async function scaling(scratch) {
  console.log(
    "\n| Tools | With the plugin | With none | Added per tool | Peak memory with | and without |\n|---|---|---|---|---|---|",
  );
  for (const count of [100, 1000, 10_000]) {
    const [withPlugin, without] = [PLUGIN, []].map((plugins) =>
      writeProject(`${scratch}/scale-${count}-${plugins.length}`, "types", count, plugins),
    );
    const { ours, plain } = await interleave(5, {
      ours: () => build(withPlugin, TSPC),
      plain: () => build(without, TSPC),
    });
    const added = formatMs(Math.max(0, ours.cpu - plain.cpu) / count);
    console.log(
      `| ${count} | ${formatMs(ours.cpu)} | ${formatMs(plain.cpu)} | ${added} | ${megabytes(ours.memory)} | ${megabytes(plain.memory)} |`,
    );
  }
}

// The 20-tool server run from its sources, and bundled. Each figure is a new process's wall time.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { interleave } from "./measure.mjs";
import { row } from "./table.mjs";
import { TOOL_COUNT, writeSmallServer } from "./small-server.mjs";

const RIVAL = "`McpServer`";
const TSX = ["--import", "tsx"];
const REGISTER = [...TSX, "--import", "toolshape/register"];
const ROUNDS = 9;

/** Files that were written a moment ago are compared by their text, which installed ones rarely need. */
const settle = () => sleep(3000);

function createProject(scratch, name, style, typescript = "typescript") {
  const root = writeSmallServer(`${scratch}/source-${name}`, style);
  fs.mkdirSync(`${root}/node_modules`, { recursive: true });
  const compiler = path.resolve("node_modules", typescript);
  fs.symlinkSync(compiler, `${root}/node_modules/typescript`, "junction");
  return root;
}

async function timeToList(cwd, flags, maximum) {
  const client = new Client({ name: "bench", version: "1.0.0" });
  const args = [...flags, "src/server.ts"];
  const start = performance.now();
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd }));
  const { tools } = await client.listTools();
  const wall = performance.now() - start;
  await client.close();
  assert.equal(tools.length, TOOL_COUNT);
  assert.equal(tools[0].inputSchema.properties.count.maximum, maximum);
  return { wall };
}

/** Changes the first tool's bound, in the types or in the rival's Zod, and then starts the server. */
const afterEdit = (cwd, flags) => (round) => {
  const file = `${cwd}/src/types.ts`;
  const maximum = 101 + round;
  fs.writeFileSync(
    file,
    fs.readFileSync(file, "utf8").replace(/(?<=@maximum |\.max\()\d+/, maximum),
  );
  return timeToList(cwd, flags, maximum);
};

export async function* fromSource(scratch) {
  const rival = createProject(scratch, "rival", "sdk");
  const classic = createProject(scratch, "6", "toolshape");
  const native = createProject(scratch, "7", "toolshape", "typescript7");
  await settle();
  await timeToList(rival, TSX, 100);
  for (const cwd of [classic, native]) await timeToList(cwd, REGISTER, 100);

  const warm = await interleave(ROUNDS, {
    ours: () => timeToList(classic, REGISTER, 100),
    rival: () => timeToList(rival, TSX, 100),
  });
  const label = "To `tools/list`";
  yield row(`${label}, warm cache`, RIVAL, warm.ours.wall, warm.rival.wall, 1.15);

  const edited = await interleave(ROUNDS, {
    7: afterEdit(native, REGISTER),
    6: afterEdit(classic, REGISTER),
    rival: afterEdit(rival, TSX),
  });
  for (const [version, limit] of [
    [7, 1.75],
    [6, 4],
  ]) {
    const measure = `${label}, after an edit, TypeScript ${version}`;
    yield row(measure, RIVAL, edited[version].wall, edited.rival.wall, limit);
  }
}

export async function* warmBundle(scratch) {
  const cwd = createProject(scratch, "bundle", "toolshape");
  const bundler = (name, imports, plugins) => {
    const options = `entryPoints: ["src/server.ts"], bundle: true, platform: "node", format: "esm"`;
    fs.writeFileSync(
      `${cwd}/${name}.mjs`,
      `import { build } from "esbuild";\n${imports}
      await build({ ${options}, outfile: "out/${name}.js", plugins: [${plugins}] });`,
    );
    return () => {
      const start = performance.now();
      execFileSync(process.execPath, [`${name}.mjs`], { cwd });
      return { wall: performance.now() - start };
    };
  };
  const ours = bundler("ours", 'import toolshape from "toolshape/esbuild";', "toolshape()");
  const plain = bundler("plain", "", "");
  await settle();
  ours();
  const times = await interleave(2 * ROUNDS - 1, { ours, plain });
  assert.match(fs.readFileSync(`${cwd}/out/ours.js`, "utf8"), /The order's id/);
  yield row(
    "An esbuild bundle, warm cache, wall time",
    "no plugin",
    times.ours.wall,
    times.plain.wall,
    1.5,
  );
}

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** Builds an example with tspc, against this checkout and its toolchain. Returns its output folder. */
export function buildExample(name) {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
  fs.mkdirSync("examples/node_modules/@types", { recursive: true });
  // The tracker needs the types of node:sqlite.
  const links = { toolshape: ".", "@types/node": "node_modules/node24-types" };
  for (const [name, target] of Object.entries(links)) {
    fs.rmSync(`examples/node_modules/${name}`, { force: true });
    fs.symlinkSync(path.resolve(target), `examples/node_modules/${name}`, "junction");
  }
  const tspc = "node_modules/ts-patch/bin/tspc.js";
  execFileSync(process.execPath, [tspc, "-p", `examples/${name}`], { stdio: "inherit" });
  return `examples/${name}/out`;
}

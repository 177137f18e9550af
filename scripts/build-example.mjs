import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** Builds an example with tspc, against this checkout and its toolchain. Returns its output folder. */
export function buildExample(name) {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
  const link = "examples/node_modules/toolshape";
  fs.mkdirSync(path.dirname(link), { recursive: true });
  fs.rmSync(link, { force: true });
  fs.symlinkSync(path.resolve("."), link, "junction");
  const tspc = "node_modules/ts-patch/bin/tspc.js";
  execFileSync(process.execPath, [tspc, "-p", `examples/${name}`], { stdio: "inherit" });
  return `examples/${name}/out`;
}

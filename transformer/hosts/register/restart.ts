// A runtime's `--watch` knows only the files that it has run. These tell it of the rest.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { poll } from "../project/watch.js";
import { SourceRunner } from "./runner.js";

type Report = (fileNames: string[]) => void;

/** Time for Node to act on a change that it has seen for itself. */
const GRACE_MS = 1000;

/** A file that is written whenever the runner's plans go out of date. */
function sentinelOf({ workspace }: SourceRunner, delayMs: number): string {
  // Bun runs it, so it is in a private folder. It outlives us: its removal would be a change too.
  const sentinel = path.join(fs.mkdtempSync(path.join(os.tmpdir(), "toolshape-")), "changed.cjs");
  fs.writeFileSync(sentinel, "");
  let seen = 0;
  poll(() => {
    workspace.refresh();
    if (workspace.revision === seen) return;
    seen = workspace.revision;
    setTimeout(() => fs.appendFileSync(sentinel, "\n"), delayMs).unref();
  });
  return sentinel;
}

export const IS_NODE_WATCHING = Boolean(process.env.WATCH_REPORT_DEPENDENCIES);

export const reportToNode: Report = (fileNames) =>
  void process.send?.({ "watch:require": fileNames.map((name) => path.normalize(name)) });

export function createRunnerForNodeWatch(report: Report): SourceRunner {
  const runner = new SourceRunner({ onDependencies: (names) => report([...names, sentinel]) });
  const sentinel = sentinelOf(runner, GRACE_MS);
  return runner;
}

/** Bun's process lives on after the program ends or fails, so the sentinel is all that it needs. */
export function restartUnderBun(runner: SourceRunner): void {
  if (!process.execArgv.some((flag) => flag === "--watch" || flag === "--hot")) return;
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  require(sentinelOf(runner, 0));
}

/** Deno watches what is imported, as text too. It does not say whether it is watching. */
export const reportToDeno: Report = (fileNames) => {
  // The compiler would turn an `import()` in this file into `require`.
  const importText = new Function("url", 'return import(url, { with: { type: "text" } })');
  for (const name of fileNames)
    (importText(pathToFileURL(name).href) as Promise<unknown>).catch(() => {});
};

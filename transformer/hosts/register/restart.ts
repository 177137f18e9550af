// A runtime's `--watch` knows only the files that it has run. A sentinel tells it of the rest.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { poll } from "../project/watch.js";
import type { SourceRunner } from "./runner.js";

/** A file that is written, after a delay, whenever the runner's plans go out of date. */
export function sentinelOf({ workspace }: SourceRunner, delayMs: number): string {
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

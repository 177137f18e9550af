// A runtime's `--watch` knows only the files that it has run. A sentinel tells it of the rest.

import { Sentinel } from "../project/sentinel.js";
import { poll } from "../project/watch.js";
import type { SourceRunner } from "./runner.js";

/** A file that is written, after a delay, whenever the runner's plans go out of date. */
export function sentinelOf({ workspace }: SourceRunner, delayMs: number): string {
  const sentinel = new Sentinel({ outlivesProcess: true }).create();
  let seen = 0;
  poll(() => {
    workspace.refresh();
    if (workspace.revision === seen) return;
    seen = workspace.revision;
    setTimeout(() => sentinel.write(), delayMs).unref();
  });
  return sentinel.path;
}

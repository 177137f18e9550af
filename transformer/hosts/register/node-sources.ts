// What Node's hooks ask of a runner. Most files are installed ones, so it is loaded on first need.

/* eslint-disable @typescript-eslint/no-require-imports */
import { fileURLToPath } from "node:url";
import { isOwnSource } from "../project/files.js";
import type { SourceRunner } from "./runner.js";

export type SourceOf = (fileName: string) => string | undefined;
export type NextLoad<Result> = (url: string, context: object) => Result;
/** Tells a watcher of more files. */
export type Report = (fileNames: string[]) => void;

/** Time for Node to act on a change that it has seen for itself. */
const GRACE_MS = 1000;

function createRunner(report: Report | undefined): SourceRunner {
  const { SourceRunner } = require("./runner.js") as typeof import("./runner.js");
  if (!report) return new SourceRunner();
  const { sentinelOf } = require("./restart.js") as typeof import("./restart.js");
  const runner = new SourceRunner({ onDependencies: (names) => report([...names, sentinel]) });
  const sentinel = sentinelOf(runner, GRACE_MS);
  return runner;
}

export function createSourceOf(report: Report | undefined): SourceOf {
  let runner: SourceRunner | undefined;
  let isBusy = false;
  return (fileName) => {
    // Where toolshape is linked, its own modules come through here too.
    if (isBusy || !isOwnSource(fileName)) return undefined;
    isBusy = true;
    try {
      runner ??= createRunner(report);
      return runner.sourceOf(fileName);
    } finally {
      isBusy = false;
    }
  };
}

/** The text goes down the chain, so that whichever hook strips types gets it as if from disk. */
export function createLoadHook(sourceOf: SourceOf) {
  return <Result>(url: string, context: object, nextLoad: NextLoad<Result>): Result => {
    const source = url.startsWith("file:") ? sourceOf(fileURLToPath(url)) : undefined;
    return nextLoad(url, source === undefined ? context : { ...context, source });
  };
}

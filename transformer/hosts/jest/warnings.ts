// Each of Jest's workers plans the same files. The first to leave a warning's mark prints it.

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Located } from "../format.js";
import { digest } from "../project/files.js";
import { printLines, warningLines } from "../warnings.js";

// Jest's main process loads its transforms before it starts the workers, which inherit this.
const isWorker = process.env.JEST_WORKER_ID !== undefined && process.send !== undefined;
const inherited = isWorker ? process.env.TOOLSHAPE_JEST_RUN : undefined;
const marks = inherited ?? path.join(os.tmpdir(), `toolshape-${randomUUID()}`);
if (!inherited) {
  process.env.TOOLSHAPE_JEST_RUN = marks;
  process.once("exit", () => fs.rmSync(marks, { recursive: true, force: true }));
}

function isFirst(line: string): boolean {
  return fs.mkdirSync(path.join(marks, digest(line)), { recursive: true }) !== undefined;
}

export function warnOnce(warnings: readonly Located[]): void {
  printLines(warningLines(warnings).filter(isFirst));
}

// A host's watcher knows only some of the files that plans rest on. This is how it hears of the rest.

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** A file for a host to watch. Writing it makes the host build or start again. */
export class Sentinel {
  // Bun can watch it only by running it, so it is a script, in a folder of its own.
  readonly path = path.join(os.tmpdir(), `toolshape-${randomUUID()}`, "changed.cjs");
  #exists = false;

  /** A runtime's watcher outlives this process, and would take the file's removal for a change. */
  constructor(readonly options: { outlivesProcess?: boolean } = {}) {}

  /** For a host that cannot watch a file that is not there. It is dated back, so as not to look new. */
  create(): this {
    if (this.#exists) return this;
    this.write();
    fs.utimesSync(this.path, 1e9, 1e9);
    return this;
  }

  write(): void {
    if (!this.#exists) this.#makeFolder();
    fs.writeFileSync(this.path, `// ${randomUUID()}\n`);
    this.#exists = true;
  }

  #makeFolder(): void {
    const folder = path.dirname(this.path);
    fs.mkdirSync(folder, { mode: 0o700 });
    if (!this.options.outlivesProcess)
      process.once("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  }
}

/** For a host that cannot be given a sentinel: a file that it does watch gets a new date. */
export function touch(fileName: string): void {
  const now = new Date();
  // A failure means that the file has gone, which the host sees for itself.
  fs.utimes(fileName, now, now, () => {});
}

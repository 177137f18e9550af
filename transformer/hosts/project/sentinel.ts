import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** A file for a host to watch. Writing it is the one way to make most hosts build again. */
export class Sentinel {
  readonly path = path.join(os.tmpdir(), `toolshape-${randomUUID()}`);
  #exists = false;

  /** For a host that cannot watch a file that is not there. It is dated back, lest it look new. */
  create(): this {
    if (this.#exists) return this;
    this.touch();
    fs.utimesSync(this.path, 1e9, 1e9);
    return this;
  }

  touch(): void {
    fs.writeFileSync(this.path, randomUUID());
    if (!this.#exists) process.once("exit", () => fs.rmSync(this.path, { force: true }));
    this.#exists = true;
  }
}

// Snapshots and compiled code on disk. Whatever goes wrong here is a miss.

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { digest, findUp, readFileSync } from "./files.js";
import type { SnapshotData } from "./snapshot.js";
import { manifestOf } from "./packages.js";

const MAX_ENTRIES = 100;
const MAX_BYTES = 64 * 2 ** 20;

/** Keeps the newest entries. The very newest stays whatever its size. */
function prune(folder: string): void {
  const entries = fs
    .readdirSync(folder)
    .map((name) => path.join(folder, name))
    .map((name) => ({ name, stats: fs.statSync(name) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let bytes = 0;
  for (const [index, { name, stats }] of entries.entries()) {
    bytes += stats.size;
    if (index >= MAX_ENTRIES || (index > 0 && bytes > MAX_BYTES)) fs.rmSync(name, { force: true });
  }
}

export class DiskCache {
  readonly #folder: string;
  readonly #versions: string;

  constructor(readonly configPath: string) {
    const project = path.dirname(configPath);
    const modules = findUp(project, "node_modules") ?? path.join(project, "node_modules");
    this.#folder = path.join(modules, ".cache", "toolshape");
    this.#versions = JSON.stringify([
      manifestOf("typescript", project),
      manifestOf("toolshape", __dirname),
      // Two builds of toolshape can have one version.
      fs.statSync(__filename).ctimeMs,
    ]);
  }

  /** `root` names the entry of a program that has files beyond those which the tsconfig lists. */
  read(root = ""): SnapshotData | undefined {
    const bytes = this.readBytes(`${this.configPath}\0${root}`);
    return bytes && (JSON.parse(bytes.toString()) as SnapshotData);
  }

  write(data: SnapshotData): void {
    const root = data.extraRoots[0] ?? "";
    this.writeBytes(`${this.configPath}\0${root}`, Buffer.from(JSON.stringify(data)));
  }

  readBytes(key: string): Buffer | undefined {
    try {
      const bytes = readFileSync(path.join(this.#folder, digest(key)));
      const body = bytes.subarray(bytes.indexOf("\n") + 1);
      const header = bytes.toString("latin1", 0, bytes.length - body.length);
      return header === this.#headerOf(key, body) ? body : undefined;
    } catch {
      return undefined;
    }
  }

  writeBytes(key: string, body: Buffer): void {
    const temporary = path.join(this.#folder, `${randomUUID()}.tmp`);
    try {
      fs.mkdirSync(this.#folder, { recursive: true });
      fs.writeFileSync(temporary, Buffer.concat([Buffer.from(this.#headerOf(key, body)), body]));
      fs.renameSync(temporary, path.join(this.#folder, digest(key)));
      prune(this.#folder);
    } catch {
      // The next start is cold. A file left half written is pruned in its turn.
    }
  }

  /** One checksum covers damage and a change of version. */
  #headerOf(key: string, body: Buffer): string {
    return `${digest(this.#versions + key + digest(body))}\n`;
  }
}

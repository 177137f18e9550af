// Snapshots on disk. Whatever goes wrong here is a miss.

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { digest, findUp } from "./files.js";
import type { SnapshotData } from "./snapshot.js";
import { manifestOf } from "./typescript.js";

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
    try {
      const text = fs.readFileSync(this.#pathOf(root), "utf8");
      const body = text.slice(text.indexOf("\n") + 1);
      return text.startsWith(this.#headerOf(body)) ? (JSON.parse(body) as SnapshotData) : undefined;
    } catch {
      return undefined;
    }
  }

  write(data: SnapshotData): void {
    const body = JSON.stringify(data);
    const temporary = path.join(this.#folder, `${randomUUID()}.tmp`);
    try {
      fs.mkdirSync(this.#folder, { recursive: true });
      fs.writeFileSync(temporary, this.#headerOf(body) + body);
      fs.renameSync(temporary, this.#pathOf(data.extraRoots[0] ?? ""));
      prune(this.#folder);
    } catch {
      // The next start is cold. A file left half written is pruned in its turn.
    }
  }

  /** One checksum covers damage and a change of version. */
  #headerOf(body: string): string {
    return `${digest(this.#versions + this.configPath + body)}\n`;
  }

  #pathOf(root: string): string {
    return path.join(this.#folder, `${digest(`${this.configPath}\0${root}`)}.plans`);
  }
}

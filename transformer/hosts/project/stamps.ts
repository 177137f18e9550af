import fs from "node:fs";

function stampOf(fileName: string): string {
  try {
    const stats = fs.statSync(fileName, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return stats ? "folder" : "";
    return `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size} ${stats.ino}`;
  } catch {
    return "";
  }
}

/** How each file that a program looked at, or looked for, was at the time. */
export class Stamps {
  readonly #stamps = new Map<string, string>();

  record(fileName: string): void {
    if (!this.#stamps.has(fileName)) this.#stamps.set(fileName, stampOf(fileName));
  }

  /** The files that differ now. They are forgotten, to be recorded again when next read. */
  takeChanged(): string[] {
    const changed = [...this.#stamps]
      .filter(([name, stamp]) => stampOf(name) !== stamp)
      .map(([name]) => name);
    for (const name of changed) this.#stamps.delete(name);
    return changed;
  }
}

// A log of everything that plans rest on. Compilers reach the disk through it, and it keeps each
// answer. The cache and every watcher then ask it which answers differ now.

import fs from "node:fs";
import { digest, isInNodeModules, isJavaScript, isTypeScript, readText } from "./files.js";

type Kind = "file" | "folder" | "absent";

interface FileFact {
  /** Its dates, size and inode. Left out while the file is so new that another save could keep them. */
  stamp?: string | undefined;
  /** Left out for an installed file that has a stamp. */
  hash?: string | undefined;
}

export interface Facts {
  files: Record<string, FileFact>;
  kinds: Record<string, Kind>;
  targets: Record<string, string>;
  listings: Record<string, string[]>;
  takesJavaScript: boolean;
}

/** The coarsest file systems keep times to two seconds. */
const SETTLED_MS = 2500;

function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const statOf = (name: string): fs.Stats | undefined =>
  attempt(() => fs.statSync(name, { throwIfNoEntry: false }));

const entriesOf = (folder: string): fs.Dirent[] =>
  attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];

const targetOf = (name: string): string => attempt(() => fs.realpathSync.native(name)) ?? name;

const childOf = (folder: string, name: string): string => `${folder.replace(/\/$/, "")}/${name}`;

function kindOf(name: string): Kind {
  const stats = statOf(name);
  return stats ? (stats.isDirectory() ? "folder" : "file") : "absent";
}

export function stampOf(name: string): string | undefined {
  const now = Date.now();
  const stats = statOf(name);
  if (!stats || Math.abs(now - stats.ctimeMs) < SETTLED_MS) return undefined;
  if (Math.abs(now - stats.mtimeMs) < SETTLED_MS) return undefined;
  return `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size} ${stats.ino}`;
}

function isSame(name: string, fact: FileFact): boolean {
  const stamp = stampOf(name);
  if (stamp !== undefined && stamp === fact.stamp) return true;
  const text = fact.hash && readText(name);
  if (text === undefined || digest(text) !== fact.hash) return false;
  fact.stamp = stamp;
  return true;
}

export class ReadLog {
  constructor(
    readonly facts: Facts = {
      files: {},
      kinds: {},
      targets: {},
      listings: {},
      takesJavaScript: false,
    },
  ) {}

  /** Notes a file that is about to be read by someone else. False if only its text can tell. */
  note(name: string): boolean {
    const stamp = isInNodeModules(name) ? stampOf(name) : undefined;
    if (stamp !== undefined) this.facts.files[name] ??= { stamp };
    return stamp !== undefined;
  }

  /** Notes a file that someone else has read. */
  noteText(name: string, text: string): void {
    this.facts.files[name] = { hash: digest(text) };
  }

  readonly read = (name: string): string | undefined => {
    if (this.note(name)) return readText(name);
    // The stamp comes first, so that a save during the read shows as a change.
    const stamp = stampOf(name);
    const text = readText(name);
    if (text === undefined) {
      this.#look(name);
      return undefined;
    }
    const hash = digest(text);
    const known = this.facts.files[name] ?? { stamp, hash };
    // If two different texts were handed out, an empty fact makes the file count as changed.
    this.facts.files[name] = known.hash === hash ? known : {};
    return text;
  };

  readonly isFile = (name: string): boolean => this.#look(name) === "file";

  readonly isFolder = (name: string): boolean => this.#look(name) === "folder";

  readonly realpath = (name: string): string => {
    const target = targetOf(name);
    this.facts.targets[name] ??= target;
    return target;
  };

  readonly list = (folder: string): { files: string[]; directories: string[] } => {
    const entries = entriesOf(folder);
    this.facts.listings[folder] ??= entries.map(({ name }) => name);
    const named = (kind: Kind): string[] =>
      entries.filter((entry) => kindOfEntry(folder, entry) === kind).map(({ name }) => name);
    return { files: named("file"), directories: named("folder") };
  };

  /** The paths that are not as they were, and the new sources in folders that were listed. */
  changes(): string[] {
    return [...this.eachChange()];
  }

  /** For a caller that can stop at the first. */
  *eachChange(): Generator<string> {
    const { files, kinds, targets, listings } = this.facts;
    yield* keysWhere(files, (name, fact) => !isSame(name, fact));
    yield* keysWhere(kinds, (name, kind) => !(name in files) && kindOf(name) !== kind);
    yield* keysWhere(targets, (name, target) => targetOf(name) !== target);
    for (const [folder, names] of Object.entries(listings)) yield* this.#newSources(folder, names);
  }

  /**
   * Starts the log of a new program. What it will look at again is forgotten. A file's fact is
   * kept until the file changes, since a compiler keeps the file's syntax for that long.
   */
  renew(): string[] {
    const changed = this.changes();
    for (const name of changed) delete this.facts.files[name];
    Object.assign(this.facts, { kinds: {}, targets: {}, listings: {} });
    return changed;
  }

  #look(name: string): Kind {
    const kind = this.facts.kinds[name] ?? kindOf(name);
    this.facts.kinds[name] = kind;
    return kind;
  }

  #newSources(folder: string, known: readonly string[]): string[] {
    const old = new Set(known);
    return entriesOf(folder).flatMap((entry) => {
      if (old.has(entry.name)) return [];
      const name = childOf(folder, entry.name);
      if (entry.isDirectory()) return this.#newSources(name, []);
      const isSource = isTypeScript(name) || (this.facts.takesJavaScript && isJavaScript(name));
      return isSource || kindOfEntry(folder, entry) === "folder" ? [name] : [];
    });
  }
}

function kindOfEntry(folder: string, entry: fs.Dirent): Kind {
  if (entry.isSymbolicLink()) return kindOf(childOf(folder, entry.name));
  return entry.isDirectory() ? "folder" : "file";
}

function* keysWhere<T>(
  facts: Record<string, T>,
  test: (key: string, fact: T) => boolean,
): Generator<string> {
  for (const [key, fact] of Object.entries(facts)) if (test(key, fact)) yield key;
}

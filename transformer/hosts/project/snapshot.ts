// All that hosts need of one program, as plain data: so it is what the cache on disk holds, and a
// warm start answers from it just as a cold one does.

import type { Edit } from "../../model/plan.js";
import type { Located } from "../format.js";
import { reachOf, type Links } from "../import-graph.js";
import { ReadLog, type Facts } from "./read-log.js";
import { digest, isInNodeModules, isJavaScript, readText } from "./files.js";
import { importsOfPlainModule } from "./outline.js";

/** What a host does with one file. */
export interface FilePlan {
  edits: Edit[];
  problems: Located[];
  warnings: Located[];
  /** Changes whenever the file's output or messages would. Empty if there are none. */
  hash: string;
  hasCalls: boolean;
}

export const NO_PLAN: FilePlan = {
  edits: [],
  problems: [],
  warnings: [],
  hash: "",
  hasCalls: false,
};

export interface FileEntry extends Links {
  /** Of the text that the program had. */
  hash: string;
  /** Present unless the file is known to have no call of ours. */
  plan?: FilePlan | undefined;
  /** Its imports as they are written. */
  specifiers: string[];
  /** No plan can see the file, so an edit that keeps its imports changes none. */
  isUnseen: boolean;
}

export interface SnapshotData {
  facts: Facts;
  /** The program's files, but for installed ones. */
  files: Record<string, FileEntry>;
  /** The installed declarations that were read. */
  installed: string[];
  extraRoots: string[];
}

export class Snapshot {
  readonly #reads: ReadLog;
  #graph: Map<string, FileEntry> | undefined;

  constructor(readonly data: SnapshotData) {
    this.#reads = new ReadLog(data.facts);
  }

  /** Whether the disk would still give these plans. */
  holds(): boolean {
    for (const name of this.#reads.eachChange()) {
      const text = this.data.files[name]?.isUnseen ? readText(name) : undefined;
      if (text === undefined || !this.#isHarmless(name, text)) return false;
    }
    return true;
  }

  /** Undefined if it takes a compiler to tell. A plan is given only for the text it was made for. */
  planOf(fileName: string, text: string): FilePlan | undefined {
    const entry = this.data.files[fileName];
    // JavaScript has types only where the tsconfig takes it in.
    if (!entry) return isJavaScript(fileName) ? NO_PLAN : undefined;
    if (entry.hash === digest(text)) return entry.plan ?? NO_PLAN;
    return this.#isHarmless(fileName, text) ? NO_PLAN : undefined;
  }

  /** The likeliest files to change a file's plan, for a host's own watcher. */
  dependenciesOf(fileName: string): string[] {
    const { files, facts, installed } = this.data;
    this.#graph ??= new Map(Object.entries(files));
    const settings = Object.keys(facts.files).filter(
      (name) => name.endsWith(".json") && !isInNodeModules(name) && !(name in files),
    );
    return [...reachOf(this.#graph, [fileName]), ...installed, ...settings].filter(
      (name) => name !== fileName,
    );
  }

  /** Files outside packages that were looked for and not found. */
  get missing(): string[] {
    const { kinds } = this.data.facts;
    return Object.keys(kinds).filter(
      (name) => kinds[name] === "absent" && !isInNodeModules(name) && /\.\w+$/.test(name),
    );
  }

  #isHarmless(fileName: string, text: string): boolean {
    const entry = this.data.files[fileName];
    if (!entry?.isUnseen) return false;
    const after = importsOfPlainModule(fileName, text);
    const keyOf = (specifiers: string[]): string => [...new Set(specifiers)].sort().join("\0");
    return after !== undefined && keyOf(entry.specifiers) === keyOf(after);
  }
}

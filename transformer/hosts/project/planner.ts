// The plans of one tsconfig's files, from the cheapest source that is certain: a snapshot in memory,
// one on disk, the file's own tokens, and last the compiler, whose code is loaded only then.

import type { CachedModule } from "./code-cache.js";
import { DiskCache } from "./disk-cache.js";
import { mayCallTool } from "./outline.js";
import type { Project } from "./project.js";
import { NO_PLAN, Snapshot, type FilePlan, type SnapshotData } from "./snapshot.js";

export interface PlannerOptions {
  /** Compiler options, as in a tsconfig, that win over the file's. */
  overrides?: Record<string, unknown> | undefined;
  usesDisk?: boolean;
}

export interface Answer {
  plan: FilePlan;
  /** Absent where the text alone shows that there is nothing to do. */
  snapshot?: Snapshot;
}

function onMiss(): typeof import("./on-miss.js") {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a warm start never loads it
  return require("./on-miss.js") as typeof import("./on-miss.js");
}

export class Planner {
  readonly #disk: DiskCache | undefined;
  readonly #triedRoots = new Set<string>();
  #snapshots: Snapshot[] = [];
  #project: Project | undefined;
  #hasSeenChange = false;
  /** An entry on disk that was out of date. So this is a start after an edit, and more will follow. */
  #outdated: SnapshotData | undefined;

  constructor(
    readonly configPath: string,
    readonly options: PlannerOptions,
  ) {
    // An entry is named by its tsconfig alone, so it cannot serve other options.
    if (options.usesDisk && !options.overrides && process.env.TOOLSHAPE_CACHE !== "off")
      this.#disk = new DiskCache(configPath);
  }

  /** Forgets the plans if the disk no longer gives them, and says whether it did. */
  refresh(): boolean {
    // With no snapshot, the last program could not be made, and may be now.
    const isStale =
      this.#snapshots.length > 0
        ? !this.#snapshots.every((snapshot) => snapshot.holds())
        : (this.#project?.reads.changes().length ?? 0) > 0;
    if (isStale) {
      this.#snapshots = [];
      this.#hasSeenChange = true;
    }
    return isStale;
  }

  answer(fileName: string, text: string): Answer {
    for (const snapshot of this.#candidates(fileName, text)) {
      const plan = snapshot?.planOf(fileName, text);
      if (plan) return { plan, snapshot };
    }
    return { plan: NO_PLAN };
  }

  /** Frees the compiler. The snapshots stay. */
  close(): void {
    this.#project?.close();
    this.#project = undefined;
  }

  /** The snapshots that may have a file's plan, cheapest first. Each is made only if it is needed. */
  *#candidates(fileName: string, text: string): Generator<Snapshot | undefined> {
    yield* this.#snapshots;
    yield this.#restore("");
    if (!mayCallTool(fileName, text)) return;
    yield this.#restore(fileName);
    yield this.#compile(fileName, text);
  }

  /** From disk: the program that has this extra root, or with "" the one that the tsconfig lists. */
  #restore(root: string): Snapshot | undefined {
    if (this.#triedRoots.has(root)) return undefined;
    this.#triedRoots.add(root);
    const data = this.#disk?.read(root);
    const snapshot = data && new Snapshot(data);
    if (!snapshot?.holds()) {
      this.#outdated = data ?? this.#outdated;
      return undefined;
    }
    this.#snapshots.push(snapshot);
    return snapshot;
  }

  #compile(fileName: string, text: string): Snapshot {
    const data = this.#replan(fileName, text) ?? this.#planAfresh(fileName, text);
    this.#outdated = undefined;
    // A watcher would write on every save.
    if (!this.#hasSeenChange && !this.#project?.hasOverlays) this.#disk?.write(data);
    const snapshot = new Snapshot(data);
    this.#snapshots = [snapshot];
    return snapshot;
  }

  #replan(fileName: string, text: string): SnapshotData | undefined {
    if (!this.#outdated || this.#project || this.#snapshots.length > 0) return undefined;
    return onMiss().replan(this.configPath, this.#outdated, fileName, text);
  }

  #planAfresh(fileName: string, text: string): SnapshotData {
    const { Project, requireCached } = onMiss();
    const disk = this.#outdated ? this.#disk : undefined;
    let compiler: CachedModule | undefined;
    function loadCompiler(name: string): unknown {
      compiler = disk && requireCached(name, disk);
      return compiler?.exports;
    }
    const { overrides } = this.options;
    this.#project ??= new Project(this.configPath, { overrides, loadCompiler });
    for (const { data } of this.#snapshots.splice(0)) this.#project.addRoots(data.extraRoots);
    const data = this.#project.snapshot(fileName, text);
    compiler?.save();
    return data;
  }
}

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
  /** An entry on disk that was out of date. It shows an author at work, not a build from scratch. */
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
    const from = (snapshot: Snapshot | undefined): Answer | undefined => {
      const plan = snapshot?.planOf(fileName, text);
      return plan && { plan, snapshot };
    };
    for (const snapshot of this.#snapshots) {
      const known = from(snapshot);
      if (known) return known;
    }
    return (
      from(this.#restore("")) ??
      (mayCallTool(fileName, text) ? undefined : { plan: NO_PLAN }) ??
      from(this.#restore(fileName)) ??
      from(this.#compile(fileName, text)) ?? { plan: NO_PLAN }
    );
  }

  /** Frees the compiler. The snapshots stay. */
  close(): void {
    this.#project?.close();
    this.#project = undefined;
  }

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

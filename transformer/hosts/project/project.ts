// One tsconfig's program, kept in step with the disk, for hosts that have no program of their own.

import path from "node:path";
import { EMPTY_PLAN, type Plan } from "../../model/plan.js";
import type { Problem } from "../../model/problems.js";
import { locate, type Located } from "../format.js";
import { ReadLog } from "./read-log.js";
import { createClassicEngine } from "./classic-engine.js";
import type { Engine, Loaded } from "./engine.js";
import { isJavaScript } from "./files.js";
import { createNativeEngine } from "./native-engine.js";
import type { SnapshotData } from "./snapshot.js";
import { takeSnapshot } from "./take-snapshot.js";
import { loadTypeScript, type LoadModule } from "./typescript.js";

export interface ProjectOptions {
  /** Compiler options, as in a tsconfig, that win over the file's. */
  overrides?: Record<string, unknown> | undefined;
  loadCompiler?: LoadModule;
  /** A log that is known to hold all that the compiler will read. It serves for one program only. */
  completeLog?: ReadLog;
}

export class Project {
  readonly reads: ReadLog;
  readonly #engine: Engine;
  readonly #overlays = new Map<string, string>();
  readonly #extraRoots = new Set<string>();
  #changed: string[] = [];
  #loaded: Loaded | undefined;

  constructor(
    configPath: string,
    { overrides = {}, loadCompiler, completeLog }: ProjectOptions = {},
  ) {
    this.reads = completeLog ?? new ReadLog();
    const typescript = loadTypeScript(path.dirname(configPath), loadCompiler);
    const inputs = {
      configPath,
      overrides,
      reads: this.reads,
      isLogComplete: completeLog !== undefined,
      overlays: this.#overlays,
    };
    this.#engine =
      typescript.generation === "classic"
        ? createClassicEngine(typescript.host, inputs)
        : createNativeEngine(typescript.modules, inputs);
  }

  /** Whether the program has text that a host holds and the disk does not. */
  get hasOverlays(): boolean {
    return this.#overlays.size > 0;
  }

  get fileNames(): readonly string[] {
    return this.#load().fileNames();
  }

  /** Files that a host builds although the tsconfig does not list them. */
  addRoots(fileNames: readonly string[]): void {
    for (const name of fileNames) {
      if (!this.#extraRoots.has(name)) this.#loaded = undefined;
      this.#extraRoots.add(name);
    }
  }

  /** The plan for a file whose text is `text`, which is what the edits' positions refer to. */
  plan(fileName: string, text: string): Plan {
    const loaded = this.#loadWith(fileName, text);
    const file = loaded.sourceOf(fileName);
    return (file && loaded.plans([file])[0]) ?? EMPTY_PLAN;
  }

  planAll(): Plan[] {
    const loaded = this.#load();
    return loaded.plans(loaded.ownFiles());
  }

  /** The plans of the program that is on disk now, but for this one file's text. */
  snapshot(fileName: string, text: string): SnapshotData {
    if (!this.#loaded || this.reads.changes().length > 0) this.#invalidate(this.reads.renew());
    return this.snapshotAsLogged(fileName, text);
  }

  /** The same, without first asking the log what has changed. */
  snapshotAsLogged(fileName: string, text: string): SnapshotData {
    const taken = takeSnapshot(this.#loadWith(fileName, text));
    return { ...taken, facts: this.reads.facts, extraRoots: [...this.#extraRoots] };
  }

  locate(problem: Problem): Located {
    return locate(problem, this.#load().sourceOf(problem.site.file));
  }

  close(): void {
    this.#engine.close();
  }

  /** A program that includes this file, with this text. */
  #loadWith(fileName: string, text: string): Loaded {
    const wanted = isJavaScript(fileName) ? undefined : fileName;
    if (wanted && this.#loaded && !this.#loaded.sourceOf(wanted)) this.addRoots([wanted]);
    const known = this.#load(wanted).sourceOf(fileName);
    if (known && known.text !== text) {
      this.#invalidate([fileName]);
      this.#overlays.set(fileName, text);
    }
    return this.#load();
  }

  #load(wanted?: string): Loaded {
    this.#loaded ??= this.#engine.load(this.#changed, (listed) => {
      if (wanted && !listed.includes(wanted)) this.#extraRoots.add(wanted);
      return [...new Set([...listed, ...this.#extraRoots])];
    });
    this.#changed = [];
    return this.#loaded;
  }

  #invalidate(changed: readonly string[]): void {
    for (const name of changed) this.#overlays.delete(name);
    this.#changed.push(...changed);
    this.#loaded = undefined;
  }
}

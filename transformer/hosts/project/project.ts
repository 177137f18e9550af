// One tsconfig's program, kept in step with the disk, for hosts that have no program of their own.

import path from "node:path";
import { EMPTY_PLAN, type Plan } from "../../model/plan.js";
import type { Problem } from "../../model/problems.js";
import { locate, type Located } from "../format.js";
import { isInNodeModules, reachOf } from "../import-graph.js";
import { createClassicEngine } from "./classic-engine.js";
import type { Engine, Loaded } from "./engine.js";
import { createNativeEngine } from "./native-engine.js";
import { Stamps } from "./stamps.js";
import { loadTypeScript } from "./typescript.js";

const BYTE_ORDER_MARK = "\uFEFF";

function shifted(plan: Plan, by: number): Plan {
  return {
    ...plan,
    edits: plan.edits.map((edit) => ({
      ...edit,
      callEnd: edit.callEnd + by,
      position: edit.position + by,
    })),
  };
}

export class Project {
  revision = 0;
  readonly #engine: Engine;
  readonly #stamps = new Stamps();
  readonly #overlays = new Map<string, string>();
  readonly #extraRoots = new Set<string>();
  #changed: string[] = [];
  #loaded: Loaded | undefined;

  constructor(configPath: string, overrides: Record<string, unknown> = {}) {
    const typescript = loadTypeScript(path.dirname(configPath));
    const inputs = {
      configPath,
      overrides,
      stamps: this.#stamps,
      overlays: this.#overlays,
      extraRoots: this.#extraRoots,
    };
    this.#engine =
      typescript.generation === "classic"
        ? createClassicEngine(typescript.host, inputs)
        : createNativeEngine(typescript.modules, inputs);
  }

  /** Looks for changes on disk. */
  refresh(): void {
    const changed = this.#stamps.takeChanged();
    for (const name of changed) this.#overlays.delete(name);
    const listed = this.#loaded?.listedFiles.join("\0");
    if (
      changed.length === 0 &&
      (listed === undefined || listed === this.#engine.listFiles().join("\0"))
    )
      return;
    this.#invalidate(changed);
    this.revision++;
  }

  /** The plan for a file whose text is `text`, which is what the edits' positions refer to. */
  plan(fileName: string, text: string): Plan {
    // The compiler drops a byte-order mark when it reads a file; other tools may not.
    if (text.startsWith(BYTE_ORDER_MARK)) return shifted(this.plan(fileName, text.slice(1)), 1);

    if (this.#current.sourceOf(fileName)?.text !== text) this.refresh();
    // JavaScript has types only where the tsconfig takes it in.
    if (
      !this.#current.sourceOf(fileName) &&
      /\.[cm]?tsx?$/.test(fileName) &&
      !this.#extraRoots.has(fileName)
    ) {
      this.#extraRoots.add(fileName);
      this.#invalidate([]);
    }
    const known = this.#current.sourceOf(fileName);
    if (known && known.text !== text) {
      this.#overlays.set(fileName, text);
      this.#invalidate([fileName]);
    }
    const file = this.#current.sourceOf(fileName);
    return (file && this.#current.plans([file])[0]) ?? EMPTY_PLAN;
  }

  planAll(): Plan[] {
    return this.#current.plans(this.#current.ownFiles());
  }

  /** The files to watch for a file's plan. Of installed packages, only those that were read. */
  dependenciesOf(fileName: string): string[] {
    const loaded = this.#current;
    const reached = [...reachOf(loaded.graph(), [fileName])].filter(
      (name) => !isInNodeModules(name),
    );
    const installed = [...loaded.filesRead()].filter(isInNodeModules);
    return [...new Set([...reached, ...installed, ...loaded.configFiles])].filter(
      (name) => name !== fileName,
    );
  }

  locate(problem: Problem): Located {
    return locate(problem, this.#current.sourceOf(problem.site.file));
  }

  close(): void {
    this.#engine.close();
  }

  get #current(): Loaded {
    if (!this.#loaded) {
      this.#loaded = this.#engine.load(this.#changed);
      this.#changed = [];
      for (const name of this.#loaded.configFiles) this.#stamps.record(name);
    }
    return this.#loaded;
  }

  #invalidate(changed: readonly string[]): void {
    this.#changed.push(...changed);
    this.#loaded = undefined;
  }
}

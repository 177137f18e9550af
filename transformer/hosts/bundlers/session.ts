// What every bundler plugin does, whatever its hooks are called.

import fs from "node:fs";
import path from "node:path";
import { isOwnSource, normalize } from "../project/files.js";
import { useOf } from "../project/outline.js";
import type { Answer } from "../project/planner.js";
import { Sentinel } from "../project/sentinel.js";
import type { FilePlan } from "../project/snapshot.js";
import { PlanWatcher } from "../project/watch.js";
import { Workspace } from "../project/workspace.js";
import { createWarningPrinter } from "../warnings.js";

export interface BundlerOptions {
  /** By default each file's nearest tsconfig.json, or the referenced project that lists the file. */
  tsconfig?: string;
}

export interface Served {
  plan: FilePlan;
  /**
   * For the bundler's own watcher, which is quicker than ours where it sees a change at all.
   * Absent if the bundler may keep the file's output for as long as its text.
   */
  dependencies: string[] | undefined;
}

/** A query such as `?raw` or `?vue&type=script` makes the module something other than the file. */
export function fileOf(id: string): string | undefined {
  const [name = "", query = ""] = id.split("?");
  const isSource = !/(?:^|&)(?:raw|url|inline|vue|svelte|astro|(?:shared)?worker)\b/.test(query);
  const isFile = isSource && path.isAbsolute(name) && !name.includes("\0") && isOwnSource(name);
  return isFile && fs.existsSync(name) ? normalize(name) : undefined;
}

/** A call of another library's `tool` counts, since an edit to a barrel can make it ours. */
export function restsOnOthers({ plan, snapshot }: Answer, fileName: string, text: string): boolean {
  return plan.hasCalls || (snapshot !== undefined && useOf(fileName, text) !== "none");
}

export class Session {
  readonly workspace: Workspace;
  readonly watcher: PlanWatcher;
  readonly sentinel = new Sentinel();
  /** How to make the bundler ask for these files again. */
  onStale: (fileNames: string[]) => void = () => this.sentinel.write();
  readonly #warn = createWarningPrinter();

  constructor(options: BundlerOptions | undefined) {
    this.workspace = new Workspace({ tsconfig: options?.tsconfig, usesDisk: true });
    this.watcher = new PlanWatcher(this.workspace, (fileNames) => this.onStale(fileNames));
  }

  serve(fileName: string, text: string): Served {
    const answer = this.watcher.track(fileName, text, () => this.workspace.answer(fileName, text));
    const { plan, snapshot } = answer;
    this.#warn(fileName, plan.warnings);
    const names = restsOnOthers(answer, fileName, text)
      ? snapshot?.dependenciesOf(fileName)
      : undefined;
    return { plan, dependencies: names?.map((name) => path.normalize(name)) };
  }

  close(): void {
    this.watcher.stop();
    this.workspace.close();
  }
}

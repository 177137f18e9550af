// A file's text with its schemas added, for a runtime that is about to run it.

import fs from "node:fs";
import { toError } from "../format.js";
import { isOwnSource, isTypeScript, normalize, readFileSync } from "../project/files.js";
import type { Answer } from "../project/planner.js";
import { Workspace } from "../project/workspace.js";
import { withEdits } from "../source-text.js";
import { createWarningPrinter } from "../warnings.js";

/** Files that are loaded within this time are one start, for which the disk is looked at once. */
const SAME_START_MS = 250;
/** A server should not hold a compiler for life. */
const IDLE_MS = 2000;

export interface RunnerOptions {
  tsconfig?: string | undefined;
  /** Told what a file's schemas rest on, even when they then fail. */
  onDependencies?: ((fileNames: string[]) => void) | undefined;
}

export class SourceRunner {
  readonly workspace: Workspace;
  // Not through the stream, which in the hooks' thread may not be flushed before the program ends.
  readonly #warn = createWarningPrinter((lines) => {
    for (const line of lines) fs.writeSync(2, `${line}\n`);
  });
  #lookedAt = -Infinity;
  #idle: NodeJS.Timeout | undefined;

  constructor(readonly options: RunnerOptions = {}) {
    this.workspace = new Workspace({ tsconfig: options.tsconfig, usesDisk: true });
  }

  /**
   * Undefined if the file needs no change. The text is read here, and never taken from another hook,
   * which may have stripped its types or moved its calls.
   */
  sourceOf(givenName: string, given?: string): string | undefined {
    const fileName = normalize(givenName);
    if (!isOwnSource(fileName) || !fs.existsSync(fileName)) return undefined;
    const text = given ?? readFileSync(fileName, "utf8");
    const isNewStart = performance.now() - this.#lookedAt > SAME_START_MS;
    if (isNewStart) this.workspace.refresh();
    const { plan, snapshot } = this.#answer(fileName, text);
    // Only now, since the first answer may take a compiler.
    if (isNewStart) this.#lookedAt = performance.now();
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.workspace.close(), IDLE_MS).unref();

    if (!plan.hasCalls) return undefined;
    this.options.onDependencies?.(snapshot?.dependenciesOf(fileName) ?? []);
    this.#warn(fileName, plan.warnings);
    if (plan.problems.length === 0) return withEdits(text, plan.edits);
    // The cure may be a file that is not there yet, and this process will not live to see it.
    this.options.onDependencies?.(snapshot?.missing.filter(isTypeScript) ?? []);
    throw toError(plan.problems);
  }

  #answer(fileName: string, text: string): Answer {
    try {
      return this.workspace.answer(fileName, text);
    } catch (error) {
      this.options.onDependencies?.(this.workspace.settings);
      throw error;
    }
  }
}

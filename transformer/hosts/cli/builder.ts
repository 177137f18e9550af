export interface BuildFlags {
  watch?: unknown;
  noEmit?: unknown;
  noCheck?: unknown;
}

export interface Outcome {
  /** Each diagnostic as it is printed. */
  errors: string[];
  warnings: string[];
  /** Errors kept output from being written. */
  wasSkipped: boolean;
  outputs: string[];
}

/** Builds one project, whose references have been built. Watch mode calls it again and again. */
export interface Builder {
  /** `changed` names the paths that differ since the last build. */
  build(changed: readonly string[]): Outcome;
  close?(): void;
}

/** As `tsc` does, it stops at the first stage that finds anything. */
export function firstFound<T>(stages: readonly (() => readonly T[])[]): readonly T[] {
  for (const stage of stages) {
    const found = stage();
    if (found.length > 0) return found;
  }
  return [];
}

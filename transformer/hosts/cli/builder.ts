export interface BuildFlags {
  watch?: unknown;
  noEmit?: unknown;
  noCheck?: unknown;
}

export interface Outcome {
  /** Each diagnostic as it is printed. */
  errors: string[];
  /** Errors kept output from being written. */
  wasSkipped: boolean;
  inputs: string[];
  outputs: string[];
}

/** Builds one project, whose references have been built. Watch mode calls it again and again. */
export type Builder = (configPath: string) => Outcome;

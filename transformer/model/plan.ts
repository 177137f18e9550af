import type { Problem, Site } from "./problems.js";
import type { Shape } from "./shape.js";

export interface Metadata {
  title?: string;
  description?: string;
  annotations?: Record<string, boolean>;
}

/** What was read for one `tool` or `schemaOf` call, or for one member of a `toolsOf` call. */
export interface Inference {
  kind: "tool" | "schemaOf";
  name: string;
  site: Site;
  input?: Shape | undefined;
  output?: Shape | undefined;
  /** For a function that takes its input by position: each key, "...key" to spread, null for the context. */
  parameters?: (string | null)[] | undefined;
  /** From comments. At run time the tool's own fields win. */
  metadata: Metadata;
  /** The fields that the tool sets itself, with the value where it is a plain string. `output: false` is "none". */
  given: Partial<Record<"input" | "output" | "title" | "description", string | true>>;
  /** What was left out or read loosely. */
  notes: string[];
  problems: Problem[];
  warnings: Problem[];
}

/** One more argument for a call. */
export interface Edit {
  /** Where the call ends, which identifies it. */
  callEnd: number;
  /** Where the argument goes in the text. */
  position: number;
  isFirstArgument: boolean;
  /** One expression, on one line. */
  text: string;
}

/** The analysis of one file, as plain data. Every host applies the same plan. */
export interface Plan {
  inferences: Inference[];
  edits: Edit[];
  problems: Problem[];
  /** Where a constraint was meant and none applies. The build prints them, and passes. */
  warnings: Problem[];
}

export const EMPTY_PLAN: Plan = { inferences: [], edits: [], problems: [], warnings: [] };

import type { Problem, Site } from "./problems.js";
import type { Literal, Shape } from "./shape.js";

export interface Metadata {
  title?: string;
  description?: string;
  annotations?: Record<string, boolean>;
}

/** A key of the input, "...key" to spread one, several keys as one object, or null for the context. */
export type Argument = string | { keys: string[] } | null;

/** How `toolsOf` calls one member of its source. */
export interface Member {
  name: string;
  /** Absent where it is called as `tool` calls a handler. */
  parameters?: Argument[] | undefined;
}

/** What was read for one `tool` or `schemaOf` call, or for one member of a `toolsOf` call. */
export interface Inference {
  kind: "tool" | "schemaOf";
  /** A member's has its prefix, if that is known at build time. */
  name: string;
  site: Site;
  input?: Shape | undefined;
  /** Published and validated. */
  output?: Shape | undefined;
  /** The declared type by which a result is written, where there is no output. */
  result?: Shape | undefined;
  /** Likewise for the structured content of an `mcpResult`. */
  structured?: Shape | undefined;
  /** The keys of the input that get the call's signal. */
  signals?: readonly string[] | undefined;
  /** The keys of the options `fill` and `omit` that it has. */
  filled?: readonly string[] | undefined;
  omitted?: readonly string[] | undefined;
  /** The entries of the option `schemas`, as they are written. */
  schemas?: readonly string[] | undefined;
  /** It is proved that the handler cannot read its context. */
  ignoresContext?: boolean | undefined;
  member?: Member | undefined;
  /** From comments. At run time the tool's own fields win. */
  metadata: Metadata;
  /** The fields that the tool sets itself, with the value where it is a plain string. `output: false` is "none". */
  given: Partial<Record<"input" | "output" | "title" | "description", string | true>> & {
    annotations?: Record<string, Literal>;
  };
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

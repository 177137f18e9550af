import type { SourceFile } from "../../compiler/compiler.js";
import { SetupError } from "../../model/options.js";
import type { Plan } from "../../model/plan.js";
import type { ImportGraph } from "../import-graph.js";
import type { ReadLog } from "./read-log.js";

export interface EngineInputs {
  configPath: string;
  /** Compiler options, as in a tsconfig, that win over the file's. */
  overrides: Record<string, unknown>;
  reads: ReadLog;
  /** The log holds every path that the compiler will look at, so it need not be told of them. */
  isLogComplete: boolean;
  /** Text that a host holds and the disk does not. */
  overlays: ReadonlyMap<string, string>;
}

/** One program, as it was when it was loaded. */
export interface Loaded {
  fileNames(): readonly string[];
  sourceOf(fileName: string): SourceFile | undefined;
  /** Only where the text is in this process already. */
  textOf?(fileName: string): string | undefined;
  ownFiles(): readonly SourceFile[];
  plans(files: readonly SourceFile[]): Plan[];
  graph(): ImportGraph;
  filesRead(): ReadonlySet<string>;
}

/** Gives a program's root files, from those that the tsconfig lists. */
export type RootsOf = (listed: readonly string[]) => string[];

/** What a project needs of one generation of the compiler. */
export interface Engine {
  /** `changed` names the paths that differ since the last program. */
  load(changed: readonly string[], rootsOf: RootsOf): Loaded;
  close(): void;
}

/** The one fault in a tsconfig that does not matter, since a host brings its own files. */
export const NO_INPUTS = 18003;

export function configError(
  fileName: string,
  at: { line: number; character: number } | undefined,
  text: string,
): SetupError {
  return new SetupError(`${fileName}${at ? `(${at.line + 1},${at.character + 1})` : ""}: ${text}`);
}

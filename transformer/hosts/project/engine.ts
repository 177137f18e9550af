import type { SourceFile } from "../../compiler/compiler.js";
import type { Plan } from "../../model/plan.js";
import type { ImportGraph } from "../import-graph.js";
import type { Stamps } from "./stamps.js";

export interface EngineInputs {
  configPath: string;
  /** Compiler options, as in a tsconfig, that win over the file's. */
  overrides: Record<string, unknown>;
  stamps: Stamps;
  /** Text that a host holds and the disk does not. */
  overlays: ReadonlyMap<string, string>;
  /** Files that a host builds although the tsconfig does not list them. */
  extraRoots: ReadonlySet<string>;
}

/** One program, as it was when it was loaded. */
export interface Loaded {
  listedFiles: readonly string[];
  configFiles: readonly string[];
  sourceOf(fileName: string): SourceFile | undefined;
  ownFiles(): readonly SourceFile[];
  plans(files: readonly SourceFile[]): Plan[];
  graph(): ImportGraph;
  filesRead(): ReadonlySet<string>;
}

/** What a project needs of one generation of the compiler. */
export interface Engine {
  /** The files that the tsconfig lists now. */
  listFiles(): readonly string[];
  /** `changed` names the files whose text differs from that of the last program. */
  load(changed: readonly string[]): Loaded;
  close(): void;
}

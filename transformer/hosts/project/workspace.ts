import path from "node:path";
import { SetupError } from "../../model/options.js";
import { ReadLog } from "./read-log.js";
import { findUp, isJavaScript, isOwnSource, normalize } from "./files.js";
import { mayCallTool } from "./outline.js";
import { Planner, type Answer, type PlannerOptions } from "./planner.js";
import { NO_PLAN, type FilePlan } from "./snapshot.js";
import { createConfigPicker, readConfig, resolveConfig } from "./tsconfig.js";

export interface WorkspaceOptions extends PlannerOptions {
  /** By default each file's nearest tsconfig.json, or the referenced project that lists the file. */
  tsconfig?: string | undefined;
}

const BYTE_ORDER_MARK = "\uFEFF";

function shifted(plan: FilePlan, by: number): FilePlan {
  const edits = plan.edits.map((edit) => ({
    ...edit,
    callEnd: edit.callEnd + by,
    position: edit.position + by,
  }));
  return { ...plan, edits };
}

/** Finds each file's project, and opens it on first use. */
export class Workspace {
  /** Grows with each change on disk that may bear on a plan. */
  revision = 0;
  readonly #planners = new Map<string, Planner>();
  readonly #pickers = new Map<string, (fileName: string) => string>();
  /** What the choice of each file's project rests on. */
  #reads = new ReadLog();

  constructor(readonly options: WorkspaceOptions = {}) {}

  /** Call when files may have changed. */
  refresh(): void {
    if (this.#reads.changes().length > 0) {
      this.#reads = new ReadLog();
      this.#pickers.clear();
      this.revision++;
    }
    for (const planner of this.#planners.values()) if (planner.refresh()) this.revision++;
  }

  /** The plan for a file whose text is `text`, which is what the edits' positions refer to. */
  answer(givenName: string, text: string): Answer {
    // The compiler drops a byte-order mark when it reads a file; other tools may not.
    if (text.startsWith(BYTE_ORDER_MARK)) {
      const answer = this.answer(givenName, text.slice(1));
      return { ...answer, plan: shifted(answer.plan, 1) };
    }
    const fileName = normalize(givenName);
    const planner = isOwnSource(fileName) ? this.#plannerOf(fileName, text) : undefined;
    return planner?.answer(fileName, text) ?? { plan: NO_PLAN };
  }

  plan(fileName: string, text: string): FilePlan {
    return this.answer(fileName, text).plan;
  }

  /** The tsconfig files that have been read, for a watcher to know of when one is at fault. */
  get settings(): string[] {
    return Object.keys(this.#reads.facts.files);
  }

  /** Frees the compilers. It can still be used. */
  close(): void {
    for (const planner of this.#planners.values()) planner.close();
  }

  #plannerOf(fileName: string, text: string): Planner | undefined {
    const { tsconfig, overrides } = this.options;
    const { isFile, read } = this.#reads;
    const nearest = tsconfig
      ? resolveConfig(tsconfig, isFile)
      : (findUp(path.dirname(fileName), "tsconfig.json", isFile) ??
        findUp(process.cwd(), "tsconfig.json", isFile));
    if (!nearest && (isJavaScript(fileName) || !mayCallTool(fileName, text))) return undefined;
    if (!nearest)
      throw new SetupError(`no tsconfig.json was found for ${fileName}. Run: npx toolshape init`);

    const pick = this.#pickers.get(nearest) ?? createConfigPicker(nearest, this.#reads);
    this.#pickers.set(nearest, pick);
    const configPath = pick(fileName);
    if (isJavaScript(fileName)) {
      const { allowJs, checkJs } = {
        ...readConfig(configPath, read).compilerOptions,
        ...overrides,
      };
      if (!(allowJs ?? checkJs)) return undefined;
    }
    const planner = this.#planners.get(configPath) ?? new Planner(configPath, this.options);
    this.#planners.set(configPath, planner);
    return planner;
  }
}

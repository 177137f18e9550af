import path from "node:path";
import { SetupError } from "../../model/options.js";
import type { Plan } from "../../model/plan.js";
import { isInNodeModules } from "../import-graph.js";
import { Project } from "./project.js";
import { createConfigPicker, findConfig, normalize, resolveConfig } from "./tsconfig.js";

export interface WorkspaceOptions {
  /** By default each file's nearest tsconfig.json, or the referenced project that lists the file. */
  tsconfig?: string | undefined;
  overrides?: Record<string, unknown> | undefined;
}

export interface FilePlan extends Plan {
  project: Project;
  fileName: string;
}

export function canHoldTools(fileName: string): boolean {
  return (
    /\.[cm]?[jt]sx?$/.test(fileName) &&
    !/\.d\.[cm]?ts$/.test(fileName) &&
    !isInNodeModules(fileName)
  );
}

/** Finds each file's project, and opens it on first use. */
export class Workspace {
  readonly #projects = new Map<string, Project>();
  readonly #pickers = new Map<string, (fileName: string) => string>();

  constructor(readonly options: WorkspaceOptions = {}) {}

  /** Grows with each change that is found on disk. */
  get revision(): number {
    return [...this.#projects.values()].reduce((sum, project) => sum + project.revision, 0);
  }

  /** Call when files may have changed. */
  refresh(): void {
    this.#pickers.clear();
    for (const project of this.#projects.values()) project.refresh();
  }

  plan(givenName: string, text: string): FilePlan | undefined {
    const fileName = normalize(givenName);
    const project = canHoldTools(fileName) ? this.#projectOf(fileName) : undefined;
    return project && { ...project.plan(fileName, text), project, fileName };
  }

  close(): void {
    for (const project of this.#projects.values()) project.close();
    this.#projects.clear();
  }

  #projectOf(fileName: string): Project | undefined {
    const { tsconfig, overrides } = this.options;
    const nearest = tsconfig
      ? resolveConfig(tsconfig)
      : (findConfig(path.dirname(fileName)) ?? findConfig(process.cwd()));
    if (!nearest && /\.[cm]?jsx?$/.test(fileName)) return undefined;
    if (!nearest)
      throw new SetupError(`no tsconfig.json was found for ${fileName}. Run: npx tsc --init`);

    const pick = this.#pickers.get(nearest) ?? createConfigPicker(nearest);
    this.#pickers.set(nearest, pick);
    const configPath = pick(fileName);
    const project = this.#projects.get(configPath) ?? new Project(configPath, overrides);
    this.#projects.set(configPath, project);
    return project;
  }
}

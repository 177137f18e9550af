import { createHash } from "node:crypto";
import path from "node:path";
import {
  TsJestTransformer,
  type ConfigSet,
  type TsJestTransformerOptions,
  type TsJestTransformOptions,
} from "ts-jest";
import { createTransformer } from "../../emit/ast.js";
import { toError } from "../format.js";
import type { FilePlan } from "../project/snapshot.js";
import { Workspace } from "../project/workspace.js";
import { warnOnce } from "./warnings.js";
import { isWatchingInBand } from "./watching.js";

type Transformed = ReturnType<TsJestTransformer["process"]>;

// Jest makes a new transformer for each test file, and a program is costly.
const workspaces = new Map<string, Workspace>();

function workspaceFor(rootDir: string, { tsconfig }: TsJestTransformerOptions): Workspace {
  const key = JSON.stringify([rootDir, tsconfig]);
  const configPath =
    typeof tsconfig === "string"
      ? path.resolve(rootDir, tsconfig.replace(/^<rootDir>/, "."))
      : undefined;
  const overrides =
    typeof tsconfig === "object" ? (tsconfig as Record<string, unknown>) : undefined;
  const workspace = workspaces.get(key) ?? new Workspace({ tsconfig: configPath, overrides });
  workspaces.set(key, workspace);
  return workspace;
}

/**
 * Watching in one process, Jest keeps each file's output in memory until that file changes, without
 * asking for a cache key. It does keep one such store per configuration, and these options are part
 * of the configuration. So they are given a property that changes whenever any type may have.
 */
function trackRevisions(options: TsJestTransformerOptions, workspace: Workspace): void {
  if (!isWatchingInBand() || "toolshapeRevision" in options) return;
  function get(): number {
    workspace.refresh();
    return workspace.revision;
  }
  Object.defineProperty(options, "toolshapeRevision", { enumerable: true, get });
}

export class ToolshapeTransformer extends TsJestTransformer {
  readonly #options: TsJestTransformerOptions;
  #workspace: Workspace | undefined;

  constructor(options: TsJestTransformerOptions = {}) {
    super(options);
    this.#options = options;
  }

  protected override _createConfigSet(config: TsJestTransformOptions["config"]): ConfigSet {
    const configSet = super._createConfigSet(config);
    const workspace = workspaceFor(config.rootDir, this.#options);
    // Not from the program that ts-jest offers: that one is stale, or absent under `isolatedModules`.
    const factory = (): ReturnType<typeof createTransformer> =>
      createTransformer(
        configSet.compilerModule,
        (file) => workspace.plan(file.fileName, file.text).edits,
      );
    configSet.resolvedTransformers.before.unshift({ name: "toolshape", version: 1, factory });
    return configSet;
  }

  override getCacheKey(text: string, fileName: string, options: TsJestTransformOptions): string {
    const plan = this.#plan(text, fileName, options);
    const key = super.getCacheKey(text, fileName, options);
    return plan.hash ? createHash("sha1").update(key).update(plan.hash).digest("hex") : key;
  }

  override process(text: string, fileName: string, options: TsJestTransformOptions): Transformed {
    this.#refuseProblems(text, fileName, options);
    return super.process(text, fileName, options);
  }

  override async processAsync(
    text: string,
    fileName: string,
    options: TsJestTransformOptions,
  ): Promise<Transformed> {
    this.#refuseProblems(text, fileName, options);
    return super.processAsync(text, fileName, options);
  }

  #plan(text: string, fileName: string, { config }: TsJestTransformOptions): FilePlan {
    if (!this.#workspace) {
      this.#workspace = workspaceFor(config.rootDir, this.#options);
      this.#workspace.refresh();
      trackRevisions(this.#options, this.#workspace);
    }
    const plan = this.#workspace.plan(fileName, text);
    warnOnce(plan.warnings);
    return plan;
  }

  #refuseProblems(text: string, fileName: string, options: TsJestTransformOptions): void {
    const plan = this.#plan(text, fileName, options);
    if (plan.problems.length > 0) throw toError(plan.problems);
  }
}

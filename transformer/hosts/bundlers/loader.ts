// A webpack-style loader, for Turbopack, which takes no plugin.

import path from "node:path";
import { splice } from "../../emit/splice.js";
import { toError } from "../format.js";
import { isInNodeModules } from "../project/files.js";
import type { Answer } from "../project/planner.js";
import type { Snapshot } from "../project/snapshot.js";
import { Workspace } from "../project/workspace.js";
import { warningLines } from "../warnings.js";
import { fileOf, restsOnOthers, type BundlerOptions } from "./session.js";

interface LoaderContext {
  resource: string;
  getOptions(): BundlerOptions;
  addDependency(fileName: string): void;
  addContextDependency(folder: string): void;
  cacheable(isCacheable: boolean): void;
  emitWarning(warning: Error): void;
  callback(error: null, code: string, map?: unknown): void;
}

const PAUSE_MS = 1000;
const workspaces = new Map<string | undefined, Workspace>();
const lookedAt = new Map<Workspace, number>();

/** A loader is not told when a build starts, and a look at the disk for every file would add up. */
function answerNow(workspace: Workspace, fileName: string, text: string): Answer {
  const lastLook = lookedAt.get(workspace);
  if (lastLook !== undefined && performance.now() - lastLook < PAUSE_MS) {
    const answer = workspace.answer(fileName, text);
    if (!restsOnOthers(answer, fileName, text)) return answer;
  }
  workspace.refresh();
  lookedAt.set(workspace, performance.now());
  return workspace.answer(fileName, text);
}

/** Turbopack keeps a loader's result across builds, so it is told of every input that it can watch. */
function dependOn(context: LoaderContext, snapshot: Snapshot, fileName: string): void {
  const { files, listings } = snapshot.data.facts;
  const manifests = Object.keys(files).filter((name) => name.endsWith("/package.json"));
  const { missing } = snapshot;
  for (const name of new Set([...snapshot.dependenciesOf(fileName), ...manifests, ...missing]))
    context.addDependency(path.normalize(name));
  for (const folder of Object.keys(listings))
    if (!isInNodeModules(`${folder}/`)) context.addContextDependency(path.normalize(folder));
  context.cacheable(false);
}

function toolshape(this: LoaderContext, text: string, map?: unknown): void {
  const fileName = fileOf(this.resource);
  if (fileName === undefined) return this.callback(null, text, map);
  const { tsconfig } = this.getOptions();
  const workspace = workspaces.get(tsconfig) ?? new Workspace({ tsconfig, usesDisk: true });
  workspaces.set(tsconfig, workspace);

  const answer = answerNow(workspace, fileName, text);
  const { plan, snapshot } = answer;
  if (snapshot && restsOnOthers(answer, fileName, text)) dependOn(this, snapshot, fileName);
  if (!plan.hasCalls) return this.callback(null, text, map);
  for (const line of warningLines(plan.warnings))
    this.emitWarning(Object.assign(new Error(line), { stack: "" }));
  if (plan.problems.length > 0) throw toError(plan.problems);
  const spliced = splice(text, plan.edits);
  this.callback(null, spliced.code, { ...spliced.map(fileName) });
}

export = toolshape;

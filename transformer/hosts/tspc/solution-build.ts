// `tsc -b` judges a project by its listed files and its direct references, and watches only those.

import type ts from "typescript";
import { declarationOutputs } from "../../compiler/classic.js";
import { reachOf } from "../import-graph.js";
import type { ProgramPlans } from "../program-plans.js";
import { isInNodeModules } from "../project/files.js";
import { ReadLog } from "../project/read-log.js";
import { touch } from "../project/sentinel.js";
import { poll } from "../project/watch.js";
import { preventSkipping } from "./internals.js";
import { isWatching } from "./warnings.js";

/** By tsconfig, how to stop watching for its last program. */
const watches = new Map<unknown, () => void>();

function isOwnPackage(name: string): boolean {
  return /\/toolshape\/dist\//.test(name);
}

/** Imported packages count, since a result's type can be inferred from a call into one. */
function sourcesOfTypes({ graph }: ProgramPlans, withTools: readonly string[]): Set<string> {
  const names = new Set([...reachOf(graph, withTools)].filter((name) => !isInNodeModules(name)));
  for (const name of names) {
    if (isOwnPackage(name)) continue;
    for (const imported of graph.get(name)?.imports ?? []) names.add(imported);
  }
  return names;
}

/** The files that these tools' types may come from, and that `tsc -b` knows nothing of. */
function unlistedInputs(plans: ProgramPlans, withTools: readonly string[]): ts.SourceFile[] {
  if (withTools.length === 0) return [];
  const { host, program } = plans;
  const references = (program.getResolvedProjectReferences() ?? []).filter(
    (project) => project !== undefined,
  );
  const listed = new Set([
    ...program.getRootFileNames(),
    ...references.flatMap((project) => declarationOutputs(host, project)),
  ]);
  return [...sourcesOfTypes(plans, withTools), ...plans.filesRead]
    .filter((name) => !listed.has(name) && !isOwnPackage(name))
    .flatMap((name) => program.getSourceFile(name) ?? [])
    .filter((file) => !program.isSourceFileDefaultLibrary(file));
}

/** When one of the inputs changes, a file that the compiler does watch gets a new date. */
function watchInputs(inputs: readonly ts.SourceFile[], watched: string): () => void {
  const reads = new ReadLog();
  for (const { fileName, text } of inputs) reads.noteText(fileName, text);
  const stop = poll(() => {
    if (reads.changes().length === 0) return;
    stop();
    touch(watched);
  });
  return stop;
}

export function keepSolutionFresh(plans: ProgramPlans): void {
  const { host, program } = plans;
  const files = [...plans.ownFiles];
  const withTools = files
    .filter((file) => plans.plan(file).inferences.length > 0)
    .map((file) => file.fileName);
  const inputs = unlistedInputs(plans, withTools);
  // Under `noCheck`, `tsc -b` would also skip a project whose last build failed.
  const hasProblems = files.some((file) => plans.plan(file).problems.length > 0);
  if (hasProblems || inputs.length > 0) preventSkipping(host, program);

  const { configFilePath } = program.getCompilerOptions();
  const [root] = program.getRootFileNames();
  watches.get(configFilePath)?.();
  if (root && inputs.length > 0 && isWatching(program))
    watches.set(configFilePath, watchInputs(inputs, root));
}

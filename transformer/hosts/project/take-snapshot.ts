import fs from "node:fs";
import { hashOf } from "../../analyze.js";
import type { SourceFile } from "../../compiler/compiler.js";
import type { Plan } from "../../model/plan.js";
import type { Problem } from "../../model/problems.js";
import { locate, type Located } from "../format.js";
import { importersOf, reachOf, type ImportGraph } from "../import-graph.js";
import type { Loaded } from "./engine.js";
import { digest, isInNodeModules, isOwnSource } from "./files.js";
import { DIRECTIVE, useOf } from "./outline.js";
import type { FileEntry, FilePlan, SnapshotData } from "./snapshot.js";

/** Whether an installed package other than toolshape itself may hand out one of its functions. */
function wrapsToolshape(loaded: Loaded, fileName: string): boolean {
  if (/\/toolshape\/dist\/|\/lib\.[\w.]*d\.ts$/.test(fileName)) return false;
  const text = loaded.textOf?.(fileName) ?? fs.readFileSync(fileName);
  return text.includes("toolshape");
}

/**
 * The files that may call a planned function: those that name one, and those that can see a file
 * which may have given one another name. Only these are put to the checker.
 */
function suspectsIn(loaded: Loaded, graph: ImportGraph): string[] {
  const own = [...graph].filter(([name]) => !isInNodeModules(name));
  const uses = new Map(own.map(([name, { source }]) => [name, useOf(name, source.text)]));
  const renaming = [...uses.keys()].filter((name) => uses.get(name) === "renames");
  const isWrapped = loaded
    .fileNames()
    .some((name) => isInNodeModules(name) && wrapsToolshape(loaded, name));
  // Undefined stands for every file.
  const exposed = isWrapped ? undefined : importersOf(graph, renaming);
  return [...uses.keys()].filter(
    (name) => isOwnSource(name) && (uses.get(name) !== "none" || (exposed?.has(name) ?? true)),
  );
}

function toFilePlan(loaded: Loaded, plan: Plan): FilePlan {
  const located = (problem: Problem): Located =>
    locate(problem, loaded.sourceOf(problem.site.file));
  return {
    edits: plan.edits,
    problems: plan.problems.map(located),
    warnings: plan.warnings.map(located),
    hash: hashOf(plan),
    hasCalls: plan.inferences.length > 0,
  };
}

export function takeSnapshot(loaded: Loaded): Pick<SnapshotData, "files" | "installed"> {
  const graph = loaded.graph();
  const suspects = suspectsIn(loaded, graph);
  const planned = loaded.plans(suspects.map((name) => graph.get(name)?.source as SourceFile));
  const plans = new Map(suspects.map((name, index) => [name, planned[index]]));
  const seen = reachOf(graph, [...suspects, ...loaded.filesRead()]);
  const importedByPackages = new Set(
    [...graph].flatMap(([name, { imports }]) => (isInNodeModules(name) ? imports : [])),
  );

  const files: Record<string, FileEntry> = {};
  for (const [name, { source, imports, specifiers, isAmbient }] of graph) {
    if (isInNodeModules(name)) continue;
    const plan = plans.get(name);
    const isUnseen = !seen.has(name) && isOwnSource(name) && !DIRECTIVE.test(source.text);
    files[name] = {
      hash: digest(source.text),
      imports: imports.filter((each) => !isInNodeModules(each)),
      isAmbient: isAmbient || importedByPackages.has(name),
      plan: plan && toFilePlan(loaded, plan),
      specifiers,
      isUnseen,
    };
  }
  return { files, installed: [...loaded.filesRead()].filter(isInNodeModules) };
}

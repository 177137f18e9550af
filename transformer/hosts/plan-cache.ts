// Carries plans from one program to the next, so that a rebuild reads only what an edit can reach.

import type ts from "typescript";
import { createAnalyzer, type Analyzer } from "../analyze.js";
import { createClassicCompiler, referencedProjects } from "../compiler/classic.js";
import type { Options } from "../model/options.js";
import type { Plan } from "../model/plan.js";

export interface FileFacts {
  /** The same object for as long as the file's text is the same. */
  source: object;
  imports: readonly string[];
  /** It can change types in files that do not import it. */
  isAmbient: boolean;
}

export type ImportGraph = ReadonlyMap<string, FileFacts>;

/** Two fields that every release has had, though not in its public types. */
interface ModuleReferences {
  imports: readonly ts.Node[];
  moduleAugmentations: readonly ts.Node[];
}

function importGraph(host: typeof ts, program: ts.Program): ImportGraph {
  const checker = program.getTypeChecker();
  const graph = new Map<string, FileFacts>();
  for (const file of program.getSourceFiles()) {
    const { imports, moduleAugmentations } = file as unknown as ModuleReferences;
    const targets = imports.flatMap((name) => checker.getSymbolAtLocation(name)?.declarations ?? []);
    const isScript = !host.isExternalModule(file) && !file.fileName.endsWith(".json");
    graph.set(file.fileName, {
      source: file,
      imports: targets.map((declaration) => declaration.getSourceFile().fileName),
      isAmbient: isScript || moduleAugmentations.length > 0 || file.statements.some(host.isNamespaceExportDeclaration),
    });
  }
  return graph;
}

/** Every file that can bear on the types in these. */
export function reachOf(graph: ImportGraph, names: Iterable<string>): Set<string> {
  const reached = new Set(names);
  for (const [name, { isAmbient }] of graph) if (isAmbient) reached.add(name);
  for (const name of reached) for (const target of graph.get(name)?.imports ?? []) reached.add(target);
  return reached;
}

/** The files whose plans may differ, or undefined if any may. */
function affectedFiles(before: ImportGraph, after: ImportGraph): Set<string> | undefined {
  const affected = new Set<string>();
  const importers = new Map<string, Set<string>>();
  for (const name of before.keys()) if (!after.has(name)) affected.add(name);
  for (const [name, { source, imports }] of after) {
    const old = before.get(name);
    if (old?.source !== source || old.imports.join("\0") !== imports.join("\0")) affected.add(name);
    for (const target of imports) importers.set(target, (importers.get(target) ?? new Set<string>()).add(name));
  }
  for (const name of affected) {
    if (before.get(name)?.isAmbient || after.get(name)?.isAmbient) return undefined;
    for (const importer of importers.get(name) ?? []) affected.add(importer);
  }
  return affected;
}

/** The plans of one TypeScript 5 or 6 program. */
export class ProgramPlans {
  readonly #plans = new Map<string, Plan>();
  readonly #inheritedReads = new Set<string>();
  #analyzer: Analyzer | undefined;
  #graph: ImportGraph | undefined;

  constructor(
    readonly host: typeof ts,
    readonly program: ts.Program,
    readonly options: Options,
  ) {}

  get graph(): ImportGraph {
    return (this.#graph ??= importGraph(this.host, this.program));
  }

  get filesRead(): ReadonlySet<string> {
    return new Set([...this.#inheritedReads, ...(this.#analyzer?.filesRead ?? [])]);
  }

  plan(file: ts.SourceFile): Plan {
    this.#analyzer ??= createAnalyzer(createClassicCompiler(this.host, this.program), this.options);
    const plan = this.#plans.get(file.fileName) ?? this.#analyzer.plan(file);
    this.#plans.set(file.fileName, plan);
    return plan;
  }

  /** What the next program may reuse. It holds no checker, so the old one can be freed. */
  save(): SavedPlans {
    return { settings: this.#settings(), graph: this.graph, plans: this.#plans, filesRead: this.filesRead };
  }

  restore(saved: SavedPlans | undefined): this {
    const affected = saved?.settings === this.#settings() && affectedFiles(saved.graph, this.graph);
    if (!saved || !affected) return this;
    for (const [name, plan] of saved.plans) if (!affected.has(name)) this.#plans.set(name, plan);
    for (const name of saved.filesRead) this.#inheritedReads.add(name);
    return this;
  }

  #settings(): string {
    const references = referencedProjects(this.program).map(({ commandLine }) => commandLine.options);
    return JSON.stringify([this.options, this.program.getCompilerOptions(), references]);
  }
}

export interface SavedPlans {
  settings: string;
  graph: ImportGraph;
  plans: ReadonlyMap<string, Plan>;
  filesRead: ReadonlySet<string>;
}

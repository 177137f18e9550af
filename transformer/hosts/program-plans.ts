// Carries plans from one program to the next, so that a rebuild reads only what an edit can reach.

import type ts from "typescript";
import { createAnalyzer, type Analyzer } from "../analyze.js";
import { createClassicCompiler, referencedProjects } from "../compiler/classic.js";
import type { Compiler } from "../compiler/compiler.js";
import type { Options } from "../model/options.js";
import type { Plan } from "../model/plan.js";
import { affectedFiles, importGraph, type ImportGraph } from "./import-graph.js";

/** The plans of one TypeScript 5 or 6 program. */
export class ProgramPlans {
  readonly #plans = new Map<string, Plan>();
  readonly #inheritedReads = new Set<string>();
  #compiler: Compiler | undefined;
  #ownFiles: ReadonlySet<ts.SourceFile> | undefined;
  #analyzer: Analyzer | undefined;
  #graph: ImportGraph | undefined;

  constructor(
    readonly host: typeof ts,
    readonly program: ts.Program,
    readonly options: Options,
  ) {}

  get compiler(): Compiler {
    this.#compiler ??= createClassicCompiler(this.host, this.program);
    return this.#compiler;
  }

  get analyzer(): Analyzer {
    this.#analyzer ??= createAnalyzer(this.compiler, this.options);
    return this.#analyzer;
  }

  /** The files that this project emits. */
  get ownFiles(): ReadonlySet<ts.SourceFile> {
    if (this.#ownFiles) return this.#ownFiles;
    const { program } = this;
    const referenced = new Set(
      referencedProjects(program).flatMap(({ commandLine }) => commandLine.fileNames),
    );
    const isOwn = (file: ts.SourceFile): boolean =>
      !file.isDeclarationFile &&
      !program.isSourceFileFromExternalLibrary(file) &&
      !referenced.has(file.fileName);
    this.#ownFiles = new Set(program.getSourceFiles().filter(isOwn));
    return this.#ownFiles;
  }

  get graph(): ImportGraph {
    this.#graph ??= importGraph(this.compiler, this.program.getSourceFiles());
    return this.#graph;
  }

  get filesRead(): ReadonlySet<string> {
    return new Set([...this.#inheritedReads, ...(this.#analyzer?.filesRead ?? [])]);
  }

  plan(file: ts.SourceFile): Plan {
    const plan = this.#plans.get(file.fileName) ?? this.analyzer.plan(file);
    this.#plans.set(file.fileName, plan);
    return plan;
  }

  /** What the next program may reuse. It holds no checker, so the old one can be freed. */
  save(): SavedPlans {
    return {
      settings: this.#settings(),
      graph: this.graph,
      plans: this.#plans,
      filesRead: this.filesRead,
    };
  }

  /** Takes over the plans that no edit since can have changed. */
  restore(saved: SavedPlans | undefined): this {
    if (saved?.settings !== this.#settings()) return this;
    const affected = affectedFiles(saved.graph, this.graph);
    if (!affected) return this;
    for (const [name, plan] of saved.plans) if (!affected.has(name)) this.#plans.set(name, plan);
    for (const name of saved.filesRead) this.#inheritedReads.add(name);
    return this;
  }

  #settings(): string {
    const references = referencedProjects(this.program).map(
      ({ commandLine }) => commandLine.options,
    );
    return JSON.stringify([this.options, this.program.getCompilerOptions(), references]);
  }
}

export interface SavedPlans {
  settings: string;
  graph: ImportGraph;
  plans: ReadonlyMap<string, Plan>;
  filesRead: ReadonlySet<string>;
}

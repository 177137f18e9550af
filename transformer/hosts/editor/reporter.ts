// The build's errors and warnings, for one file at a time.

import type ts from "typescript";
import { findPluginEntry, parseOptions, PLUGIN_NAME, SetupError } from "../../model/options.js";
import type { Options } from "../../model/options.js";
import { EMPTY_PLAN, type Inference, type Plan } from "../../model/plan.js";
import { BAD_OPTION, type Problem } from "../../model/problems.js";
import { toDiagnostic } from "../diagnostics.js";
import { importersOf } from "../import-graph.js";
import { ProgramPlans, type SavedPlans } from "../program-plans.js";

interface Editor {
  log(error: unknown): void;
  isCancelled(): boolean;
}

function optionsOf(program: ts.Program): Options | SetupError {
  try {
    return parseOptions(findPluginEntry(program.getCompilerOptions().plugins));
  } catch (error) {
    if (error instanceof SetupError) return error;
    throw error;
  }
}

export class Reporter {
  /** By checker, since a program replaces one that was cancelled. Weak, so that none is kept alive. */
  readonly #plans = new WeakMap<ts.TypeChecker, ProgramPlans>();
  #saved: SavedPlans | undefined;

  constructor(
    readonly host: typeof ts,
    readonly editor: Editor,
  ) {}

  ofOptions(program: ts.Program): ts.Diagnostic[] {
    const error = optionsOf(program);
    if (!(error instanceof SetupError)) return [];
    const file = program.getCompilerOptions().configFile as ts.TsConfigSourceFile | undefined;
    // An inherited entry is not in this file.
    const start = file?.text.indexOf(PLUGIN_NAME) ?? -1;
    const span = start < 0 ? { start: 0, length: 1 } : { start, length: PLUGIN_NAME.length };
    const category = this.host.DiagnosticCategory.Error;
    return [{ category, code: BAD_OPTION, messageText: error.message, file, ...span }];
  }

  /** `origins` are the files that declare `tool`. */
  ofFile(program: ts.Program, fileName: string, origins: readonly string[]): ts.Diagnostic[] {
    const file = program.getSourceFile(fileName);
    const plans = file && this.#plansOf(program);
    if (!file || !plans) return [];

    // A problem stands at a type's declaration, so it can come from any tool that sees this file.
    // In both sets, undefined stands for every file.
    const seeFile = importersOf(plans.graph, [file.fileName]);
    const seeTool = importersOf(plans.graph, origins);
    const diagnostics = [...plans.ownFiles]
      .filter(
        ({ fileName }) => (seeFile?.has(fileName) ?? true) && (seeTool?.has(fileName) ?? true),
      )
      .flatMap((each) => this.#plan(plans, each).inferences)
      .flatMap((inference) => this.#diagnosticsOf(plans, inference))
      .filter((diagnostic) => diagnostic.file === file);
    return [...this.host.sortAndDeduplicateDiagnostics(diagnostics)];
  }

  #plansOf(program: ts.Program): ProgramPlans | undefined {
    const checker = program.getTypeChecker();
    const known = this.#plans.get(checker);
    if (known) return known;
    const options = optionsOf(program);
    if (options instanceof SetupError) return undefined;
    const plans = new ProgramPlans(this.host, program, options).restore(this.#saved);
    this.#plans.set(checker, plans);
    this.#saved = plans.save();
    return plans;
  }

  /** A failure in one file does not hide the problems of the others. */
  #plan(plans: ProgramPlans, file: ts.SourceFile): Plan {
    if (this.editor.isCancelled()) throw new this.host.OperationCanceledException();
    try {
      return plans.plan(file);
    } catch (error) {
      this.editor.log(error);
      return EMPTY_PLAN;
    }
  }

  #diagnosticsOf({ program, ownFiles }: ProgramPlans, inference: Inference): ts.Diagnostic[] {
    const { host } = this;
    const place = (problem: Problem, category: ts.DiagnosticCategory): ts.Diagnostic[] => {
      const placed = { ...toDiagnostic(host, program, problem), category, source: "toolshape" };
      const { file } = placed;
      if (!file || ownFiles.has(file) || program.getRootFileNames().includes(file.fileName))
        return [placed];
      // The editor never asks this project about a file of another, so the call shows it too.
      const atCall = toDiagnostic(host, program, { ...problem, site: inference.site });
      const relatedInformation = [{ ...placed, messageText: "It is declared here." }];
      return [placed, { ...placed, ...atCall, category, relatedInformation }];
    };
    return [
      ...inference.problems.flatMap((each) => place(each, host.DiagnosticCategory.Error)),
      ...inference.warnings.flatMap((each) => place(each, host.DiagnosticCategory.Warning)),
    ];
  }
}

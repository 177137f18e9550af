// The `transformProgram` entry: problems become the program's own diagnostics, and plans part of
// each file's version.

import type ts from "typescript";
import { hashOf } from "../../analyze.js";
import { createTransformer } from "../../emit/ast.js";
import { parseOptions, SetupError } from "../../model/options.js";
import { BAD_OPTION } from "../../model/problems.js";
import { toDiagnostic } from "../diagnostics.js";
import { ProgramPlans, type SavedPlans } from "../program-plans.js";
import { printLines } from "../warnings.js";
import { checksFor } from "./foreign-hosts.js";
import {
  addBuilderDiagnostics,
  isRebuildable,
  isSolutionBuild,
  stampVersion,
} from "./internals.js";
import { keepSolutionFresh } from "./solution-build.js";
import { isWatching, newWarnings } from "./warnings.js";

/** By tsconfig, for watch mode. */
const savedPlans = new Map<unknown, SavedPlans>();
const attached = new WeakSet<ts.Program>();

function keepFresh(plans: ProgramPlans): void {
  const { program } = plans;
  const { configFilePath } = program.getCompilerOptions();
  plans.restore(savedPlans.get(configFilePath));
  for (const file of plans.ownFiles) stampVersion(file, hashOf(plans.plan(file)));
  if (isWatching(program)) savedPlans.set(configFilePath, plans.save());
  if (isSolutionBuild(program)) keepSolutionFresh(plans);
}

/** An error like the compiler's own, so that watch mode lives to see the tsconfig mended. */
function refuseToBuild(host: typeof ts, program: ts.Program, { message }: SetupError): void {
  const diagnostic = {
    category: host.DiagnosticCategory.Error,
    code: BAD_OPTION,
    messageText: message,
    file: undefined,
    start: undefined,
    length: undefined,
  };
  const { getOptionsDiagnostics } = program;
  program.getOptionsDiagnostics = (token) => [...getOptionsDiagnostics(token), diagnostic];
  program.emit = () => ({ emitSkipped: true, diagnostics: [diagnostic] });
}

function install(plans: ProgramPlans, warn: () => void): void {
  const { host, program } = plans;
  const { noCheck } = program.getCompilerOptions();
  const own = plans.ownFiles;
  const problemsOf = (file: ts.SourceFile | undefined): ts.Diagnostic[] =>
    (file ? [file] : [...own])
      .filter((each) => own.has(each))
      .flatMap((each) => plans.plan(each).problems)
      .map((problem) => toDiagnostic(host, program, problem));

  const { emit, getSemanticDiagnostics, getGlobalDiagnostics } = program;
  program.getSemanticDiagnostics = (file, token) => [
    ...getSemanticDiagnostics(file, token),
    ...problemsOf(file),
  ];
  addBuilderDiagnostics(host, program, problemsOf);
  // Under `noCheck` the builder asks for no file's diagnostics, but it still asks for these.
  if (noCheck)
    program.getGlobalDiagnostics = (token) => [
      ...getGlobalDiagnostics(token),
      ...problemsOf(undefined),
    ];

  const transformer = createTransformer(host, (file) =>
    own.has(file) ? plans.plan(file).edits : [],
  );
  const before = [transformer, ...checksFor(plans)];
  program.emit = (file, write, token, onlyDeclarations, given, ...others) => {
    warn();
    const transformers = { ...given, before: [...before, ...(given?.before ?? [])] };
    return emit(file, write, token, onlyDeclarations, transformers, ...others);
  };
}

export function attachToProgram(
  host: typeof ts,
  program: ts.Program,
  entry: Record<string, unknown> | undefined,
  print = printLines,
): ts.Program {
  // A compiler that ts-patch has patched for good comes here once by itself and once from our CLI.
  if (attached.has(program)) return program;
  attached.add(program);
  try {
    const plans = new ProgramPlans(host, program, parseOptions(entry));
    let hasWarned = false;
    const warn = (): void => {
      if (!hasWarned) print(newWarnings(plans, [...plans.ownFiles]));
      hasWarned = true;
    };
    // A plain build is analysed after its type check, which then runs just as it does without us.
    // A rebuild may check and emit nothing, so its warnings cannot wait for that.
    if (isRebuildable(program)) {
      keepFresh(plans);
      warn();
    }
    install(plans, warn);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    refuseToBuild(host, program, error);
  }
  return program;
}

// The entry without `transformProgram`: a plain `before` transformer, right for a build from scratch.

import type ts from "typescript";
import { createTransformer } from "../../emit/ast.js";
import { parseOptions, PLUGIN_NAME, SetupError } from "../../model/options.js";
import { toDiagnostic } from "../diagnostics.js";
import { ProgramPlans } from "../program-plans.js";
import { printLines } from "../warnings.js";
import { checksFor } from "./foreign-hosts.js";
import { hasBuilder } from "./internals.js";
import { newWarnings } from "./warnings.js";

export interface BareExtras {
  ts: typeof ts;
  addDiagnostic(diagnostic: ts.Diagnostic): unknown;
}

// The plugin is called again for each file that a language service emits.
const plansOf = new WeakMap<ts.Program, ProgramPlans>();

/** Thrown, because after a diagnostic the compiler would record the build and skip the next one. */
function refuseRebuilds(program: ts.Program): void {
  const { noEmit, emitDeclarationOnly } = program.getCompilerOptions();
  if (noEmit || emitDeclarationOnly || !hasBuilder(program)) return;
  throw new SetupError(
    "in a watch, incremental or -b build, this plugin entry would leave schemas out of date. " +
      `Write it as { "transform": "${PLUGIN_NAME}", "transformProgram": true }, or run: npx toolshape init`,
  );
}

export function createBareTransformer(
  program: ts.Program,
  entry: Record<string, unknown>,
  extras: BareExtras,
): ts.TransformerFactory<ts.SourceFile> {
  refuseRebuilds(program);
  const plans = plansOf.get(program) ?? new ProgramPlans(extras.ts, program, parseOptions(entry));
  plansOf.set(program, plans);
  const addSchemas = createTransformer(extras.ts, (file) => {
    const { edits, problems } = plans.plan(file);
    for (const problem of problems) extras.addDiagnostic(toDiagnostic(extras.ts, program, problem));
    printLines(newWarnings(plans, [file]));
    return edits;
  });
  return (context) => {
    const steps = [addSchemas, ...checksFor(plans)].map((factory) => factory(context));
    return (file) => steps.reduce((transformed, step) => step(transformed), file);
  };
}

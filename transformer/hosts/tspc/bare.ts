// The entry without `transformProgram`: a plain `before` transformer, right for a build from scratch.

import type ts from "typescript";
import { createTransformer } from "../../emit/ast.js";
import { parseOptions } from "../../model/options.js";
import { toDiagnostic } from "../diagnostics.js";
import { ProgramPlans } from "../program-plans.js";
import { printLines } from "../warnings.js";
import { isRebuildable } from "./internals.js";
import { newWarnings } from "./warnings.js";

export interface BareExtras {
  ts: typeof ts;
  addDiagnostic(diagnostic: ts.Diagnostic): unknown;
}

const STALE_WARNING =
  "toolshape: warning: in a watch or incremental build, this plugin entry can leave schemas out of date. " +
  'Add "transformProgram": true to it.';

// The plugin is called again for each file of an incremental build.
const plansOf = new WeakMap<ts.Program, ProgramPlans>();
let hasWarned = false;

export function createBareTransformer(
  program: ts.Program,
  entry: Record<string, unknown>,
  extras: BareExtras,
): ts.TransformerFactory<ts.SourceFile> {
  const plans = plansOf.get(program) ?? new ProgramPlans(extras.ts, program, parseOptions(entry));
  plansOf.set(program, plans);
  if (!hasWarned && isRebuildable(program)) {
    hasWarned = true;
    console.warn(STALE_WARNING);
  }
  return createTransformer(extras.ts, (file) => {
    const { edits, problems } = plans.plan(file);
    for (const problem of problems) extras.addDiagnostic(toDiagnostic(extras.ts, program, problem));
    printLines(newWarnings(plans, [file]));
    return edits;
  });
}

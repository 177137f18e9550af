// Warnings are printed beside the compiler's diagnostics, since any of those fails the build.

import type ts from "typescript";
import { locate } from "../format.js";
import type { ProgramPlans } from "../program-plans.js";
import { warningLines } from "../warnings.js";

const printedInProcess = new Set<string>();
const printedInProgram = new WeakMap<ts.Program, Set<string>>();

export function isWatching(program: ts.Program): boolean {
  // `tsc -b` does not pass `watch` on to its projects.
  return (
    Boolean(program.getCompilerOptions().watch) ||
    process.argv.some((flag) => /^(?:-w|--watch)$/i.test(flag))
  );
}

/** Those not printed yet. A watcher clears the screen, so each of its builds starts afresh. */
export function newWarnings(plans: ProgramPlans, files: readonly ts.SourceFile[]): string[] {
  const { program } = plans;
  const printed =
    printedInProgram.get(program) ?? (isWatching(program) ? new Set<string>() : printedInProcess);
  printedInProgram.set(program, printed);
  const located = files
    .flatMap((file) => plans.plan(file).warnings)
    .map((warning) => locate(warning, program.getSourceFile(warning.site.file)));
  const lines = warningLines(located).filter((line) => !printed.has(line));
  for (const line of lines) printed.add(line);
  return lines;
}

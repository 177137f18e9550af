// A host such as ts-node makes its program of the files that it runs, and not of all that the
// tsconfig lists. What an ambient declaration adds to a type is then unknown to the checker.

import path from "node:path";
import type ts from "typescript";
import { SetupError } from "../../model/options.js";
import type { ProgramPlans } from "../program-plans.js";
import { claimOf, holds } from "./second-look.js";

/** The declaration files that the tsconfig lists and the program lacks. */
function leftOutOf({ host, program }: ProgramPlans): string[] {
  const { configFilePath } = program.getCompilerOptions();
  if (typeof configFilePath !== "string") return [];
  const system = { ...host.sys, onUnRecoverableConfigFileDiagnostic(): void {} };
  const listed = host.getParsedCommandLineOfConfigFile(configFilePath, undefined, system);
  return (listed?.fileNames ?? []).filter(
    (name) => /\.d\.[cm]?ts$/.test(name) && !program.getSourceFile(name),
  );
}

/** Refuses a file whose schemas would be different if the program had those files. */
export function createLeftOutCheck(plans: ProgramPlans): ts.TransformerFactory<ts.SourceFile> {
  let leftOut: string[] | undefined;
  return () => (file) => {
    const original = plans.host.getOriginalNode(file) as ts.SourceFile;
    if (plans.plan(original).inferences.length === 0) return file;
    leftOut ??= leftOutOf(plans);
    if (leftOut.length === 0 || holds(claimOf(plans, original))) return file;
    const names = leftOut.slice(0, 3).map((name) => path.relative(".", name));
    throw new SetupError(
      `the schemas of ${path.relative(".", file.fileName)} rest on a declaration file that this compiler was not given, ` +
        `such as ${names.join(" or ")}. Under ts-node, pass --files.`,
    );
  };
}

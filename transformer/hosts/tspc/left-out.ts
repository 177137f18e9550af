// A host such as ts-node makes its program of the files that it runs, and not of all that the
// tsconfig lists. What an ambient declaration adds to a type is then unknown to the checker.

import path from "node:path";
import type { ProgramPlans } from "../program-plans.js";

/** A warning, if the program has tools and lacks a declaration file that its tsconfig lists. */
export function leftOutWarnings(plans: ProgramPlans): string[] {
  const { host, program } = plans;
  const { configFile, configFilePath } = program.getCompilerOptions();
  // The compiler keeps the tsconfig's text where it has read that itself.
  if (configFile || typeof configFilePath !== "string") return [];
  if (![...plans.ownFiles].some((file) => plans.plan(file).inferences.length > 0)) return [];
  const system = { ...host.sys, onUnRecoverableConfigFileDiagnostic(): void {} };
  const absent = host
    .getParsedCommandLineOfConfigFile(configFilePath, undefined, system)
    ?.fileNames.find((name) => /\.d\.[cm]?ts$/.test(name) && !program.getSourceFile(name));
  if (absent === undefined) return [];
  return [
    `toolshape: warning: this compiler was not given ${path.relative(".", absent)}, so the schemas ` +
      "lack whatever that adds to a type. Under ts-node, pass --files.",
  ];
}

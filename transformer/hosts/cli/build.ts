import path from "node:path";
import { isSolution, withReferences } from "../project/tsconfig.js";
import { loadTypeScript } from "../project/typescript.js";
import { createClassicBuilder } from "./build-classic.js";
import { createNativeBuilder } from "./build-native.js";
import type { Builder, BuildFlags, Outcome } from "./builder.js";
import { counted, isPretty } from "./terminal.js";

// As tsc exits.
const OUTPUTS_SKIPPED = 1;
const OUTPUTS_GENERATED = 2;

function buildAll(configPath: string, buildOne: Builder): Outcome {
  const outcomes = withReferences(configPath)
    .filter((each) => !isSolution(each))
    .map((each) => buildOne(each));
  const errors = [...new Set(outcomes.flatMap((outcome) => outcome.errors))];
  for (const error of errors) console.log(error);
  return {
    errors,
    wasSkipped: outcomes.some((outcome) => outcome.wasSkipped),
    inputs: outcomes.flatMap((outcome) => outcome.inputs),
    outputs: outcomes.flatMap((outcome) => outcome.outputs),
  };
}

export async function build(configPath: string, flags: BuildFlags): Promise<number | undefined> {
  const typescript = loadTypeScript(path.dirname(configPath));
  const buildOne =
    typescript.generation === "classic"
      ? createClassicBuilder(typescript.host, flags)
      : createNativeBuilder(typescript.modules, flags);
  if (flags.watch) {
    await (await import("./watch.js")).watch(configPath, () => buildAll(configPath, buildOne));
    return undefined;
  }
  const { errors, wasSkipped } = buildAll(configPath, buildOne);
  if (errors.length === 0) return 0;
  if (isPretty) console.log(`\nFound ${counted(errors.length, "error")}.\n`);
  return wasSkipped ? OUTPUTS_SKIPPED : OUTPUTS_GENERATED;
}

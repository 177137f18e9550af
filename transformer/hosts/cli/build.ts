import path from "node:path";
import { PLUGIN_NAME } from "../../model/options.js";
import { ReadLog } from "../project/read-log.js";
import { isSolution, readConfig, withReferences } from "../project/tsconfig.js";
import { loadTypeScript, type TypeScript } from "../project/typescript.js";
import { createClassicBuilder } from "./build-classic.js";
import { createNativeBuilder } from "./build-native.js";
import type { Builder, BuildFlags, Outcome } from "./builder.js";
import { counted, isPretty } from "./terminal.js";
import { watch } from "./watch.js";

// As tsc exits.
const OUTPUTS_SKIPPED = 1;
const OUTPUTS_GENERATED = 2;

/** An entry with only a `name` is the editor's, and no build runs it. */
function skippedPlugins(typescript: TypeScript, configPath: string): string[] {
  // A compiler that ts-patch has patched for good runs them by itself.
  if (typescript.generation === "classic" && "originalCreateProgram" in typescript.host) return [];
  const { plugins } = readConfig(configPath).compilerOptions ?? {};
  const advice =
    typescript.generation === "classic" ? "Build with tspc to run it." : "TypeScript 7 runs none.";
  return (Array.isArray(plugins) ? (plugins as ({ transform?: unknown } | null)[]) : [])
    .map((entry) => entry?.transform)
    .filter((name) => typeof name === "string" && name !== PLUGIN_NAME)
    .map(
      (name) =>
        `${path.relative(process.cwd(), configPath)}: warning: "toolshape build" skips the plugin "${String(name)}". ${advice}`,
    );
}

interface OpenProject {
  builder: Builder;
  reads: ReadLog;
}

/** A project and those that it references. */
class Solution {
  readonly #typescript: TypeScript;
  readonly #projects = new Map<string, OpenProject>();
  /** What the list of projects rests on. */
  #reads = new ReadLog();
  /** The logs of the projects that the last build reached before it ended or failed. */
  #reached: ReadLog[] = [];

  constructor(
    readonly configPath: string,
    readonly flags: BuildFlags,
  ) {
    this.#typescript = loadTypeScript(path.dirname(configPath));
  }

  build(): Outcome {
    this.#reads = new ReadLog();
    this.#reached = [];
    const outcomes = withReferences(this.configPath, this.#reads)
      .filter((each) => !isSolution(each))
      .map((each) => this.#buildOne(each));
    const all = (key: "errors" | "warnings" | "outputs"): string[] => [
      ...new Set(outcomes.flatMap((outcome) => outcome[key])),
    ];
    const [errors, warnings] = [all("errors"), all("warnings")];
    for (const line of [...warnings, ...errors]) console.log(line);
    const wasSkipped = outcomes.some((outcome) => outcome.wasSkipped);
    return { errors, warnings, wasSkipped, outputs: all("outputs") };
  }

  changes(): string[] {
    return [this.#reads, ...this.#reached].flatMap((reads) => reads.changes());
  }

  #open(configPath: string): OpenProject {
    const typescript = this.#typescript;
    const reads = new ReadLog();
    const builder =
      typescript.generation === "classic"
        ? createClassicBuilder(typescript.host, configPath, this.flags, reads)
        : createNativeBuilder(typescript.modules, configPath, this.flags, reads);
    return { builder, reads };
  }

  #buildOne(configPath: string): Outcome {
    const { builder, reads } = this.#projects.get(configPath) ?? this.#open(configPath);
    if (this.flags.watch) this.#projects.set(configPath, { builder, reads });
    this.#reached.push(reads);
    try {
      const outcome = builder.build(reads.renew());
      outcome.warnings.unshift(...skippedPlugins(this.#typescript, configPath));
      return outcome;
    } finally {
      if (!this.flags.watch) builder.close?.();
    }
  }
}

export function build(configPath: string, flags: BuildFlags): number | undefined {
  const solution = new Solution(configPath, flags);
  if (flags.watch) {
    watch(solution);
    return undefined;
  }
  const { errors, wasSkipped } = solution.build();
  if (errors.length === 0) return 0;
  if (isPretty) console.log(`\nFound ${counted(errors.length, "error")}.\n`);
  return wasSkipped ? OUTPUTS_SKIPPED : OUTPUTS_GENERATED;
}

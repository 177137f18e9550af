import path from "node:path";
import type ts from "typescript";
import { referencedProjects } from "../../compiler/classic.js";
import { findPluginEntry, parseOptions, SetupError } from "../../model/options.js";
import { ProgramPlans } from "../plan-cache.js";
import type { Engine, EngineInputs, Loaded } from "./engine.js";
import type { Stamps } from "./stamps.js";

const NO_INPUTS = 18003;

export function parseConfig(
  host: typeof ts,
  configPath: string,
  options: ts.CompilerOptions = {},
): ts.ParsedCommandLine {
  const fail = ({ messageText }: ts.Diagnostic): never => {
    throw new SetupError(host.flattenDiagnosticMessageText(messageText, "\n"));
  };
  return host.getParsedCommandLineOfConfigFile(configPath, options, {
    ...host.sys,
    onUnRecoverableConfigFileDiagnostic: fail,
  }) as ts.ParsedCommandLine;
}

export function configFilesOf(program: ts.Program): string[] {
  const configs = [
    program.getCompilerOptions().configFile as ts.TsConfigSourceFile | undefined,
    ...referencedProjects(program).map((each) => each.sourceFile as ts.TsConfigSourceFile),
  ];
  return configs.flatMap((config) =>
    config ? [config.fileName, ...(config.extendedSourceFiles ?? [])] : [],
  );
}

/** Keeps each parsed file until it changes, and records all that the compiler looks at. */
export class SourceCache {
  readonly #files = new Map<string, ts.SourceFile | undefined>();
  #settings = "";

  constructor(readonly stamps: Stamps) {}

  forget(changed: readonly string[]): void {
    // A package.json decides whether the files below it are ES modules.
    if (changed.some((name) => path.basename(name) === "package.json")) this.#files.clear();
    for (const name of changed) this.#files.delete(name);
  }

  wrap(
    host: typeof ts,
    base: ts.CompilerHost,
    options: ts.CompilerOptions,
    overlays?: ReadonlyMap<string, string>,
  ): ts.CompilerHost {
    if (this.#settings !== JSON.stringify(options)) this.#files.clear();
    this.#settings = JSON.stringify(options);
    const { fileExists, directoryExists, readFile, getSourceFile } = base;
    const recording =
      <T>(look: (name: string) => T) =>
      (name: string): T => (this.stamps.record(name), look(name));
    return Object.assign(base, {
      jsDocParsingMode: host.JSDocParsingMode.ParseForTypeErrors,
      fileExists: recording(fileExists),
      directoryExists: directoryExists && recording(directoryExists),
      readFile: recording((name) => overlays?.get(name) ?? readFile(name)),
      getSourceFile: (name: string, ...others: [ts.ScriptTarget]) => {
        if (!this.#files.has(name)) this.#files.set(name, getSourceFile(name, ...others));
        return this.#files.get(name);
      },
    });
  }
}

/** As an editor does, so that a referenced project need not have been built. */
export function readingReferencedSources(compilerHost: ts.CompilerHost): ts.CompilerHost {
  return Object.assign(compilerHost, { useSourceOfProjectReferenceRedirect: () => true });
}

export function createClassicEngine(host: typeof ts, inputs: EngineInputs): Engine {
  const { configPath, overrides, stamps, overlays, extraRoots } = inputs;
  const cache = new SourceCache(stamps);
  let last: ProgramPlans | undefined;

  function parse(): ts.ParsedCommandLine {
    const parsed = parseConfig(
      host,
      configPath,
      host.convertCompilerOptionsFromJson(overrides, path.dirname(configPath)).options,
    );
    const error = host
      .getConfigFileParsingDiagnostics(parsed)
      .find(({ code }) => code !== NO_INPUTS);
    if (error)
      throw new SetupError(
        `${configPath}: ${host.flattenDiagnosticMessageText(error.messageText, "\n")}`,
      );
    return parsed;
  }

  function load(changed: readonly string[]): Loaded {
    cache.forget(changed);
    const { options, fileNames, projectReferences } = parse();
    const program = host.createProgram({
      rootNames: [...new Set([...fileNames, ...extraRoots])],
      options,
      projectReferences,
      host: readingReferencedSources(
        cache.wrap(host, host.createCompilerHost(options), options, overlays),
      ),
    });
    const plans = new ProgramPlans(
      host,
      program,
      parseOptions(findPluginEntry(options.plugins)),
    ).restore(last?.save());
    last = plans;
    return {
      listedFiles: fileNames,
      configFiles: configFilesOf(program),
      sourceOf: (name) => program.getSourceFile(name),
      ownFiles: () => [...plans.ownFiles],
      plans: (files) => files.map((file) => plans.plan(file)),
      graph: () => plans.graph,
      filesRead: () => plans.filesRead,
    };
  }

  return { listFiles: () => parse().fileNames, load, close: () => (last = undefined) };
}

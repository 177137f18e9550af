import type ts from "typescript";
import { findPluginEntry } from "../../model/options.js";
import {
  configFilesOf,
  parseConfig,
  readingReferencedSources,
  SourceCache,
} from "../project/classic-engine.js";
import { Stamps } from "../project/stamps.js";
import { attachToProgram } from "../tspc/program.js";
import type { Builder, BuildFlags } from "./builder.js";
import { isPretty } from "./terminal.js";

interface State {
  cache: SourceCache;
  builder?: ts.EmitAndSemanticDiagnosticsBuilderProgram | undefined;
}

/** As `tsc` does, it stops at the first stage that finds anything. */
function diagnose(program: ts.Program | ts.BuilderProgram): ts.Diagnostic[] {
  const { noEmit, declaration, composite } = program.getCompilerOptions();
  const stages = [
    () => program.getSyntacticDiagnostics(),
    () => [...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()],
    () => program.getSemanticDiagnostics(),
    () => (noEmit && (declaration || composite) ? program.getDeclarationDiagnostics() : []),
  ];
  const found = stages.reduce<readonly ts.Diagnostic[]>(
    (earlier, stage) => (earlier.length > 0 ? earlier : stage()),
    [],
  );
  return [...program.getConfigFileParsingDiagnostics(), ...found];
}

export function createClassicBuilder(host: typeof ts, flags: BuildFlags): Builder {
  const states = new Map<string, State>();
  const format = isPretty ? host.formatDiagnosticsWithColorAndContext : host.formatDiagnostics;
  const formatHost = {
    getCurrentDirectory: () => process.cwd(),
    getCanonicalFileName: String,
    getNewLine: () => "\n",
  };

  return (configPath) => {
    const state = states.get(configPath) ?? { cache: new SourceCache(new Stamps()) };
    if (flags.watch) states.set(configPath, state);
    state.cache.forget(state.cache.stamps.takeChanged());

    const parsed = parseConfig(host, configPath, {
      ...(Boolean(flags.noEmit) && { noEmit: true }),
      ...(Boolean(flags.noCheck) && { noCheck: true }),
    });
    const { options, fileNames, projectReferences } = parsed;
    const keepsState = Boolean(flags.watch || options.incremental || options.composite);
    const base = keepsState
      ? host.createIncrementalCompilerHost(options)
      : host.createCompilerHost(options);
    const compilerHost = state.cache.wrap(
      host,
      flags.noEmit ? readingReferencedSources(base) : base,
      options,
    );
    const configFileParsingDiagnostics = host.getConfigFileParsingDiagnostics(parsed);

    const program = host.createProgram({
      rootNames: fileNames,
      options,
      projectReferences,
      host: compilerHost,
      configFileParsingDiagnostics,
    });
    attachToProgram(host, program, findPluginEntry(options.plugins));
    state.builder = keepsState
      ? host.createEmitAndSemanticDiagnosticsBuilderProgram(
          program,
          compilerHost,
          state.builder ?? host.readBuilderProgram(options, compilerHost),
          configFileParsingDiagnostics,
        )
      : undefined;

    const target = state.builder ?? program;
    const diagnostics = diagnose(target);
    const outputs: string[] = [];
    const emitted = target.emit(undefined, (name, ...others) => {
      outputs.push(name);
      compilerHost.writeFile(name, ...others);
    });
    return {
      errors: host
        .sortAndDeduplicateDiagnostics([...diagnostics, ...emitted.diagnostics])
        .map((each) => format([each], formatHost).replace(/\n$/, "")),
      wasSkipped: emitted.emitSkipped,
      inputs: [...program.getSourceFiles().map((file) => file.fileName), ...configFilesOf(program)],
      outputs,
    };
  };
}

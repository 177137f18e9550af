import type ts from "typescript";
import { findPluginEntry } from "../../model/options.js";
import type { ReadLog } from "../project/read-log.js";
import { ClassicDisk, readingReferencedSources } from "../project/classic-disk.js";
import { attachToProgram } from "../tspc/program.js";
import { firstFound, type Builder, type BuildFlags, type Outcome } from "./builder.js";
import { isPretty } from "./terminal.js";

function diagnose(program: ts.Program | ts.BuilderProgram): ts.Diagnostic[] {
  const { noEmit, declaration, composite } = program.getCompilerOptions();
  const found = firstFound([
    () => program.getSyntacticDiagnostics(),
    () => [...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()],
    () => program.getSemanticDiagnostics(),
    () => (noEmit && (declaration || composite) ? program.getDeclarationDiagnostics() : []),
  ]);
  return [...program.getConfigFileParsingDiagnostics(), ...found];
}

export function createClassicBuilder(
  host: typeof ts,
  configPath: string,
  flags: BuildFlags,
  reads: ReadLog,
): Builder {
  const disk = new ClassicDisk(host, reads);
  let builder: ts.EmitAndSemanticDiagnosticsBuilderProgram | undefined;
  const format = isPretty ? host.formatDiagnosticsWithColorAndContext : host.formatDiagnostics;
  const formatHost = {
    getCurrentDirectory: () => process.cwd(),
    getCanonicalFileName: String,
    getNewLine: () => "\n",
  };

  function build(changed: readonly string[]): Outcome {
    disk.forget(changed);
    const parsed = disk.parseConfig(configPath, {
      ...(Boolean(flags.noEmit) && { noEmit: true }),
      ...(Boolean(flags.noCheck) && { noCheck: true }),
    });
    const { options, fileNames, projectReferences } = parsed;
    const keepsState = Boolean(flags.watch || options.incremental || options.composite);
    const base = keepsState
      ? host.createIncrementalCompilerHost(options)
      : host.createCompilerHost(options);
    const compilerHost = disk.wrap(
      flags.noEmit ? readingReferencedSources(base) : base,
      options,
      host.JSDocParsingMode.ParseForTypeErrors,
    );
    const configFileParsingDiagnostics = host.getConfigFileParsingDiagnostics(parsed);

    const program = host.createProgram({
      rootNames: fileNames,
      options,
      projectReferences,
      host: compilerHost,
      configFileParsingDiagnostics,
    });
    const warnings: string[] = [];
    attachToProgram(host, program, findPluginEntry(options.plugins), (lines) =>
      warnings.push(...lines),
    );
    builder = keepsState
      ? host.createEmitAndSemanticDiagnosticsBuilderProgram(
          program,
          compilerHost,
          builder ?? host.readBuilderProgram(options, compilerHost),
          configFileParsingDiagnostics,
        )
      : undefined;

    const target = builder ?? program;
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
      warnings,
      outputs,
    };
  }

  return { build };
}

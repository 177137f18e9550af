import path from "node:path";
import type ts from "typescript";
import { findPluginEntry, parseOptions } from "../../model/options.js";
import { ProgramPlans } from "../program-plans.js";
import { ClassicDisk, readingReferencedSources } from "./classic-disk.js";
import { configError, NO_INPUTS } from "./engine.js";
import type { Engine, EngineInputs, Loaded, RootsOf } from "./engine.js";

export function createClassicEngine(host: typeof ts, inputs: EngineInputs): Engine {
  const { configPath, overrides, reads, overlays } = inputs;
  const disk = new ClassicDisk(host, reads, overlays);
  // Tags are read from the text.
  const { ParseForTypeInfo } = host.JSDocParsingMode;
  let last: ProgramPlans | undefined;

  function parse(): ts.ParsedCommandLine {
    const parsed = disk.parseConfig(
      configPath,
      host.convertCompilerOptionsFromJson(overrides, path.dirname(configPath)).options,
    );
    const error = host
      .getConfigFileParsingDiagnostics(parsed)
      .find(({ code }) => code !== NO_INPUTS);
    if (!error) return parsed;
    const at = error.file?.getLineAndCharacterOfPosition(error.start ?? 0);
    const text = host.flattenDiagnosticMessageText(error.messageText, "\n");
    throw configError(error.file?.fileName ?? configPath, at, text);
  }

  function load(changed: readonly string[], rootsOf: RootsOf): Loaded {
    disk.forget(changed);
    const { options, fileNames, projectReferences } = parse();
    const program = host.createProgram({
      rootNames: rootsOf(fileNames),
      options,
      projectReferences,
      host: readingReferencedSources(
        disk.wrap(host.createCompilerHost(options), options, ParseForTypeInfo),
      ),
    });
    const plans = new ProgramPlans(
      host,
      program,
      parseOptions(findPluginEntry(options.plugins)),
    ).restore(last?.save());
    last = plans;
    return {
      fileNames: () => program.getSourceFiles().map((file) => file.fileName),
      textOf: (name) => program.getSourceFile(name)?.text,
      sourceOf: (name) => program.getSourceFile(name),
      ownFiles: () => [...plans.ownFiles],
      plans: (files) => files.map((file) => plans.plan(file)),
      graph: () => plans.graph,
      filesRead: () => plans.filesRead,
    };
  }

  function close(): void {
    last = undefined;
  }

  return { load, close };
}

// The language-service plugin. Whatever goes wrong in it, the editor gets TypeScript's own answer.

import { createRequire } from "node:module";
import type ts from "typescript";
import { BRAND } from "../../compiler/compiler.js";
import { generationOf } from "../versions.js";
import type { Reporter } from "./reporter.js";

const branded = new WeakMap<ts.SourceFile, boolean>();

/** A call is ours only if its type comes from such a file. */
function hasBrand(file: ts.SourceFile): boolean {
  if (!branded.has(file)) branded.set(file, file.text.includes(BRAND));
  return branded.get(file) === true;
}

/** tsserver keeps a project's plugins when its tsconfig changes, and applies them once more. */
const decorated = new WeakSet<ts.server.Project>();

function decorate(host: typeof ts, info: ts.server.PluginCreateInfo): ts.LanguageService {
  const { languageService: service, languageServiceHost, project, config } = info;
  if (decorated.has(project)) return service;
  decorated.add(project);

  let reporter: Reporter | undefined;
  const log = (error: unknown): void =>
    project.projectService.logger.info(
      `toolshape: ${(error as Error | undefined)?.stack ?? error}`,
    );
  const isCancelled = (): boolean =>
    languageServiceHost.getCancellationToken?.().isCancellationRequested() === true;

  /** Loaded on first need, so that a project with no tools does not pay for it. */
  function createReporter(): Reporter {
    const loaded = createRequire(__filename)("./reporter.js") as typeof import("./reporter.js");
    return new loaded.Reporter(host, { log, isCancelled });
  }

  function isListed(program: ts.Program): boolean {
    const { plugins = [] } = program.getCompilerOptions() as { plugins?: ts.PluginImport[] };
    return config.global === true || plugins.some((entry) => entry?.name === config.name);
  }

  function ask(
    question: (reporter: Reporter, program: ts.Program, origins: string[]) => ts.Diagnostic[],
  ): ts.Diagnostic[] {
    try {
      const program = service.getProgram();
      if (!program || !isListed(program)) return [];
      const origins = program
        .getSourceFiles()
        .filter(hasBrand)
        .map((file) => file.fileName);
      if (origins.length === 0) return [];
      generationOf(host.version);
      reporter ??= createReporter();
      return question(reporter, program, origins);
    } catch (error) {
      if (error instanceof host.OperationCanceledException) throw error;
      log(error);
      return [];
    }
  }

  return {
    ...service,
    getSemanticDiagnostics: (fileName) => [
      ...service.getSemanticDiagnostics(fileName),
      ...ask((reporter, program, origins) => reporter.ofFile(program, fileName, origins)),
    ],
    getCompilerOptionsDiagnostics: () => [
      ...service.getCompilerOptionsDiagnostics(),
      ...ask((reporter, program) => reporter.ofOptions(program)),
    ],
  };
}

const plugin: ts.server.PluginModuleFactory = ({ typescript }) => ({
  create: (info) => decorate(typescript, info),
});

export = plugin;

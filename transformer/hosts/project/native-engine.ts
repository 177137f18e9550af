import path from "node:path";
import type * as Api from "typescript7/sync";
import { createAnalyzer } from "../../analyze.js";
import type { SourceFile } from "../../compiler/compiler.js";
import { createNativeCompiler, type NativeModules } from "../../compiler/native.js";
import { parseOptions } from "../../model/options.js";
import { importGraph, type ImportGraph } from "../import-graph.js";
import type { ReadLog } from "./read-log.js";
import { configError, NO_INPUTS } from "./engine.js";
import type { Engine, EngineInputs, Loaded, RootsOf } from "./engine.js";
import { isInNodeModules } from "./files.js";
import { nativeDisk } from "./native-disk.js";
import { pluginEntryOf, withReferences } from "./tsconfig.js";

/** The plans of one TypeScript 7 program. */
export function inspectProject(
  modules: NativeModules,
  api: Api.API,
  project: Api.Project,
  configPath: string,
  reads: ReadLog,
): Loaded {
  const { program } = project;
  const compiler = createNativeCompiler(modules, api, project, configPath);
  const analyzer = createAnalyzer(compiler, parseOptions(pluginEntryOf(configPath, reads.read)));
  const references = withReferences(configPath, reads).slice(0, -1);
  const { allowJs, checkJs } = program.getCompilerOptions();
  reads.facts.takesJavaScript ||= Boolean(allowJs ?? checkJs);
  const sourceOf = (name: string): SourceFile | undefined =>
    program.getSourceFile(name) as SourceFile | undefined;

  /** By their metadata, since fetching a file's syntax is costly. */
  function namesWhere(test: (name: string, metadata: Api.SourceFileMetadata) => boolean): string[] {
    const names = program.getSourceFileNames();
    const metadata = api.batch(...names.map((name) => program.getSourceFileMetadata.gen(name)));
    return names.filter(
      (name, index) =>
        metadata[index] && !metadata[index].isDefaultLibrary && test(name, metadata[index]),
    );
  }

  let graph: ImportGraph | undefined;
  return {
    fileNames: () => program.getSourceFileNames(),
    sourceOf,
    ownFiles() {
      const referenced = new Set<string>(
        references.flatMap((each) => api.parseConfigFile(each).fileNames),
      );
      const names = namesWhere(
        (name, { isFromExternalLibrary }) => !isFromExternalLibrary && !referenced.has(name),
      );
      return names
        .flatMap((name) => sourceOf(name) ?? [])
        .filter((file) => !file.isDeclarationFile);
    },
    plans(files) {
      analyzer.expect(files);
      return files.map((file) => analyzer.plan(file));
    },
    graph() {
      graph ??= importGraph(
        compiler,
        namesWhere((name) => !isInNodeModules(name)).flatMap((name) => sourceOf(name) ?? []),
      );
      return graph;
    },
    filesRead: () => analyzer.filesRead,
  };
}

/** Parsing makes little garbage, so Go's collector is told to run less often. */
function start({ sync }: NativeModules, options: Api.APIOptions): Api.API {
  if (process.env.GOGC !== undefined) return new sync.API(options);
  // The API takes no environment for its process.
  process.env.GOGC = "400";
  try {
    return new sync.API(options);
  } finally {
    delete process.env.GOGC;
  }
}

export function createNativeEngine(modules: NativeModules, inputs: EngineInputs): Engine {
  const { configPath, reads, overlays, isLogComplete } = inputs;
  const api = start(modules, {
    cwd: path.dirname(configPath),
    fs: isLogComplete ? undefined : nativeDisk(modules, reads, overlays),
  });
  let last: Api.Snapshot | undefined;

  function parse(): Api.ParsedCommandLine {
    const parsed = api.parseConfigFile(configPath);
    const error = parsed.errors.find(({ code }) => code !== NO_INPUTS);
    if (error) throw configError(error.fileName ?? configPath, error.startPosition, error.text);
    return parsed;
  }

  function load(_changed: readonly string[], rootsOf: RootsOf): Loaded {
    const { fileNames, options, projectReferences } = parse();
    last?.dispose();
    const snapshot = api.createSnapshot({
      fileNotifications: { invalidateAll: true },
      createPrograms: [
        {
          rootFiles: rootsOf(fileNames),
          compilerOptions: options,
          options: { projectReferences },
        },
      ],
    });
    last = snapshot;
    const [program] = snapshot.operation.createdPrograms;
    return inspectProject(modules, api, program.getProject(), configPath, reads);
  }

  return { load, close: () => api.close() };
}

// TypeScript 7 takes no transformer. Diagnostics and declarations come from the user's own text,
// and JavaScript from a second program, in memory, whose text has the schemas spliced in.

import fs from "node:fs";
import path from "node:path";
import type * as Api from "typescript7/sync";
import type { SourceFile } from "../../compiler/compiler.js";
import type { NativeModules } from "../../compiler/native.js";
import { splice, type Spliced } from "../../emit/splice.js";
import type { Plan } from "../../model/plan.js";
import { formatLine, formatWithFrame, locate, type Located } from "../format.js";
import type { ReadLog } from "../project/read-log.js";
import { nativeDisk } from "../project/native-disk.js";
import { inspectProject } from "../project/native-engine.js";
import { warningLines } from "../warnings.js";
import { firstFound, type Builder, type BuildFlags, type Outcome } from "./builder.js";
import { pointAtOriginal } from "./source-maps.js";
import { isPretty, paint } from "./terminal.js";

function diagnose(
  program: Api.Program,
  isChecked: boolean,
  needsDeclarations: boolean,
): Api.Diagnostic[] {
  const found = firstFound([
    () => program.getSyntacticDiagnostics(),
    () => [...program.getProgramDiagnostics(), ...program.getGlobalDiagnostics()],
    () => (isChecked ? program.getSemanticDiagnostics() : []),
    () => (needsDeclarations ? program.getDeclarationDiagnostics() : []),
  ]);
  return [...program.getConfigFileParsingDiagnostics(), ...found];
}

/** A file that is as it should be is left alone, so that nothing downstream rebuilds. */
function write(fileName: string, text: string): void {
  if (fs.existsSync(fileName) && fs.readFileSync(fileName, "utf8") === text) return;
  fs.mkdirSync(path.dirname(fileName), { recursive: true });
  fs.writeFileSync(fileName, text);
}

export function createNativeBuilder(
  modules: NativeModules,
  configPath: string,
  flags: BuildFlags,
  reads: ReadLog,
): Builder {
  const { sync } = modules;
  // Only a watcher pays for keeping the read log.
  const api = new sync.API({
    cwd: process.cwd(),
    fs: flags.watch ? nativeDisk(modules, reads) : undefined,
  });
  const format = isPretty ? sync.formatDiagnosticsWithColorAndContext : sync.formatDiagnostics;

  function emitScripts(
    snapshot: Api.Snapshot,
    files: readonly SourceFile[],
    plans: readonly Plan[],
  ): Api.EmitOutput {
    const edited = new Map<string, { original: string; spliced: Spliced }>();
    for (const [index, { fileName, text }] of files.entries()) {
      const { edits } = plans[index]!;
      if (edits.length > 0) edited.set(fileName, { original: text, spliced: splice(text, edits) });
    }
    const fileSystem = modules.fs.createFileSystemLayer(
      [...edited].map(([name, { spliced }]) => [name, spliced.code]),
    );
    const second = snapshot.update({ fileSystem, ensurePrograms: true });
    try {
      const { program } = second.getConfiguredProject(configPath) as Api.Project;
      const { outDir } = program.getCompilerOptions();
      const names = files
        .map((file) => file.fileName)
        .filter((name) => outDir !== undefined || !name.endsWith(".json"));
      const emitted = program.getJavaScriptEmit(names);
      const outputFiles = new Map(emitted.outputFiles);
      for (const [name, { sourceFileName = "", text }] of emitted.outputFiles) {
        const source = edited.get(sourceFileName);
        if (!source) continue;
        outputFiles.set(name, {
          text: pointAtOriginal(name, text, source.spliced, source.original),
        });
      }
      return { ...emitted, outputFiles };
    } finally {
      second.dispose();
    }
  }

  function buildSnapshot(snapshot: Api.Snapshot): Outcome {
    const project = snapshot.getConfiguredProject(configPath) as Api.Project;
    const { program } = project;
    const options = program.getCompilerOptions();
    const isEmitting = !flags.noEmit && !options.noEmit;
    const hasDeclarations = Boolean(options.declaration || options.composite);
    const diagnostics = diagnose(
      program,
      !flags.noCheck,
      hasDeclarations && (!isEmitting || options.noEmitOnError === true),
    );

    const loaded = inspectProject(modules, api, project, configPath, reads);
    const files = loaded.ownFiles();
    const plans = loaded.plans(files);
    const located = (kind: "problems" | "warnings"): Located[] =>
      plans
        .flatMap((plan) => plan[kind])
        .map((each) => locate(each, loaded.sourceOf(each.site.file)));
    const problems = located("problems");
    let wasSkipped =
      isEmitting && options.noEmitOnError === true && diagnostics.length + problems.length > 0;

    const emitted: Api.EmitOutput[] = [];
    if (isEmitting && !wasSkipped && files.length > 0) {
      const inputs = new Set<string>(program.getSourceFileNames());
      const typed = files.map((file) => file.fileName).filter((name) => !name.endsWith(".json"));
      if (hasDeclarations) emitted.push(program.getDeclarationEmit(typed));
      if (!options.emitDeclarationOnly) emitted.push(emitScripts(snapshot, files, plans));
      // The compiler reports an output that would overwrite an input, and leaves the refusing to us.
      for (const { outputFiles } of emitted)
        for (const [name, { text }] of outputFiles) if (!inputs.has(name)) write(name, text);
      diagnostics.push(...emitted.flatMap((each) => each.diagnostics));
      wasSkipped = emitted.some((each) => each.emitSkipped);
    }
    return {
      errors: [
        ...sync
          .sortAndDeduplicateDiagnostics(diagnostics)
          .map((each) => format([each], api).replace(/\r?\n$/, "")),
        ...problems.map((problem) =>
          isPretty ? formatWithFrame(problem, "error", paint) : formatLine(problem),
        ),
      ],
      wasSkipped,
      warnings: warningLines(located("warnings")),
      outputs: emitted.flatMap((each) => [...each.outputFiles.keys()]),
    };
  }

  function build(): Outcome {
    const snapshot = api.createSnapshot({
      openProjects: [configPath],
      fileNotifications: { invalidateAll: true },
    });
    try {
      return buildSnapshot(snapshot);
    } finally {
      snapshot.dispose();
    }
  }

  return { build, close: () => api.close() };
}

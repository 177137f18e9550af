// The disk as TypeScript 5 and 6 see it: through a read log, with each file parsed once per text.

import path from "node:path";
import type ts from "typescript";
import { SetupError } from "../../model/options.js";
import type { ReadLog } from "./read-log.js";

/** What `sys.readDirectory` calls. No public function lets a host see which folders are listed. */
interface Matching {
  matchFiles(...args: unknown[]): string[];
}

/** As an editor does, so that a referenced project need not have been built. */
export function readingReferencedSources(compilerHost: ts.CompilerHost): ts.CompilerHost {
  return Object.assign(compilerHost, { useSourceOfProjectReferenceRedirect: () => true });
}

export class ClassicDisk {
  readonly #files = new Map<string, ts.SourceFile | undefined>();
  #settings = "";

  constructor(
    readonly host: typeof ts,
    readonly reads: ReadLog,
    readonly overlays?: ReadonlyMap<string, string>,
  ) {}

  forget(changed: readonly string[]): void {
    // A package.json decides whether the files below it are ES modules.
    if (changed.some((name) => path.basename(name) === "package.json")) this.#files.clear();
    for (const name of changed) this.#files.delete(name);
  }

  parseConfig(configPath: string, options: ts.CompilerOptions = {}): ts.ParsedCommandLine {
    const { host, reads } = this;
    const parsed = host.getParsedCommandLineOfConfigFile(configPath, options, {
      ...host.sys,
      ...this.#system(),
      onUnRecoverableConfigFileDiagnostic({ messageText }) {
        throw new SetupError(host.flattenDiagnosticMessageText(messageText, "\n"));
      },
    }) as ts.ParsedCommandLine;
    reads.facts.takesJavaScript ||= Boolean(parsed.options.allowJs ?? parsed.options.checkJs);
    return parsed;
  }

  wrap(
    base: ts.CompilerHost,
    options: ts.CompilerOptions,
    jsDocParsingMode: ts.JSDocParsingMode,
  ): ts.CompilerHost {
    if (this.#settings !== JSON.stringify(options)) this.#files.clear();
    this.#settings = JSON.stringify(options);
    const { getSourceFile } = base;
    return Object.assign(base, this.#system(), {
      jsDocParsingMode,
      getSourceFile: (name: string, ...others: [ts.ScriptTarget]) => {
        const file = this.#files.get(name) ?? getSourceFile(name, ...others);
        this.#files.set(name, file);
        return file;
      },
    });
  }

  #system(): Partial<ts.System> {
    const { host, reads, overlays } = this;
    const { useCaseSensitiveFileNames, realpath } = host.sys;
    return {
      fileExists: reads.isFile,
      directoryExists: reads.isFolder,
      realpath: reads.realpath,
      // The build's own record is no input.
      readFile: (name) =>
        name.endsWith(".tsbuildinfo")
          ? host.sys.readFile(name)
          : (overlays?.get(name) ?? reads.read(name)),
      getDirectories: (folder) => reads.list(folder).directories,
      readDirectory: (folder, extensions, excludes, includes, depth) =>
        (host as unknown as Matching).matchFiles(
          folder,
          extensions,
          excludes,
          includes,
          useCaseSensitiveFileNames,
          process.cwd(),
          depth,
          reads.list,
          realpath,
        ),
    };
  }
}

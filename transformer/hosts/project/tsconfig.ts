// tsconfig files, read without a compiler: TypeScript 7 drops plugin options, and `init` may have none.

import fs from "node:fs";
import path from "node:path";
import { createFilesMatcher, parseTsconfig, type TsConfigJsonResolved } from "get-tsconfig";
import { findPluginEntry, SetupError } from "../../model/options.js";

/** As the compiler writes file names. */
export function normalize(fileName: string): string {
  return path.resolve(fileName).replaceAll(path.sep, "/");
}

/** A path as `tsc -p` or a reference takes it: a file, or a folder with a tsconfig.json. */
export function resolveConfig(given: string): string {
  const isFolder = fs.statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const configPath = normalize(isFolder ? path.join(given, "tsconfig.json") : given);
  if (!fs.existsSync(configPath)) throw new SetupError(`${configPath} does not exist.`);
  return configPath;
}

export function findConfig(folder: string): string | undefined {
  const candidate = path.join(folder, "tsconfig.json");
  if (fs.existsSync(candidate)) return normalize(candidate);
  return path.dirname(folder) === folder ? undefined : findConfig(path.dirname(folder));
}

export function readConfig(
  configPath: string,
  cache = new Map<string, string>(),
): TsConfigJsonResolved {
  try {
    return parseTsconfig(configPath, cache);
  } catch (error) {
    throw new SetupError(`cannot read ${configPath}: ${(error as Error).message}`);
  }
}

/** A tsconfig and those that it extends, which the parser's cache lists as the files it read. */
export function withBases(configPath: string): string[] {
  const cache = new Map<string, string>();
  readConfig(configPath, cache);
  return [...cache.keys()]
    .flatMap((key) => /^readFileSync:(.*):utf8$/.exec(key)?.[1] ?? [])
    .map(normalize);
}

export function pluginEntryOf(configPath: string): Record<string, unknown> | undefined {
  return findPluginEntry(readConfig(configPath).compilerOptions?.plugins);
}

/** One that only lists other projects. */
export function isSolution(configPath: string): boolean {
  const { files, include, references } = readConfig(configPath);
  return (
    references !== undefined &&
    (files ?? include) !== undefined &&
    [...(files ?? []), ...(include ?? [])].length === 0
  );
}

/** A project and all that it references, each after those that it needs. */
export function withReferences(configPath: string, waiting: readonly string[] = []): string[] {
  if (waiting.includes(configPath))
    throw new SetupError(
      `project references form a cycle: ${[...waiting, configPath].join(" -> ")}`,
    );
  const references = (readConfig(configPath).references ?? []).map((each) =>
    resolveConfig(path.resolve(path.dirname(configPath), each.path)),
  );
  return [
    ...new Set([
      ...references.flatMap((each) => withReferences(each, [...waiting, configPath])),
      configPath,
    ]),
  ];
}

/** Picks among a project and its references the one that lists a file. */
export function createConfigPicker(configPath: string): (fileName: string) => string {
  const paths = [...new Set([configPath, ...withReferences(configPath)])].filter(
    (each) => !isSolution(each),
  );
  const matchers = paths.map((each) =>
    createFilesMatcher({ path: each, config: readConfig(each) }),
  );
  return (fileName) =>
    paths[matchers.findIndex((matches) => matches(fileName))] ?? paths[0] ?? configPath;
}

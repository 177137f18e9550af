// The little that is needed of tsconfig files where no compiler can say: TypeScript 7 drops plugin
// options, `init` may have no compiler, and a warm start loads none.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import type { ParseError } from "jsonc-parser";
import { findPluginEntry, SetupError } from "../../model/options.js";
import type { ReadLog } from "./read-log.js";
import { findUp, normalize, readText } from "./files.js";

type Read = (fileName: string) => string | undefined;

/** With what it extends merged in, and the three lists of paths made absolute. */
export interface Config {
  compilerOptions?: Record<string, unknown>;
  files?: string[];
  include?: string[];
  exclude?: string[];
  references?: { path: string }[];
}

const load = createRequire(__filename);

function isFileOnDisk(name: string): boolean {
  return fs.existsSync(name) && fs.statSync(name).isFile();
}

/** A path as `tsc -p` or a reference takes it: a file, or a folder with a tsconfig.json. */
export function resolveConfig(given: string, isFile = isFileOnDisk): string {
  const inFolder = normalize(path.join(given, "tsconfig.json"));
  const found = [normalize(given), inFolder].find((name) => isFile(name));
  if (found) return found;
  throw new SetupError(`${fs.existsSync(given) ? inFolder : normalize(given)} does not exist.`);
}

export function findConfig(folder: string): string | undefined {
  return findUp(folder, "tsconfig.json");
}

function parseFile(fileName: string, read: Read): Record<string, unknown> {
  const text = read(fileName);
  if (text === undefined) throw new SetupError(`cannot read ${fileName}.`);
  const { parse, printParseErrorCode } = load("jsonc-parser") as typeof import("jsonc-parser");
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const cause = printParseErrorCode(errors[0].error);
    throw new SetupError(`cannot read ${fileName}: ${cause} on line ${line}.`);
  }
  if (value !== undefined && (typeof value !== "object" || value === null || Array.isArray(value)))
    throw new SetupError(`cannot read ${fileName}: it must hold an object.`);
  return { ...value };
}

function resolveBase(given: string, configPath: string, read: Read): string {
  const specifier = given.replaceAll("\\", "/");
  const inPackage = (name: string): string | undefined => {
    try {
      return createRequire(configPath).resolve(name);
    } catch {
      return undefined;
    }
  };
  const isPath = /^\.\.?\//.test(specifier) || path.isAbsolute(specifier);
  const manifest = isPath ? undefined : inPackage(`${specifier}/package.json`);
  const main = (manifest && parseFile(normalize(manifest), read).tsconfig) ?? "tsconfig.json";
  const candidates = isPath
    ? [specifier, `${specifier}.json`].map((name) => path.resolve(configPath, "..", name))
    : [specifier, `${specifier}.json`, path.posix.join(specifier, String(main))]
        .flatMap((name) => inPackage(name) ?? [])
        .filter((name) => name.endsWith(".json") && name !== manifest);
  const found = candidates.map(normalize).find((name) => read(name) !== undefined);
  if (found) return found;
  throw new SetupError(`cannot read ${configPath}: it extends "${given}", which was not found.`);
}

function readChain(configPath: string, read: Read, heirs: readonly string[]): Config {
  const chain = [...heirs, configPath];
  if (heirs.includes(configPath))
    throw new SetupError(`tsconfig files extend each other: ${chain.join(" -> ")}`);
  const own = parseFile(configPath, read);
  const config: Config = {};
  for (const key of ["files", "include", "exclude"] as const) {
    if (!Array.isArray(own[key])) continue;
    config[key] = own[key].map((entry) => {
      const name = String(entry).replace("${configDir}", () => path.dirname(chain[0] as string));
      return normalize(path.resolve(configPath, "..", name));
    });
  }
  const bases = [own.extends ?? []]
    .flat()
    .map((base) => readChain(resolveBase(String(base), configPath, read), read, chain));
  return Object.assign({}, ...bases, config, {
    compilerOptions: Object.assign({}, ...[...bases, own].map((each) => each.compilerOptions)),
    // These are not inherited.
    references: Array.isArray(own.references) ? own.references : undefined,
  }) as Config;
}

export function readConfig(configPath: string, read: Read = readText): Config {
  return readChain(configPath, read, []);
}

export function pluginEntryOf(
  configPath: string,
  read?: Read,
): Record<string, unknown> | undefined {
  return findPluginEntry(readConfig(configPath, read).compilerOptions?.plugins);
}

/** One that only lists other projects. */
export function isSolution(configPath: string, reads?: ReadLog): boolean {
  const { files, include, references } = readConfig(configPath, reads?.read);
  return (
    references !== undefined &&
    (files ?? include) !== undefined &&
    [...(files ?? []), ...(include ?? [])].length === 0
  );
}

/** A project and all that it references, each after those that it needs. */
export function withReferences(configPath: string, reads?: ReadLog): string[] {
  const ordered = new Set<string>();
  function visit(current: string, waiting: readonly string[]): void {
    const trail = [...waiting, current];
    if (waiting.includes(current))
      throw new SetupError(`project references form a cycle: ${trail.join(" -> ")}`);
    if (ordered.has(current)) return;
    for (const reference of readConfig(current, reads?.read).references ?? []) {
      if (typeof reference?.path !== "string")
        throw new SetupError(`cannot read ${current}: each reference needs a "path".`);
      const given = path.resolve(current, "..", reference.path.replaceAll("\\", "/"));
      visit(resolveConfig(given, reads?.isFile), trail);
    }
    ordered.add(current);
  }
  visit(configPath, []);
  return [...ordered];
}

/** Picks among a project and its references the one that lists a file. */
export function createConfigPicker(
  configPath: string,
  reads: ReadLog,
): (fileName: string) => string {
  // Most projects have none, and then a warm start parses nothing.
  if (!reads.read(configPath)?.includes("references")) return () => configPath;
  const paths = [...new Set([configPath, ...withReferences(configPath, reads)])].filter(
    (each) => !isSolution(each, reads),
  );
  const { createFilesMatcher } = load("get-tsconfig") as typeof import("get-tsconfig");
  const matchers = paths.map((each) =>
    createFilesMatcher({ path: each, config: readConfig(each, reads.read) }),
  );
  return (fileName) =>
    paths[matchers.findIndex((matches) => matches(fileName))] ?? paths[0] ?? configPath;
}

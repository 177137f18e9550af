// All that toolshape uses of the compiler's private API to keep rebuilds fresh.

import type ts from "typescript";
import { SetupError } from "../../model/options.js";

type FileDiagnostics = (
  file: ts.SourceFile,
  token?: ts.CancellationToken,
) => readonly ts.Diagnostic[];

interface BuildInfo {
  /** Only in an incremental build. */
  fileNames?: string[];
  root?: unknown[];
  errors?: true;
  pendingEmit?: false;
}

interface ProgramInternals {
  /** What the incremental builder asks, and caches, in place of `getSemanticDiagnostics`. */
  getBindAndCheckDiagnostics: FileDiagnostics;
  /** Set by the builder, for `.tsbuildinfo`. */
  getBuildInfo?: () => BuildInfo;
}

interface Versioned {
  /** A hash of the text, which only a watch or incremental build sets. */
  version?: string;
}

const STAMP = "+toolshape:";

function internalsOf(host: typeof ts, program: ts.Program): ProgramInternals {
  const internals = program as unknown as Partial<ProgramInternals>;
  if (typeof internals.getBindAndCheckDiagnostics === "function")
    return internals as ProgramInternals;
  throw new SetupError(
    `TypeScript ${host.version} lacks an internal that keeps schemas fresh. Use 5.9 or 6.0.`,
  );
}

export function isRebuildable(program: ts.Program): boolean {
  return program.getSourceFiles().some((file) => (file as Versioned).version !== undefined);
}

/** Whether a builder decides which files are emitted. It is known only once emitting has begun. */
export function hasBuilder(program: ts.Program): boolean {
  return (program as unknown as ProgramInternals).getBuildInfo !== undefined;
}

/** Makes the builder see a file as changed when its plan has, though its text has not. */
export function stampVersion(file: ts.SourceFile, hash: string): void {
  const versioned = file as Versioned;
  const [original] = versioned.version?.split(STAMP) ?? [];
  if (original !== undefined) versioned.version = hash === "" ? original : original + STAMP + hash;
}

export function addBuilderDiagnostics(
  host: typeof ts,
  program: ts.Program,
  extra: FileDiagnostics,
): void {
  const internals = internalsOf(host, program);
  const original = internals.getBindAndCheckDiagnostics;
  internals.getBindAndCheckDiagnostics = (file, token) => [
    ...original(file, token),
    ...extra(file),
  ];
}

export function isSolutionBuild(program: ts.Program): boolean {
  return program.getCompilerOptions().tscBuild === true;
}

/** An incremental build is marked as having errors. Any other has only its list of roots to spoil. */
function markedUnfinished(info: BuildInfo): BuildInfo {
  if (info.fileNames) return { ...info, errors: true, pendingEmit: false };
  return { ...info, root: [...(info.root ?? []), "./toolshape-looks-again"] };
}

/** `tsc -b` skips a project by its files' dates, but never one whose last build looks unfinished. */
export function preventSkipping(host: typeof ts, program: ts.Program): void {
  let original: ProgramInternals["getBuildInfo"];
  Object.defineProperty(internalsOf(host, program), "getBuildInfo", {
    configurable: true,
    set(value: typeof original) {
      original = value;
    },
    get: () => original && ((): BuildInfo => markedUnfinished(original?.() ?? {})),
  });
}

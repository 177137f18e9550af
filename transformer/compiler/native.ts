// TypeScript 7, whose checker runs in another process.

import fs from "node:fs";
import path from "node:path";
import type ts from "typescript";
import type * as Ast from "typescript7/ast";
import type * as Api from "typescript7/sync";
import type { Compiler, SourceFile } from "./compiler.js";
import { prefetch } from "./native-prefetch.js";
import { createQueries, nativeType, type NativeModules } from "./native-queries.js";

export type { NativeModules };

/** By tsconfig, the variants of its last program. They are of no use once there is a newer one. */
const variants = new WeakMap<Api.API, Map<string, Api.Snapshot[]>>();

export function createNativeCompiler(
  modules: NativeModules,
  api: Api.API,
  project: Api.Project,
  configPath: string,
): Compiler {
  const byConfig = variants.get(api) ?? new Map<string, Api.Snapshot[]>();
  for (const snapshot of byConfig.get(configPath) ?? []) snapshot.dispose();
  const snapshots: Api.Snapshot[] = [];
  variants.set(api, byConfig.set(configPath, snapshots));

  function compilerWith(own: Api.Project, texts: ReadonlyMap<string, string>): Compiler {
    return compilerOf(modules, api, own, configPath, (more) => {
      const all = new Map([...texts, ...more]);
      const { program } = project;
      const added = [...all.keys()].filter((name) => !program.getSourceFileMetadata(name));
      const snapshot = api.createSnapshot({
        fileSystem: modules.fs.createFileSystemLayer([...all]),
        createPrograms: [
          {
            rootFiles: [...program.getRootFileNames(), ...added],
            compilerOptions: program.getCompilerOptions(),
            options: { projectReferences: program.getProjectReferences() },
          },
        ],
      });
      snapshots.push(snapshot);
      return compilerWith(snapshot.operation.createdPrograms[0].getProject(), all);
    });
  }
  return compilerWith(project, new Map());
}

function compilerOf(
  modules: NativeModules,
  api: Api.API,
  project: Api.Project,
  configPath: string,
  withTexts: Compiler["withTexts"],
): Compiler {
  const { sync, ast } = modules;
  const { checker, program } = project;
  const { strict, strictNullChecks, allowJs, checkJs } = program.getCompilerOptions();
  const sourceFile = (name: string): SourceFile | undefined =>
    program.getSourceFile(name) as SourceFile | undefined;

  function filesMatching(patternFor: (fileName: string) => RegExp | undefined): SourceFile[] {
    const names = program.getSourceFileNames().filter(patternFor);
    const metadata = api.batch(...names.map((name) => program.getSourceFileMetadata.gen(name)));
    return names.flatMap((name, index) => {
      if (metadata[index]?.isDefaultLibrary) return [];
      // Fetching a file's syntax is costly, and no host holds unsaved text for a package's.
      const isOnDisk = name.includes("/node_modules/") && fs.existsSync(name);
      const text = isOnDisk ? fs.readFileSync(name, "utf8") : sourceFile(name)?.text;
      return (patternFor(name)?.test(text ?? "") && sourceFile(name)) || [];
    });
  }

  const queries = createQueries(modules, api, checker);

  const compiler: Compiler = {
    ...queries,
    SyntaxKind: ast.SyntaxKind as unknown as typeof ts.SyntaxKind,
    TypeFlags: sync.TypeFlags as unknown as typeof ts.TypeFlags,
    SymbolFlags: sync.SymbolFlags as unknown as typeof ts.SymbolFlags,
    ElementFlags: sync.ElementFlags as unknown as typeof ts.ElementFlags,
    root: path.dirname(configPath),
    hasStrictNullChecks: strictNullChecks ?? strict ?? true,
    allowsJs: Boolean(allowJs ?? checkJs),

    withTexts,
    sourceFile,
    filesMatching,
    // An unpaired surrogate arrives as one replacement character for each of its three bytes.
    isGarbled: (text) => text.includes("\uFFFD\uFFFD\uFFFD"),
    typeNodeOf: (declaration) => (declaration as ts.PropertySignature).type,
    prefetch: (calls) => prefetch(compiler, queries, sync, api, calls),
    isDefaultLibrary: (file) =>
      program.isSourceFileDefaultLibrary(file as unknown as Ast.SourceFile),
    // It reads a referenced project's sources, not its output.
    commentsErasedBy: () => undefined,
    textsOf: (template) => (template as Api.TemplateLiteralType).texts,
    valueOf: (literal) => (literal as Api.StringLiteralType).value,
    propertyOf: (type, name) =>
      queries.propertiesOf(type).find((property) => property.name === name),
    constraintOf: (generic) => checker.getBaseConstraintOfType(nativeType(generic)),
    awaited: (type) => checker.getAwaitedType(nativeType(type)) ?? type,
    widened: (type) => checker.getWidenedType(nativeType(type)),
    isUnresolved: (type) => nativeType(type).isErrorType(),
    isAssignable: (source, target) =>
      checker.isTypeAssignableTo(nativeType(source), nativeType(target)),
    isImpossible: (type) => Boolean(nativeType(type).getReducedType().flags & sync.TypeFlags.Never),
    print: (type) => checker.typeToString(nativeType(type)),
  };
  return compiler;
}

// Which files can bear on which. The declarations that a plan read are not enough: a barrel or an
// augmentation changes a type without declaring any of it.

import type ts from "typescript";
import type { Compiler, SourceFile } from "../compiler/compiler.js";

export interface Links {
  imports: readonly string[];
  /** It can change types in files that do not import it. */
  isAmbient: boolean;
}

interface FileFacts extends Links {
  /** The same object for as long as the file's text is the same. */
  source: SourceFile;
  /** The imports as they are written. */
  specifiers: string[];
}

export type ImportGraph = ReadonlyMap<string, FileFacts>;

/** Public in TypeScript 7, and there but undeclared before it. */
interface ModuleFacts {
  imports: readonly ts.StringLiteralLike[];
  moduleAugmentations: readonly ts.Node[];
  externalModuleIndicator: unknown;
}

export function importGraph(compiler: Compiler, files: readonly SourceFile[]): ImportGraph {
  const graph = new Map<string, FileFacts>();
  for (const file of files) {
    const { imports, moduleAugmentations, externalModuleIndicator } =
      file as unknown as ModuleFacts;
    // The compiler adds imports of its own, for helpers and JSX, which have no place in the text.
    const written = imports.filter(({ pos }) => pos >= 0);
    const targets = written.flatMap((name) => compiler.declarationsAt(name));
    const isScript = !externalModuleIndicator && !file.fileName.endsWith(".json");
    const isGlobalModule = file.statements.some(
      ({ kind }) => kind === compiler.SyntaxKind.NamespaceExportDeclaration,
    );
    graph.set(file.fileName, {
      source: file,
      specifiers: written.map(({ text }) => text),
      imports: targets.map((declaration) => declaration.getSourceFile().fileName),
      isAmbient: isScript || isGlobalModule || moduleAugmentations.length > 0,
    });
  }
  return graph;
}

/** Every file that can bear on the types in these. */
export function reachOf(graph: ReadonlyMap<string, Links>, names: Iterable<string>): Set<string> {
  const reached = new Set(names);
  for (const [name, { isAmbient }] of graph) if (isAmbient) reached.add(name);
  for (const name of reached)
    for (const target of graph.get(name)?.imports ?? []) reached.add(target);
  return reached;
}

/** These files and all that they can bear on, or undefined if that is every file. */
export function importersOf(graph: ImportGraph, names: Iterable<string>): Set<string> | undefined {
  const importers = new Map<string, Set<string>>();
  for (const [name, { imports }] of graph)
    for (const target of imports)
      importers.set(target, (importers.get(target) ?? new Set<string>()).add(name));
  const found = new Set(names);
  for (const name of found) {
    if (graph.get(name)?.isAmbient) return undefined;
    for (const importer of importers.get(name) ?? []) found.add(importer);
  }
  return found;
}

/** The files whose plans may differ, or undefined if any may. */
export function affectedFiles(before: ImportGraph, after: ImportGraph): Set<string> | undefined {
  const changed = [...before.keys()].filter((name) => !after.has(name));
  for (const [name, { source, imports }] of after) {
    const old = before.get(name);
    if (old?.source !== source || old.imports.join("\0") !== imports.join("\0")) changed.push(name);
  }
  return changed.some((name) => before.get(name)?.isAmbient)
    ? undefined
    : importersOf(after, changed);
}

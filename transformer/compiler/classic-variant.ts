// A TypeScript 5 or 6 program with other text in some files. `createProgram` would resolve every
// module again, run ts-patch's plugins, and write to the source files that it shares. So this
// makes only a checker, which takes compiler API that is there but undeclared.

import type ts from "typescript";
import { SetupError } from "../model/options.js";

/** What a program adds to each file that it has parsed. */
interface ProgramFile extends ts.SourceFile {
  path: string;
  resolvedPath: string;
  originalFileName: string;
  packageJsonScope: unknown;
  imports: readonly ts.Node[];
  moduleAugmentations: readonly ts.Node[];
  ambientModuleNames: readonly string[];
  setExternalModuleIndicator?: (file: ts.SourceFile) => void;
  /** On a second copy of a package, which stands for the first. */
  redirectInfo?: { redirectTarget: ts.SourceFile };
}

function moduleNamesIn(host: typeof ts, { statements }: ts.SourceFile | ts.ModuleBlock): ts.Node[] {
  return statements
    .filter(host.isModuleDeclaration)
    .flatMap(({ name, body }) => [
      name,
      ...(body && host.isModuleBlock(body) ? moduleNamesIn(host, body) : []),
    ]);
}

function parse(host: typeof ts, name: string, text: string, like?: ProgramFile): ts.SourceFile {
  const file = host.createSourceFile(name, text, {
    languageVersion: like?.languageVersion ?? host.ScriptTarget.Latest,
    impliedNodeFormat: like?.impliedNodeFormat,
    setExternalModuleIndicator: like?.setExternalModuleIndicator,
    jsDocParsingMode: host.JSDocParsingMode.ParseForTypeInfo,
  });
  const augmentations = like ? moduleNamesIn(host, like) : [];
  return Object.assign(file, {
    path: like?.path ?? name,
    resolvedPath: like?.resolvedPath ?? name,
    originalFileName: like?.originalFileName ?? name,
    packageJsonScope: like?.packageJsonScope,
    imports: like?.imports ?? [],
    ambientModuleNames: like?.ambientModuleNames ?? [],
    moduleAugmentations: moduleNamesIn(host, file).filter((_, index) =>
      like?.moduleAugmentations.includes(augmentations[index] as ts.Node),
    ),
  });
}

/** The new texts must import what the old ones do. */
export function withTexts(
  host: typeof ts,
  program: ts.Program,
  texts: ReadonlyMap<string, string>,
): ts.Program {
  const { createTypeChecker } = host as { createTypeChecker?: (of: ts.Program) => ts.TypeChecker };
  if (!createTypeChecker)
    throw new SetupError(`TypeScript ${host.version} lacks an internal that toolshape relies on.`);

  const parsed = new Map<string, ts.SourceFile>();
  for (const [name, text] of texts)
    parsed.set(name, parse(host, name, text, program.getSourceFile(name) as ProgramFile));
  const replace = (file: ts.SourceFile): ts.SourceFile =>
    parsed.get(((file as ProgramFile).redirectInfo?.redirectTarget ?? file).fileName) ?? file;
  const files = [...new Set([...program.getSourceFiles().map(replace), ...parsed.values()])];

  const variant: ts.Program = {
    ...program,
    getSourceFiles: () => files,
    getSourceFile(name) {
      const file = program.getSourceFile(name);
      return file ? replace(file) : parsed.get(name);
    },
    getTypeChecker: () => checker,
  };
  const checker = createTypeChecker(variant);
  return variant;
}

// TypeScript 7, whose checker runs in another process. Each question is a generator, so that
// `prefetch` can ask thousands in one message; the answers are then read one by one from memory.

import fs from "node:fs";
import path from "node:path";
import type ts from "typescript";
import type * as Ast from "typescript7/ast";
import type * as Fs from "typescript7/fs";
import type * as Api from "typescript7/sync";
import type {
  Compiler,
  Declared,
  IndexSignature,
  List,
  Node,
  Parameter,
  Property,
  Signature,
  SourceFile,
  Type,
} from "./compiler.js";
import { prefetch } from "./native-prefetch.js";

export interface NativeModules {
  sync: typeof Api;
  ast: typeof Ast;
  fs: typeof Fs;
}

export type Request<T> = Api.APIRequestGenerator<T>;

/** A question whose answer is kept. `ask` is its batchable form. */
export interface Query<Key, Answer> {
  (key: Key): Answer;
  ask(key: Key): Request<Answer>;
}

const nativeType = (type: Type): Api.Type => type as Api.Type;
const nativeNode = (node: Node): Ast.Node => node as unknown as Ast.Node;

function declarationsOf(symbol: Api.Symbol): Node[] {
  return symbol.declarations.map((handle) => handle.resolve() as unknown as Node);
}

/** Declarations are resolved on use, as each may fetch its whole file. */
class NativeSymbol implements Declared {
  #declarations: Node[] | undefined;

  constructor(readonly symbol: Api.Symbol) {}

  get name(): string {
    return this.symbol.name;
  }

  get flags(): number {
    return this.symbol.flags;
  }

  get declarations(): Node[] {
    return (this.#declarations ??= declarationsOf(this.symbol));
  }
}

class NativeProperty extends NativeSymbol implements Property {
  constructor(
    symbol: Api.Symbol,
    readonly type: () => Type,
    readonly origin: () => Declared | undefined,
  ) {
    super(symbol);
  }

  get hasSymbolKey(): boolean {
    return (this.symbol.escapedName as string).startsWith("__@");
  }
}

type Batched =
  | "typeAt"
  | "declarationsAt"
  | "symbolOf"
  | "partsOf"
  | "keysOf"
  | "listOf"
  | "propertiesOf"
  | "indexSignaturesOf"
  | "callSignaturesOf"
  | "isCallable";

export type Queries = {
  [Name in Batched]: Query<Parameters<Compiler[Name]>[0], ReturnType<Compiler[Name]>>;
} & { propertyTypes: Query<Type, readonly Type[]> };

function createQueries({ sync, ast }: NativeModules, api: Api.API, checker: Api.Checker): Queries {
  function query<Key, Answer>(request: (key: Key) => Request<Answer>): Query<Key, Answer> {
    const answers = new Map<Key, Answer>();
    function* ask(key: Key): Request<Answer> {
      if (!answers.has(key)) answers.set(key, yield* request(key));
      return answers.get(key) as Answer;
    }
    return Object.assign(
      (key: Key) => (answers.has(key) ? answers.get(key) : api.batch(ask(key))[0]) as Answer,
      { ask },
    );
  }

  const propertySymbols = query((type: Type) => nativeType(type).getProperties.gen());
  const propertyTypes = query(function* (type: Type): Request<readonly Type[]> {
    const symbols = yield* propertySymbols.ask(type);
    return symbols.length > 0 ? yield* checker.getTypeOfSymbol.gen(symbols) : [];
  });
  const awaitedResult = query(function* (signature: Api.Signature): Request<Type | undefined> {
    return yield* checker.getAwaitedType.gen(yield* signature.getReturnType.gen());
  });
  const typeOfSymbol = query((symbol: Api.Symbol) => checker.getTypeOfSymbol.gen(symbol));
  const toParameter = (symbol: Api.Symbol): Parameter => ({
    type: typeOfSymbol(symbol),
    declaration: symbol.valueDeclaration?.resolve() as unknown as Parameter["declaration"],
  });

  const propertiesOf = query(function* (type: Type): Request<readonly NativeProperty[]> {
    const symbols = yield* propertySymbols.ask(type);
    return symbols.map(
      (symbol, index) =>
        new NativeProperty(
          symbol,
          () => propertyTypes(type)[index] as Type,
          () => checker.getRootSymbols(symbol).map((root) => new NativeSymbol(root))[0],
        ),
    );
  });
  const symbolOf = query(function* (type: Type): Request<Declared | undefined> {
    const symbol = yield* nativeType(type).getSymbol.gen();
    return symbol && new NativeSymbol(symbol);
  });
  /** True where the syntax shows that there is no signature of any kind, which saves three questions. */
  const hasOnlyProperties = query(function* (type: Type): Request<boolean> {
    const declarations = (yield* symbolOf.ask(type))?.declarations.map(nativeNode) ?? [];
    const isPlain = (node: Ast.Node): boolean =>
      (ast.isTypeLiteralNode(node) ||
        (ast.isInterfaceDeclaration(node) && !node.heritageClauses)) &&
      node.members.every(
        (member) =>
          ast.isPropertySignatureDeclaration(member) && !ast.isComputedPropertyName(member.name),
      );
    return declarations.length > 0 && declarations.every(isPlain);
  });
  const callSignaturesOf = query(function* (type: Type): Request<readonly Signature[]> {
    const signatures: Signature[] = [];
    for (const signature of yield* nativeType(type).getCallSignatures.gen()) {
      const symbols = yield* signature.getParameters.gen();
      if (symbols[0]) yield* typeOfSymbol.ask(symbols[0]);
      signatures.push({
        declaration: signature.declaration?.resolve() as unknown as
          ts.SignatureDeclaration | undefined,
        firstParameter: symbols[0] && toParameter(symbols[0]),
        typeParameters: () => signature.getTypeParameters(),
        parameters: () => symbols.map(toParameter),
        awaitedResult: () => awaitedResult(signature),
      });
    }
    return signatures;
  });

  return {
    propertiesOf,
    propertyTypes,
    callSignaturesOf,
    typeAt: query((node: Node) => checker.getTypeAtLocation.gen(nativeNode(node))),
    declarationsAt: query(function* (name: Node): Request<readonly Node[]> {
      const node = nativeNode(name);
      let symbol = yield* ast.isShorthandPropertyAssignment(node.parent)
        ? checker.getShorthandAssignmentValueSymbol.gen(node.parent)
        : checker.getSymbolAtLocation.gen(node);
      if (symbol && symbol.flags & sync.SymbolFlags.Alias)
        symbol = yield* checker.getAliasedSymbol.gen(symbol);
      return symbol ? declarationsOf(symbol) : [];
    }),
    symbolOf,
    partsOf: query(function* (type: Type): Request<readonly Type[]> {
      const own = nativeType(type);
      return own.isStringMappingType()
        ? [yield* own.getTarget.gen()]
        : yield* (own as Api.UnionType).getTypes.gen();
    }),
    keysOf: query((type: Type) => (type as Api.MappedType).getConstraintType.gen()),
    listOf: query(function* (type: Type): Request<List | undefined> {
      const own = nativeType(type);
      if (!own.isTypeReference()) return undefined;
      const target = yield* own.getTarget.gen();
      const flags = target.isTupleTypeTarget() ? target.elementFlags : undefined;
      if (!flags && !(yield* checker.isArrayType.gen(own))) return undefined;
      const elements = (yield* checker.getTypeArguments.gen(own)).slice(0, flags?.length ?? 1);
      if (!target.isTupleTypeTarget()) return { elements };
      const labels = target.labeledElementDeclarations?.map(
        (label) => label?.resolve() as Node | undefined,
      );
      return { elements, flags, labels };
    }),
    indexSignaturesOf: query(function* (type: Type): Request<readonly IndexSignature[]> {
      if (yield* hasOnlyProperties.ask(type)) return [];
      return (yield* nativeType(type).getIndexInfos.gen()).map((info) => ({
        key: info.keyType,
        value: info.valueType,
        declaration: info.declaration?.resolve() as unknown as Node | undefined,
      }));
    }),
    isCallable: query(function* (type: Type): Request<boolean> {
      if (yield* hasOnlyProperties.ask(type)) return false;
      const own = nativeType(type);
      const [calls, constructs] = yield* sync.all(
        own.getCallSignatures.gen(),
        own.getConstructSignatures.gen(),
      );
      return calls.length + constructs.length > 0;
    }),
  };
}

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
    defaultOf: (parameter) =>
      (nativeNode(parameter) as Ast.TypeParameterDeclaration).defaultType as Node | undefined,
    textsOf: (template) => (template as Api.TemplateLiteralType).texts,
    valueOf: (literal) => (literal as Api.StringLiteralType).value,
    propertyOf: (type, name) =>
      queries.propertiesOf(type).find((property) => property.name === name),
    isUnresolved: (type) => nativeType(type).isErrorType(),
    isAssignable: (source, target) =>
      checker.isTypeAssignableTo(nativeType(source), nativeType(target)),
    isImpossible: (type) => Boolean(nativeType(type).getReducedType().flags & sync.TypeFlags.Never),
    print: (type) => checker.typeToString(nativeType(type)),
  };
  return compiler;
}

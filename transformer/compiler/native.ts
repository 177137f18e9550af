// TypeScript 7, whose checker runs in another process. Each question is a generator, so that
// `prefetch` can ask thousands in one message; the answers are then read one by one from memory.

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
  Property,
  Signature,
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
      const [first] = yield* signature.getParameters.gen();
      const parameter = first?.valueDeclaration?.resolve() as unknown as
        ts.ParameterDeclaration | undefined;
      signatures.push({
        declaration: signature.declaration?.resolve() as unknown as
          ts.SignatureDeclaration | undefined,
        firstParameter: first && { type: yield* typeOfSymbol.ask(first), declaration: parameter },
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
      return flags ? { elements, flags } : { elements };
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

export function createNativeCompiler(
  modules: NativeModules,
  api: Api.API,
  project: Api.Project,
  configPath: string,
): Compiler {
  const { sync, ast } = modules;
  const { checker, program } = project;
  const { strict, strictNullChecks } = program.getCompilerOptions();
  const queries = createQueries(modules, api, checker);

  const compiler: Compiler = {
    ...queries,
    SyntaxKind: ast.SyntaxKind as unknown as typeof ts.SyntaxKind,
    TypeFlags: sync.TypeFlags as unknown as typeof ts.TypeFlags,
    SymbolFlags: sync.SymbolFlags as unknown as typeof ts.SymbolFlags,
    ElementFlags: sync.ElementFlags as unknown as typeof ts.ElementFlags,
    root: path.dirname(configPath),
    hasStrictNullChecks: strictNullChecks ?? strict ?? true,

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

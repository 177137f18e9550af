// The questions for TypeScript 7's checker. Each is a generator, so that `prefetch` can ask
// thousands in one message; the answers are then read one by one from memory.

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
  Type,
} from "./compiler.js";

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

export const nativeType = (type: Type): Api.Type => type as Api.Type;
export const nativeNode = (node: Node): Ast.Node => node as unknown as Ast.Node;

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
} & {
  propertyTypes: Query<Type, readonly Type[]>;
  typesOfSignature: Query<Signature, { parameters: Type[]; result: Type | undefined }>;
};

export function createQueries(
  { sync, ast }: NativeModules,
  api: Api.API,
  checker: Api.Checker,
): Queries {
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
  const nativeSignatures = new Map<
    Signature,
    { signature: Api.Signature; symbols: readonly Api.Symbol[] }
  >();
  const callSignaturesOf = query(function* (type: Type): Request<readonly Signature[]> {
    const signatures: Signature[] = [];
    for (const signature of yield* nativeType(type).getCallSignatures.gen()) {
      const symbols = yield* signature.getParameters.gen();
      if (symbols[0]) yield* typeOfSymbol.ask(symbols[0]);
      const own: Signature = {
        declaration: signature.declaration?.resolve() as unknown as
          ts.SignatureDeclaration | undefined,
        firstParameter: symbols[0] && toParameter(symbols[0]),
        typeParameters: () => signature.getTypeParameters(),
        parameters: () => symbols.map(toParameter),
        awaitedResult: () => awaitedResult(signature),
      };
      signatures.push(own);
      nativeSignatures.set(own, { signature, symbols });
    }
    return signatures;
  });

  return {
    propertiesOf,
    propertyTypes,
    callSignaturesOf,
    typesOfSignature: query(function* (own: Signature) {
      const { signature, symbols } = nativeSignatures.get(own)!;
      const parameters = yield* sync.all(...symbols.map(typeOfSymbol.ask));
      return { parameters, result: yield* awaitedResult.ask(signature) };
    }),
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
      if (own.isSubstitutionType()) return [yield* own.getBaseType.gen()];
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

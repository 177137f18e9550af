import type ts from "typescript";

type Child =
  | "body"
  | "constraint"
  | "default"
  | "defaultType"
  | "dotDotDotToken"
  | "elementType"
  | "exprName"
  | "expression"
  | "falseType"
  | "indexType"
  | "initializer"
  | "left"
  | "literal"
  | "name"
  | "nameType"
  | "objectType"
  | "operatorToken"
  | "propertyName"
  | "qualifier"
  | "right"
  | "trueType"
  | "type"
  | "typeName"
  | "typeParameter"
  | "whenFalse"
  | "whenTrue";
type Children =
  | "arguments"
  | "elements"
  | "heritageClauses"
  | "members"
  | "modifiers"
  | "parameters"
  | "properties"
  | "statements"
  | "templateSpans"
  | "typeArguments"
  | "typeParameters"
  | "types";

/**
 * Syntax trees have the same structure on every compiler, though not the same `kind` numbers. Each
 * node has those of these fields that its kind has.
 */
export interface Node
  extends
    ts.Node,
    Readonly<Partial<Record<Child, Node | undefined>>>,
    Readonly<Partial<Record<Children, readonly Node[] | undefined>>> {
  readonly parent: Node;
  readonly text?: string | undefined;
  readonly operator?: number;
  readonly token?: number;
  readonly isTypeOf?: boolean;
}
export type SourceFile = ts.SourceFile;

/** The property by which the runtime's declarations mark `tool`, `toolsOf`, `schemaOf` and `mcpResult`. */
export const BRAND = "~toolshape";

export interface Type {
  readonly flags: number;
}

export interface Declared {
  readonly name: string;
  readonly flags: number;
  readonly declarations: readonly Node[];
}

export interface Property extends Declared {
  readonly hasSymbolKey: boolean;
  type(): Type;
  /** The property that mapped types made this one from, which they may have renamed. */
  origin(): Declared | undefined;
}

export interface IndexSignature {
  readonly key: Type;
  readonly value: Type;
  readonly declaration: Node | undefined;
}

export interface Parameter {
  readonly type: Type;
  readonly declaration: ts.ParameterDeclaration | undefined;
}

export interface Signature {
  readonly declaration: ts.SignatureDeclaration | undefined;
  readonly firstParameter: Parameter | undefined;
  parameters(): readonly Parameter[];
  typeParameters(): readonly Type[];
  awaitedResult(): Type | undefined;
}

/** An array has one element and no flags; a tuple has `ElementFlags` for each. */
export interface List {
  readonly elements: readonly Type[];
  readonly flags?: readonly number[];
  /** The named tuple members or the parameters that a tuple's elements were declared as. */
  readonly labels?: readonly (Node | undefined)[] | undefined;
}

/** All that `read/` asks of a compiler. It answers questions and holds no rule about types. */
export interface Compiler {
  readonly SyntaxKind: typeof ts.SyntaxKind;
  readonly TypeFlags: typeof ts.TypeFlags;
  readonly SymbolFlags: typeof ts.SymbolFlags;
  readonly ElementFlags: typeof ts.ElementFlags;
  /** The folder of the project's tsconfig. */
  readonly root: string;
  readonly hasStrictNullChecks: boolean;
  readonly allowsJs: boolean;

  /** Announces the calls that are about to be read, so that questions can be batched. */
  prefetch?(calls: readonly ts.CallExpression[]): void;

  /** The same program with other text in these files. One that is new is a global script. */
  withTexts(texts: ReadonlyMap<string, string>): Compiler;
  sourceFile(fileName: string): SourceFile | undefined;
  /** The files whose text matches the pattern for their name, apart from the standard library. */
  filesMatching(patternFor: (fileName: string) => RegExp | undefined): SourceFile[];
  /** Whether a literal or a name may have lost characters on its way from the compiler. */
  isGarbled(text: string): boolean;

  isDefaultLibrary(file: SourceFile): boolean;
  /** The tsconfig of the referenced project that wrote this file without comments, if one did. */
  commentsErasedBy(file: SourceFile): string | undefined;

  /** A declaration's annotation, which in JavaScript stands in a comment. */
  typeNodeOf(declaration: Node): Node | undefined;
  typeAt(node: Node): Type;
  /** What a name refers to, through imports and re-exports. */
  declarationsAt(name: Node): readonly Node[];

  symbolOf(type: Type): Declared | undefined;
  /** A union's or an intersection's members, a template's placeholders, or a string mapping's argument. */
  partsOf(type: Type): readonly Type[];
  textsOf(template: Type): readonly string[];
  valueOf(literal: Type): string | number | boolean;
  /** The type that a mapped type takes its keys from. */
  keysOf(mapped: Type): Type | undefined;
  /** The widest type that a generic one can stand for, unless that is `unknown`. */
  constraintOf(generic: Type): Type | undefined;
  /** What `await` makes of it. */
  awaited(type: Type): Type;
  /** As a variable would have it: an object literal then takes more keys, and `{}` absorbs a union. */
  widened(type: Type): Type;
  listOf(type: Type): List | undefined;
  propertiesOf(type: Type): readonly Property[];
  propertyOf(type: Type, name: string): Property | undefined;
  indexSignaturesOf(type: Type): readonly IndexSignature[];
  callSignaturesOf(type: Type): readonly Signature[];
  isCallable(type: Type): boolean;
  isUnresolved(type: Type): boolean;
  isAssignable(source: Type, target: Type): boolean;
  /** True of an intersection whose sides contradict each other. */
  isImpossible(type: Type): boolean;
  print(type: Type): string;
}

/** A union's members, or else the type alone. */
export function membersOf(compiler: Compiler, type: Type): readonly Type[] {
  const { Union, Substitution } = compiler.TypeFlags;
  const members = type.flags & (Union | Substitution) ? compiler.partsOf(type) : [type];
  // `NoInfer<T>` stays in a type as a substitution, and means `T`.
  return members.some(({ flags }) => flags & (Union | Substitution))
    ? [...new Set(members.flatMap((member) => membersOf(compiler, member)))]
    : members;
}

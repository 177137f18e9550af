// TypeScript 5 and 6, whose checker runs in this process.

import path from "node:path";
import type ts from "typescript";
import { mapEach } from "../model/map-each.js";
import { withTexts } from "./classic-variant.js";
import type { Compiler, Parameter, Property, Signature, Type } from "./compiler.js";

function own(type: Type): ts.Type {
  return type as ts.Type;
}

export function referencedProjects(program: ts.Program): ts.ResolvedProjectReference[] {
  const projects = new Set(program.getResolvedProjectReferences());
  for (const project of projects) for (const next of project?.references ?? []) projects.add(next);
  return [...projects].filter((project) => project !== undefined);
}

export function declarationOutputs(
  host: typeof ts,
  { commandLine }: ts.ResolvedProjectReference,
): string[] {
  return commandLine.fileNames
    .flatMap((name) =>
      /\.d\.[cm]?ts$/.test(name) ? [] : host.getOutputFileNames(commandLine, name, false),
    )
    .filter((name) => /\.d\.[cm]?ts$/.test(name));
}

export function createClassicCompiler(host: typeof ts, program: ts.Program): Compiler {
  const checker = program.getTypeChecker();
  const { configFilePath, strict, strictNullChecks, allowJs, checkJs } =
    program.getCompilerOptions();
  const erasers = new Map(
    referencedProjects(program)
      .filter(({ commandLine }) => commandLine.options.removeComments)
      .flatMap((project) =>
        declarationOutputs(host, project).map((name) => [name, project.sourceFile.fileName]),
      ),
  );

  const properties = new Map<Type, Property[]>();
  const toProperty = (symbol: ts.Symbol): Property => ({
    name: symbol.name,
    flags: symbol.flags,
    declarations: symbol.declarations ?? [],
    hasSymbolKey: (symbol.escapedName as string).startsWith("__@"),
    type: () => checker.getTypeOfSymbol(symbol),
    origin: () => checker.getRootSymbols(symbol).map(toProperty)[0],
  });

  const toParameter = (symbol: ts.Symbol): Parameter => ({
    type: checker.getTypeOfSymbol(symbol),
    declaration: symbol.valueDeclaration as ts.ParameterDeclaration | undefined,
  });

  function toSignature(signature: ts.Signature): Signature {
    const [first] = signature.parameters;
    return {
      declaration: signature.declaration as ts.SignatureDeclaration | undefined,
      firstParameter: first && toParameter(first),
      typeParameters: () => signature.typeParameters ?? [],
      parameters: () => signature.parameters.map(toParameter),
      awaitedResult: () => checker.getAwaitedType(signature.getReturnType()),
    };
  }

  return {
    SyntaxKind: host.SyntaxKind,
    TypeFlags: host.TypeFlags,
    SymbolFlags: host.SymbolFlags,
    ElementFlags: host.ElementFlags,
    root: path.resolve(typeof configFilePath === "string" ? path.dirname(configFilePath) : "."),
    // `strict` is on by default from TypeScript 6.
    hasStrictNullChecks: strictNullChecks ?? strict ?? parseInt(host.version) >= 6,
    allowsJs: Boolean(allowJs ?? checkJs),

    withTexts: (texts) => createClassicCompiler(host, withTexts(host, program, texts)),
    sourceFile: (fileName) => program.getSourceFile(fileName),
    filesMatching: (patternFor) =>
      program
        .getSourceFiles()
        .filter(
          (file) =>
            !program.isSourceFileDefaultLibrary(file) && patternFor(file.fileName)?.test(file.text),
        ),
    isGarbled: () => false,

    isDefaultLibrary: (file) => program.isSourceFileDefaultLibrary(file),
    commentsErasedBy: (file) => erasers.get(file.fileName),
    typeNodeOf(declaration) {
      const { type } = declaration as ts.PropertySignature;
      if (type || !(declaration.flags & host.NodeFlags.JavaScriptFile)) return type;
      const { typeExpression } = declaration as ts.JSDocTypedefTag;
      const written =
        typeExpression ??
        (host.isFunctionLike(declaration)
          ? host.getJSDocReturnType(declaration)
          : host.getJSDocType(declaration));
      return written && host.isJSDocTypeExpression(written) ? written.type : written;
    },
    typeAt(node) {
      // The checker would resolve the call around it, for a contextual type that it does not need.
      const isAnnotated =
        host.isArrowFunction(node) && node.type && node.parameters.every(({ type }) => type);
      const symbol = isAnnotated && checker.getSymbolAtLocation(node.equalsGreaterThanToken);
      return symbol ? checker.getTypeOfSymbol(symbol) : checker.getTypeAtLocation(node);
    },
    declarationsAt(name) {
      const symbol = host.isShorthandPropertyAssignment(name.parent)
        ? checker.getShorthandAssignmentValueSymbol(name.parent)
        : checker.getSymbolAtLocation(name);
      const target =
        symbol && symbol.flags & host.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return target?.declarations ?? [];
    },
    symbolOf(type) {
      const symbol = own(type).getSymbol();
      return (
        symbol && {
          name: symbol.name,
          flags: symbol.flags,
          declarations: symbol.declarations ?? [],
        }
      );
    },
    partsOf(type) {
      if (type.flags & host.TypeFlags.StringMapping) return [(type as ts.StringMappingType).type];
      if (type.flags & host.TypeFlags.Substitution) return [(type as ts.SubstitutionType).baseType];
      return (type as ts.UnionType).types;
    },
    textsOf: (template) => (template as ts.TemplateLiteralType).texts,
    valueOf: (literal) =>
      literal.flags & host.TypeFlags.BooleanLiteral
        ? checker.typeToString(own(literal)) === "true"
        : (literal as ts.StringLiteralType).value,
    keysOf(mapped) {
      // Resolving the members fills in this field, which has no public getter.
      checker.getPropertiesOfType(own(mapped));
      return Reflect.get(mapped, "constraintType") as Type | undefined;
    },
    constraintOf: (generic) => checker.getBaseConstraintOfType(own(generic)),
    awaited: (type) => checker.getAwaitedType(own(type)) ?? type,
    widened: (type) => checker.getWidenedType(own(type)),
    listOf(type) {
      const isTuple = checker.isTupleType(own(type));
      if (!isTuple && !checker.isArrayType(own(type))) return undefined;
      const elements = checker.getTypeArguments(type as ts.TypeReference);
      if (!isTuple) return { elements: elements.slice(0, 1) };
      const { elementFlags: flags, labeledElementDeclarations: labels } = (
        type as ts.TupleTypeReference
      ).target;
      return { elements: elements.slice(0, flags.length), flags, labels };
    },
    propertiesOf(type) {
      const known =
        properties.get(type) ?? mapEach(checker.getPropertiesOfType(own(type)), toProperty);
      properties.set(type, known);
      return known;
    },
    propertyOf(type, name) {
      const symbol = checker.getPropertyOfType(own(type), name);
      return symbol && toProperty(symbol);
    },
    indexSignaturesOf: (type) =>
      mapEach(checker.getIndexInfosOfType(own(type)), (info) => ({
        key: info.keyType,
        value: info.type,
        declaration: info.declaration,
      })),
    callSignaturesOf: (type) => own(type).getCallSignatures().map(toSignature),
    isCallable: (type) =>
      own(type).getCallSignatures().length + own(type).getConstructSignatures().length > 0,
    isUnresolved: (type) =>
      ["error", "unresolved"].includes(Reflect.get(type, "intrinsicName") as string),
    isAssignable: (source, target) => checker.isTypeAssignableTo(own(source), own(target)),
    isImpossible: (type) => checker.isTypeAssignableTo(own(type), checker.getNeverType()),
    print: (type) => checker.typeToString(own(type)),
  };
}

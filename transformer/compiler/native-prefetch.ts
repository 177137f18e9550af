// Asks ahead, a level of all the types at a time, what reading these calls is likely to ask.
// It affects speed alone: whatever it misses is asked later, one question at a time.

import type ts from "typescript";
import type * as Api from "typescript7/sync";
import { BRAND, type Compiler, type Node, type Type } from "./compiler.js";
import type { Queries, Request } from "./native-queries.js";
import { plainEntriesOf, referencedName, valueNodeOf } from "./syntax.js";

/** An ever-expanding generic has no last level. */
const MAX_LEVELS = 40;
const MAX_INSTANCES = 2000;
const BATCH_SIZE = 2000;

export function prefetch(
  compiler: Compiler,
  queries: Queries,
  sync: typeof Api,
  api: Api.API,
  calls: readonly ts.CallExpression[],
): void {
  const { TypeFlags, SymbolFlags, SyntaxKind } = compiler;
  const seen = new Set<Type | Node>();
  const instances = new Map<Node | undefined, number>();
  let next: Request<void>[] = calls.map(visitCall);

  function addType(type: Type | undefined): void {
    if (!type || seen.has(type)) return;
    seen.add(type);
    if (type.flags & TypeFlags.Object) next.push(visitObject(type));
    else if (type.flags & (TypeFlags.UnionOrIntersection | TypeFlags.TemplateLiteral))
      next.push(visitParts(type));
  }

  function addSyntax(node: Node | undefined): void {
    // A literal's members are reached through its type, and only if they are needed.
    if (!node || node.kind === SyntaxKind.TypeLiteral || node.kind === SyntaxKind.FunctionType)
      return;
    const isReference =
      node.kind === SyntaxKind.TypeReference ||
      node.kind === SyntaxKind.ExpressionWithTypeArguments;
    const name = isReference && referencedName(node);
    if (name && !seen.has(name)) next.push(visitName(name));
    if (name) seen.add(name);
    node.forEachChild(addSyntax);
  }

  function* visitName(name: Node): Request<void> {
    for (const declaration of yield* queries.declarationsAt.ask(name)) {
      if (seen.has(declaration)) continue;
      seen.add(declaration);
      if (declaration.kind === SyntaxKind.TypeAliasDeclaration) addSyntax(declaration.type);
      if (declaration.kind === SyntaxKind.InterfaceDeclaration)
        declaration.heritageClauses?.forEach(addSyntax);
      if (declaration.kind === SyntaxKind.EnumDeclaration) {
        yield* sync.all(...(declaration as ts.EnumDeclaration).members.map(queries.typeAt.ask));
      }
    }
  }

  function* visitParts(type: Type): Request<void> {
    (yield* queries.partsOf.ask(type)).forEach(addType);
    if (type.flags & TypeFlags.Intersection) yield* visitMembers(type);
  }

  function* visitObject(type: Type): Request<void> {
    const list = yield* queries.listOf.ask(type);
    if (list) return list.elements.forEach(addType);
    const symbol = yield* queries.symbolOf.ask(type);
    const isCallable = yield* queries.isCallable.ask(type);
    if (isCallable || (symbol && symbol.flags & SymbolFlags.Variable)) return;
    const declaration = symbol?.declarations[0];
    const count = (instances.get(declaration) ?? 0) + 1;
    instances.set(declaration, count);
    if (count > MAX_INSTANCES) return;
    if (declaration?.kind === SyntaxKind.MappedType) addType(yield* queries.keysOf.ask(type));
    yield* visitMembers(type);
  }

  function* visitMembers(type: Type): Request<void> {
    const properties = yield* queries.propertiesOf.ask(type);
    const indexes = yield* queries.indexSignaturesOf.ask(type);
    if (properties.some(({ flags }) => flags & SymbolFlags.Method)) return;
    (yield* queries.propertyTypes.ask(type)).forEach(addType);
    for (const { value } of indexes) addType(value);
    for (const { declarations } of properties)
      for (const each of declarations) addSyntax(each.type);
  }

  function* visitHandler(handler: Type, hasOwnInput: boolean): Request<void> {
    for (const signature of yield* queries.callSignaturesOf.ask(handler)) {
      const { parameters, result } = yield* queries.typesOfSignature.ask(signature);
      addType(result);
      addSyntax(signature.declaration?.type);
      if (hasOwnInput) continue;
      parameters.forEach(addType);
      signature.declaration?.parameters.forEach(({ type }) => addSyntax(type));
    }
  }

  /** The members that a `toolsOf` call seems to take: those that are tagged, or that it names. */
  function* visitSource(call: ts.CallExpression, source: Node): Request<void> {
    const textOf = (node: Node): string => node.getSourceFile().text.slice(node.pos, node.end);
    const type = yield* queries.typeAt.ask(source);
    const types = yield* queries.propertyTypes.ask(type);
    for (const [index, { name, declarations }] of (yield* queries.propertiesOf.ask(
      type,
    )).entries()) {
      const isTaken =
        textOf(call).includes(name) || declarations.some((each) => textOf(each).includes("@tool"));
      if (isTaken) next.push(visitHandler(types[index] as Type, false));
    }
  }

  function* visitCall(call: ts.CallExpression): Request<void> {
    const callee = yield* queries.typeAt.ask(call.expression);
    const properties =
      callee.flags & TypeFlags.Object ? yield* queries.propertiesOf.ask(callee) : [];
    const index = properties.findIndex(({ name }) => name === BRAND);
    if (index < 0) return;
    const brand = (yield* queries.propertyTypes.ask(callee))[index] as Type;
    const argument = call.arguments[0];
    if (!argument) return addType(yield* queries.typeAt.ask(call.typeArguments?.[0] as Node));
    if (compiler.valueOf(brand) === "toolsOf") return yield* visitSource(call, argument);

    const entries = plainEntriesOf(compiler, argument);
    const values = [...(entries?.values() ?? [argument])].map(valueNodeOf);
    yield* sync.all(...values.map(queries.typeAt.ask));
    for (const value of values)
      if (value.kind === SyntaxKind.Identifier) next.push(visitName(value));
    const execute = entries ? entries.get("execute") : argument;
    let handler = execute && queries.typeAt(valueNodeOf(execute));
    if (handler && !entries && !(yield* queries.isCallable.ask(handler))) {
      yield* queries.propertyTypes.ask(handler);
      yield* queries.propertiesOf.ask(handler);
      handler = compiler.propertyOf(handler, "execute")?.type();
    }
    if (handler) yield* visitHandler(handler, entries?.has("input") === true);
  }

  for (let level = 0; level < MAX_LEVELS && next.length > 0; level++) {
    const requests = next;
    next = [];
    for (let start = 0; start < requests.length; start += BATCH_SIZE)
      api.batch(...requests.slice(start, start + BATCH_SIZE));
  }
}

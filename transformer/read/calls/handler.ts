// Reads a handler into the parts of a draft: its input, its output, and its comments' faults.

import type ts from "typescript";
import { type Node, type Signature, type Type } from "../../compiler/compiler.js";
import { isInJavaScript } from "../../compiler/syntax.js";
import { faultsOn, unreadFaults, type Doc } from "../../model/doc.js";
import { faultyPart, type DraftPart } from "../../model/draft.js";
import type { Finding } from "../../model/finish.js";
import { mapEach } from "../../model/map-each.js";
import { faults, isFault, type Fault, type Part } from "../../model/problems.js";
import { changeField, isObjectRoot, withoutNotes, withParameterDoc } from "../../model/root.js";
import { emptyObject, type Shape } from "../../model/shape.js";
import { memoize, nameOf, siteOf, type Context } from "../context.js";
import type { MarkedProgram } from "../marked/program.js";
import type { HandlerComment } from "./metadata.js";
import type { Position } from "../position.js";
import type { TypeReader } from "../reader.js";
import { dataOf } from "./results.js";
import { computed, type Constituent } from "../written/constituent.js";

export interface Handler {
  /** Where a fault is reported that has no property to point at. */
  node: Node;
  signature: Signature;
  counterpart(program: MarkedProgram): Signature | Fault;
  comments: readonly HandlerComment[];
  /** The `@param` comments that have found what they describe. */
  used: Set<Doc>;
}

/** Where a declaration is, unless that is the line on which its fault is reported. */
export function causeAt(
  context: Context,
  declaration: Node | undefined,
  reported: Node,
): DraftPart["cause"] {
  const lineOf = (node: Node): string => context.describe(node).replace(/,\d+\)$/, "");
  return () =>
    declaration && lineOf(declaration) !== lineOf(reported)
      ? context.describe(declaration)
      : undefined;
}

/** `node` is the type as it is written, and `fallback` the syntax that leads to it otherwise. */
export function rootAt(
  { context, walker }: TypeReader,
  members: readonly Type[],
  node: Node | undefined,
  fallback: Node,
  counterpart: Position["counterpart"],
  written: readonly Constituent[] = node ? walker.at(node) : computed(),
): Position {
  const isUnbound = !node || context.isGeneric(node);
  const inLibrary = node !== undefined && context.isInPackage(node);
  return {
    members,
    written,
    counterpart,
    role: "root",
    inLibrary,
    isUnbound,
    anchor: isUnbound || inLibrary ? fallback : node,
  };
}

export function readPart(
  reader: TypeReader,
  part: Part,
  position: Position | Fault,
  cause?: DraftPart["cause"],
): DraftPart {
  if (!reader.context.compiler.hasStrictNullChecks) return faultyPart(part, faults.looseNulls());
  if (isFault(position)) return faultyPart(part, position, cause);
  const read = reader.root(position);
  return "kind" in read
    ? { part, shape: read, findings: [], cause }
    : { part, findings: [read], cause };
}

/** A wrapper passes its handler's parameters on as `...args: Args`. Those are as good as named. */
function firstTypeOf({ compiler }: Context, { firstParameter }: Signature): Type | undefined {
  const isRest = firstParameter?.declaration?.dotDotDotToken;
  return isRest ? compiler.listOf(firstParameter.type)?.elements[0] : firstParameter?.type;
}

/** A parameter's own annotation spares the marked program from checking the whole call. */
export function parameterCounterpart(
  context: Context,
  handler: Handler,
  annotation: Node | undefined,
  typeIn: (context: Context, signature: Signature) => Type | undefined,
): Position["counterpart"] {
  return memoize((program) => {
    if (annotation && !isInJavaScript(annotation) && !context.isGeneric(annotation))
      return program.membersAt(annotation.parent);
    const own = handler.counterpart(program);
    return isFault(own) ? undefined : program.membersOf(typeIn(program.context, own));
  });
}

/** Undefined where the handler takes no arguments. */
function inputPosition(reader: TypeReader, handler: Handler): Position | Fault | undefined {
  const { context } = reader;
  const { compiler } = context;
  const { signature } = handler;
  if (!signature.firstParameter) return undefined;
  const { type, declaration } = signature.firstParameter;
  const node = declaration && compiler.typeNodeOf(declaration);
  const isInline = signature.declaration === handler.node;

  if (declaration?.dotDotDotToken) {
    const flags = compiler.listOf(type)?.flags;
    const isPassedOn = !isInline && node?.kind === compiler.SyntaxKind.TypeReference && flags;
    if (!isPassedOn || (flags[0] ?? 0) & compiler.ElementFlags.Variable)
      return faults.restParameter();
  } else if (declaration && !node && !declaration.initializer) {
    const isVague = type.flags & (compiler.TypeFlags.Any | compiler.TypeFlags.Unknown);
    const isPattern = declaration.name.kind === compiler.SyntaxKind.ObjectBindingPattern;
    const isFromPattern =
      isPattern && compiler.symbolOf(type) === undefined && type.flags & compiler.TypeFlags.Object;
    if (isInline || isVague || isFromPattern) return faults.untypedParameter();
  }
  const first = firstTypeOf(context, signature);
  const written = declaration?.dotDotDotToken ? undefined : node;
  const counterpart = parameterCounterpart(context, handler, written, firstTypeOf);
  return first && rootAt(reader, context.membersOf(first), written, handler.node, counterpart);
}

/** Applies each `@param` for which `keysOf` gives the way to a field. */
export function withParameterDocs(
  handler: Handler,
  draft: Shape,
  keysOf: (path: string[], on: Node) => string[],
): Shape {
  let shape = draft;
  for (const { doc, declaration } of handler.comments) {
    for (const [name, own] of doc.parameters ?? []) {
      const keys = keysOf(name.replaceAll("[]", "").split("."), declaration);
      const changed =
        keys.length > 0 && changeField(shape, keys, (field) => withParameterDoc(field, own));
      if (changed) handler.used.add(own);
      shape = changed || shape;
    }
  }
  return shape;
}

/** Tags on the parameter that takes the whole input, or on the names that it is taken apart into. */
function unreadOn(
  { context, comments }: TypeReader,
  parameter: ts.ParameterDeclaration,
): Finding[] {
  const { elements = [] } = parameter.name as Partial<ts.ObjectBindingPattern>;
  return [parameter, ...elements].flatMap((node) => {
    const doc = comments.docOf(node);
    const found =
      doc && !context.isTolerated(node)
        ? unreadFaults(doc, "in the handler's parameter list", "anything")
        : [];
    return found.map((fault) => ({
      fault,
      path: node === parameter ? [] : [nameOf(node) ?? ""],
      site: () => siteOf(node),
    }));
  });
}

/** The input of a handler that takes it as one object. */
export function readInput(reader: TypeReader, handler: Handler): DraftPart {
  const { context } = reader;
  const { compiler, options } = context;
  const { firstParameter } = handler.signature;
  const position = inputPosition(reader, handler);
  const members = position && !isFault(position) ? position.members : [];
  const kinds = mapEach(members, (member) => reader.classify(member).kind).filter(
    (kind) => kind !== "undefined",
  );
  // As the whole input, `{}` and `void` say that the handler needs nothing.
  if (!position || (!isFault(position) && kinds.every((kind) => kind === "not null")))
    return { part: "input", shape: emptyObject(), findings: [] };

  const cause = causeAt(context, firstParameter?.declaration, handler.node);
  const read = readPart(reader, "input", position, cause);
  if (!read.shape) return read;
  if (firstParameter?.declaration)
    read.findings.push(...unreadOn(reader, firstParameter.declaration));
  const isAnyObject = kinds.join() === "any object" && options.types === "full";
  const draft: Shape = isAnyObject
    ? { ...emptyObject(), rest: { kind: "unknown" } }
    : withoutNotes(read.shape);
  if (kinds.every((kind) => kind === "object") && draft.kind === "flagged")
    return { ...read, shape: draft };
  if (!isObjectRoot(draft))
    return faultyPart(
      "input",
      faults.notAnObject(compiler.print(firstParameter?.type as Type)),
      cause,
    );
  if (options.types === "basic")
    return kinds.length > 1
      ? faultyPart("input", faults.needsFullTypes("a union"), cause)
      : { ...read, shape: draft };

  const shape = withParameterDocs(handler, draft, ([first = "", ...keys], on) => {
    const parameters =
      (on as ts.SignatureDeclaration).parameters ?? handler.signature.declaration?.parameters ?? [];
    const [own, ...others] = [...parameters].map(nameOf).filter((name) => name !== "this");
    if (others.includes(first)) return [];
    // The keys of a destructured parameter may be documented by their own names.
    return keys.length > 0 || own !== undefined ? keys : [first];
  });
  return { ...read, shape };
}

/** Undefined where the handler returns no structured data. */
export function readOutput(reader: TypeReader, handler: Handler): DraftPart | undefined {
  const { context, walker } = reader;
  const { declaration } = handler.signature;
  const data = dataOf(context, reader.classify, handler.signature);
  if (!data) return undefined;
  const node = declaration && context.compiler.typeNodeOf(declaration);
  const counterpart: Position["counterpart"] = (program) => {
    const own = handler.counterpart(program);
    const marked = isFault(own) ? undefined : dataOf(program.context, program.classify, own);
    return isFault(marked) ? undefined : marked;
  };
  const position = isFault(data)
    ? data
    : rootAt(
        reader,
        data,
        node,
        handler.node,
        counterpart,
        node && walker.awaited(walker.at(node)),
      );
  const read = readPart(reader, "output", position, causeAt(context, declaration, handler.node));
  return { ...read, shape: read.shape && withoutNotes(read.shape) };
}

/** What is wrong with a handler's comments. With an explicit input, a constraint there is its author's own affair. */
export function commentFaults(
  { context }: TypeReader,
  { comments, used, node }: Pick<Handler, "comments" | "used" | "node">,
  isInferring: boolean,
): DraftPart[] {
  return comments.flatMap(({ doc, declaration }) => {
    if (context.isTolerated(declaration)) return [];
    const unused = [...(doc.parameters?.values() ?? [])].filter((each) => !used.has(each));
    const constraints = [doc, ...unused].flatMap((each) => each.constraints);
    const own = [
      ...faultsOn(doc, "handler"),
      ...unused.flatMap((each) => faultsOn(each, "handler")),
    ];
    const found =
      constraints.length === 0 ? own : isInferring ? constraints.map(faults.tagOnHandler) : [];
    return found.map((fault) => faultyPart("handler", fault, causeAt(context, declaration, node)));
  });
}

// What reading a handler's input and reading its result have in common.

import type { Node, Signature, Type } from "../../compiler/compiler.js";
import { isInJavaScript } from "../../compiler/syntax.js";
import { faultsOn, type Doc } from "../../model/doc.js";
import { faultyPart, type DraftPart } from "../../model/draft.js";
import { faults, isFault, type Fault, type Part } from "../../model/problems.js";
import { changeField, withParameterDoc } from "../../model/root.js";
import type { Shape } from "../../model/shape.js";
import { memoize, type Context } from "../context.js";
import type { MarkedProgram } from "../marked/program.js";
import type { Position, Reading } from "../position.js";
import type { TypeReader } from "../reader.js";
import { computed, type Constituent } from "../written/constituent.js";
import type { HandlerComment } from "./metadata.js";
import type { Settings } from "./settings.js";

export interface Handler {
  /** Where a fault is reported that has no property to point at. */
  node: Node;
  /** The members of its type: several for `flag ? a : b`. */
  types: readonly Type[];
  /** Those members in a marked program. */
  counterpart(program: MarkedProgram): readonly Type[];
  settings: Settings;
  comments: readonly HandlerComment[];
  /** The `@param` comments that have found what they describe. */
  used: Set<Doc>;
}

export function signaturesOf({ compiler }: Context, types: readonly Type[]): Signature[] {
  return types.flatMap((type) => compiler.callSignaturesOf(type));
}

/** The one signature by which a function's input is read. */
export function signatureOf(context: Context, types: readonly Type[]): Signature | Fault {
  const [first, ...others] = signaturesOf(context, types);
  if (!first) return faults.unreadableHandler();
  // `flag ? a : b` is as good as one function, if both take the same type.
  const isSame = (other: Signature): boolean =>
    other.firstParameter?.type === first.firstParameter?.type;
  return others.length === 0 || (others.length === types.length - 1 && others.every(isSame))
    ? first
    : faults.overloads();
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

/** `node` is the type as it is written, if it is. */
export function rootAt(
  { context, walker }: TypeReader,
  members: readonly Type[],
  node: Node | undefined,
  counterpart: Position["counterpart"],
  written: readonly Constituent[] = node ? walker.at(node) : computed(),
): Position {
  const inLibrary = node !== undefined && context.isInPackage(node);
  return { members, written, counterpart, role: "root", inLibrary };
}

export function readPart(
  reader: TypeReader,
  part: Part,
  position: Position | Fault,
  reading: Reading,
  cause?: DraftPart["cause"],
): DraftPart {
  // A result that is null against its type is sent as it is, so it needs no exact nulls.
  if (!reader.context.compiler.hasStrictNullChecks && reading.direction !== "result")
    return faultyPart(part, faults.looseNulls());
  if (isFault(position)) return faultyPart(part, position, cause);
  const read = reader.root(position, reading);
  return "kind" in read
    ? { part, shape: read, findings: [], cause }
    : { part, findings: [read], cause };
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
    const own = signatureOf(program.context, handler.counterpart(program));
    return isFault(own) ? undefined : program.membersOf(typeIn(program.context, own));
  });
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

/** What is wrong with a handler's comments. With an explicit input, a constraint there is its author's own affair. */
export function commentFaults(
  { context }: TypeReader,
  { comments, used, node }: Handler,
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
    if (constraints.length > 0 && !isInferring) return [];
    const found = constraints.length > 0 ? constraints.map(faults.tagOnHandler) : own;
    return found.map((fault) => faultyPart("handler", fault, causeAt(context, declaration, node)));
  });
}

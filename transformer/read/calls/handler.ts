// The function behind a tool: that of a `tool` call, or a member that `toolsOf` takes.

import type { Node, Signature, Type } from "../../compiler/compiler.js";
import { faultsOn, type Doc } from "../../model/doc.js";
import { faultyPart, type Draft, type DraftPart } from "../../model/draft.js";
import { faults, isFault, type Fault, type Part } from "../../model/problems.js";
import { changeField, withParameterDoc } from "../../model/root.js";
import type { Shape } from "../../model/shape.js";
import { siteOf, type Context } from "../context.js";
import type { MarkedProgram } from "../marked/program.js";
import type { Position, Reading } from "../position.js";
import type { TypeReader } from "../reader.js";
import { computed } from "../written/constituent.js";
import { commentsOfHandler, metadataOf, type HandlerComment } from "./metadata.js";
import type { Settings } from "./settings.js";

export interface HandlerSource {
  /** Where a fault is reported that has no property to point at. */
  node: Node;
  /** The members of its type: several for `flag ? a : b`. */
  types: readonly Type[];
  /** Those members in a marked program. */
  counterpart(program: MarkedProgram): readonly Type[];
  /** Where to look for its comments. */
  declarations: readonly Node[];
  holder?: Node | undefined;
}

export interface Handler extends HandlerSource {
  reader: TypeReader;
  context: Context;
  settings: Settings;
  signatures: readonly Signature[];
  /** The one signature by which its input is read. */
  signature: Signature | Fault;
  comments: readonly HandlerComment[];
  /** The `@param` comments that have found what they describe. */
  used: Set<Doc>;
}

function soleSignature(types: readonly Type[], [first, ...others]: Signature[]): Signature | Fault {
  if (!first) return faults.unreadableHandler();
  // `flag ? a : b` is as good as one function, if both take the same type.
  const isSame = others.every((each) => each.firstParameter?.type === first.firstParameter?.type);
  const isOne = others.length === 0 || (others.length === types.length - 1 && isSame);
  return isOne ? first : faults.overloads();
}

export function handlerOf(reader: TypeReader, source: HandlerSource, settings: Settings): Handler {
  const { context } = reader;
  const signatures = source.types.flatMap(context.compiler.callSignaturesOf);
  const signature = soleSignature(source.types, signatures);
  const declaration = isFault(signature) ? undefined : signature.declaration;
  const comments = commentsOfHandler(reader, source.declarations, declaration, source.holder);
  return { reader, context, settings, signatures, signature, comments, used: new Set(), ...source };
}

/** Where a declaration is, unless that is the line on which its fault is reported. */
export function causeAt({ context, node }: Handler, declaration?: Node): DraftPart["cause"] {
  const lineOf = (each: Node): string => context.describe(each).replace(/,\d+\)$/, "");
  return () =>
    declaration && lineOf(declaration) !== lineOf(node) ? context.describe(declaration) : undefined;
}

/** `node` is the type as it is written, if it is. */
export function rootAt(
  { context, walker, isUntagged }: TypeReader,
  members: readonly Type[],
  node: Node | undefined,
  counterpart: Position["counterpart"],
): Position {
  const inLibrary = node !== undefined && context.isInPackage(node);
  const written = node ? walker.at(node) : computed();
  return { members, written, counterpart, role: "root", inLibrary, isUntagged: isUntagged(node) };
}

export function readPart(reader: TypeReader, part: Part, at: Position, how: Reading): DraftPart {
  // A result that is null against its type is sent as it is, so it needs no exact nulls.
  if (!reader.context.compiler.hasStrictNullChecks && how.direction !== "result")
    return faultyPart(part, faults.looseNulls());
  const read = reader.root(at, how);
  return "kind" in read ? { part, shape: read, findings: [] } : { part, findings: [read] };
}

/** Applies each `@param` for which `keysOf` gives the way to a field. */
export function withParameterDocs(
  { comments, used }: Handler,
  draft: Shape,
  keysOf: (path: string[], on: Node) => string[],
): Shape {
  let shape = draft;
  for (const { doc, declaration } of comments) {
    for (const [name, own] of doc.parameters ?? []) {
      const keys = keysOf(name.replaceAll("[]", "").split("."), declaration);
      const changed = changeField(shape, keys, (field) => withParameterDoc(field, own));
      if (changed) used.add(own);
      shape = changed ?? shape;
    }
  }
  return shape;
}

/** Beside an explicit input, a constraint on the handler is its author's own affair. */
function commentFaults(handler: Handler, hasOwnInput: boolean): DraftPart[] {
  return handler.comments.flatMap(({ doc, declaration }) => {
    if (handler.context.isTolerated(declaration)) return [];
    const unused = [...(doc.parameters?.values() ?? [])].filter((each) => !handler.used.has(each));
    const misplaced = [doc, ...unused].flatMap((each) => each.constraints).map(faults.tagOnHandler);
    if (misplaced.length > 0 && hasOwnInput) return [];
    const own = [doc, ...unused].flatMap((each) => faultsOn(each, "handler"));
    const found = misplaced.length > 0 ? misplaced : own;
    return found.map((fault) => faultyPart("handler", fault, causeAt(handler, declaration)));
  });
}

/** A tool with these parts, which have been read, and with what its handler's comments say. */
export function toolDraft(
  handler: Handler,
  name: string,
  parts: DraftPart[],
  given: Draft["given"] = {},
): Draft {
  const all = [...parts, ...commentFaults(handler, "input" in given)];
  const schemas = handler.settings.schemas.map((node) => node.getText());
  const metadata = metadataOf(handler.comments);
  return { kind: "tool", name, site: siteOf(handler.node), metadata, given, schemas, parts: all };
}

// Reads the input of a handler that takes it as one object.

import type ts from "typescript";
import type { Node, Signature, Type } from "../../compiler/compiler.js";
import { unreadFaults } from "../../model/doc.js";
import { faultyPart, type DraftPart } from "../../model/draft.js";
import type { Finding } from "../../model/finish.js";
import { mapEach } from "../../model/map-each.js";
import { faults, isFault, type Fault } from "../../model/problems.js";
import { isObjectRoot, omitKeys, withoutNotes } from "../../model/root.js";
import { emptyObject, suppliedField, type Shape } from "../../model/shape.js";
import { nameOf, siteOf, type Context } from "../context.js";
import type { Position } from "../position.js";
import type { TypeReader } from "../reader.js";
import {
  causeAt,
  parameterCounterpart,
  readPart,
  rootAt,
  withParameterDocs,
  type Handler,
} from "./handler.js";
import { signalKeysOf } from "./keys.js";

/** A `Map`, or a type that a listed schema gives, may look like an object in a draft. */
const NOT_OBJECTS = ["list", "string", "number", "literal"];

/** A wrapper passes its handler's parameters on as `...args: Args`. Those are as good as named. */
export function firstTypeOf(
  { compiler }: Context,
  { firstParameter }: Signature,
): Type | undefined {
  const isRest = firstParameter?.declaration?.dotDotDotToken;
  return isRest ? compiler.listOf(firstParameter.type)?.elements[0] : firstParameter?.type;
}

/** Undefined where the handler takes no arguments. */
function inputPosition(
  reader: TypeReader,
  handler: Handler,
  signature: Signature,
): Position | Fault | undefined {
  const { context } = reader;
  const { compiler } = context;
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
  return first && rootAt(reader, context.membersOf(first), written, counterpart);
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

/** The way to the field that a `@param` on this declaration describes. */
function keysOfParameterDoc(
  signature: Signature,
  [first = "", ...keys]: string[],
  on: Node,
): string[] {
  const parameters =
    (on as ts.SignatureDeclaration).parameters ?? signature.declaration?.parameters ?? [];
  const [own, ...others] = [...parameters].map(nameOf).filter((name) => name !== "this");
  if (others.includes(first)) return [];
  // The keys of a destructured parameter may be documented by their own names.
  return keys.length > 0 || own !== undefined ? keys : [first];
}

function readObject(
  reader: TypeReader,
  handler: Handler,
  signature: Signature,
  position: Position | Fault | undefined,
  supplied: readonly string[],
): DraftPart {
  const { context } = reader;
  const { compiler, options } = context;
  const { firstParameter } = signature;
  const members = position && !isFault(position) ? position.members : [];
  const kinds = mapEach(members, (member) => reader.classify(member).kind).filter(
    (kind) => kind !== "undefined",
  );
  // As the whole input, `{}` and `void` say that the handler needs nothing.
  if (!position || (!isFault(position) && kinds.every((kind) => kind === "not null")))
    return { part: "input", shape: emptyObject(), findings: [] };

  const cause = causeAt(context, firstParameter?.declaration, handler.node);
  const { schemas } = handler.settings;
  const read = readPart(
    reader,
    "input",
    position,
    { direction: "input", schemas, supplied },
    cause,
  );
  if (!read.shape) return read;
  if (firstParameter?.declaration)
    read.findings.push(...unreadOn(reader, firstParameter.declaration));
  const isAnyObject = kinds.join() === "any object" && options.types === "full";
  const draft: Shape = isAnyObject
    ? { ...emptyObject(), fields: supplied.map(suppliedField), rest: { kind: "unknown" } }
    : withoutNotes(read.shape);
  // Its own fault says why it was not read as an object.
  if (kinds.every((kind) => kind === "object") && draft.kind === "flagged" && !isObjectRoot(draft))
    return { ...read, shape: draft };
  if (!isObjectRoot(draft) || kinds.some((kind) => NOT_OBJECTS.includes(kind)))
    return faultyPart(
      "input",
      faults.notAnObject(compiler.print(firstParameter?.type as Type)),
      cause,
    );
  if (options.types === "basic")
    return kinds.length > 1
      ? faultyPart("input", faults.needsFullTypes("a union"), cause)
      : { ...read, shape: draft };

  const shape = withParameterDocs(handler, draft, (path, on) =>
    keysOfParameterDoc(signature, path, on),
  );
  return { ...read, shape };
}

/** `position` is given where the parameter is read as another type than its own. */
export function readInput(
  reader: TypeReader,
  handler: Handler,
  signature: Signature,
  position = inputPosition(reader, handler, signature),
): DraftPart {
  const { fill, omit } = handler.settings;
  const members = position && !isFault(position) ? position.members : [];
  const signals = signalKeysOf(reader.context, members).filter(
    (key) => !fill.includes(key) && !omit.includes(key),
  );
  const read = readObject(reader, handler, signature, position, [...fill, ...signals]);
  if (!read.shape) return read;
  const found: Fault[] = [];
  const shape = omitKeys(read.shape, omit, found);
  const findings = found.map((fault) => ({ fault, path: [], site: undefined }));
  return { ...read, shape, signals, findings: [...read.findings, ...findings] };
}

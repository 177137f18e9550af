// Reads the input of a handler that takes it as one object.

import type { Node, Signature } from "../../compiler/compiler.js";
import { unreadFaults } from "../../model/doc.js";
import { faultyPart, type DraftPart } from "../../model/draft.js";
import type { Finding } from "../../model/finish.js";
import { faults, type Fault } from "../../model/problems.js";
import { isObjectRoot, omitKeys, withoutNotes } from "../../model/root.js";
import { emptyObject, suppliedField, type Shape } from "../../model/shape.js";
import { nameOf, siteOf } from "../context.js";
import { causeAt, readPart, withParameterDocs, type Handler } from "./handler.js";
import { propertiesIn, signalKeysOf } from "./keys.js";
import { positionOf, type Parameter } from "./parameters.js";

/** A `Map`, or a type that a listed schema gives, may look like an object in a draft. */
const NOT_OBJECTS = ["list", "string", "number", "literal"];

/** Reads a parameter whose keys are top-level. Those that the runtime supplies are not read. */
export function readKeys(
  handler: Handler,
  parameter: Parameter,
  fill: readonly string[],
): DraftPart {
  const { reader, context, settings } = handler;
  const signals = signalKeysOf(context, propertiesIn(context, parameter.members)).filter(
    (key) => !settings.fill.includes(key) && !settings.omit.includes(key),
  );
  const supplied = [...fill, ...signals];
  const reading = { direction: "input" as const, schemas: settings.schemas, supplied };
  return { ...readPart(reader, "input", positionOf(handler, parameter), reading), signals };
}

/** Whether its type is only the compiler's guess, or comes from `tool`'s own signature. */
function isUntyped({ context, node }: Handler, parameter: Parameter): boolean {
  const { TypeFlags, symbolOf } = context.compiler;
  const { declaration, type, typeNode, isElement } = parameter;
  if (!declaration || typeNode || declaration.initializer || isElement) return false;
  if (declaration.parent === node || type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return true;
  const isPattern = context.is(declaration.name, "ObjectBindingPattern");
  return isPattern && Boolean(type.flags & TypeFlags.Object) && symbolOf(type) === undefined;
}

/** Tags on the parameter, or on the names that it is taken apart into. */
function unreadOn({ context, reader }: Handler, parameter: Node): Finding[] {
  return [parameter, ...(parameter.name?.elements ?? [])].flatMap((node) => {
    const doc = reader.comments.docOf(node);
    if (!doc || context.isTolerated(node)) return [];
    const path = node === parameter ? [] : [nameOf(node) ?? ""];
    const found = unreadFaults(doc, "in the handler's parameter list", "anything");
    return found.map((fault) => ({ fault, path, site: () => siteOf(node) }));
  });
}

/** The way to the field that a `@param` on this declaration describes. */
function keysOfDoc(signature: Signature, [first = "", ...keys]: string[], on: Node): string[] {
  const parameters: readonly Node[] = on.parameters ?? signature.declaration?.parameters ?? [];
  const [own, ...others] = parameters.map(nameOf).filter((name) => name !== "this");
  if (others.includes(first)) return [];
  // The keys of a destructured parameter may be documented by their own names.
  return keys.length > 0 || own !== undefined ? keys : [first];
}

function readObject(handler: Handler, signature: Signature, parameter?: Parameter): DraftPart {
  const { reader, context, settings } = handler;
  const isBasic = context.options.types === "basic";
  const cause = causeAt(handler, signature.firstParameter?.declaration);
  if (parameter && isUntyped(handler, parameter))
    return faultyPart("input", faults.untypedParameter(), cause);
  const all = parameter?.members.map((member) => reader.classify(member).kind) ?? [];
  const kinds = all.filter((kind) => kind !== "undefined");
  // As the whole input, `{}` and `void` say that the handler needs nothing.
  if (!parameter || kinds.every((kind) => kind === "not null"))
    return { part: "input", shape: emptyObject(), findings: [] };

  const read = { ...readKeys(handler, parameter, settings.fill), cause };
  if (!read.shape) return read;
  if (parameter.declaration) read.findings = unreadOn(handler, parameter.declaration);
  const draft: Shape =
    kinds.join() === "any object" && !isBasic
      ? { ...emptyObject(), fields: settings.fill.map(suppliedField), rest: { kind: "unknown" } }
      : withoutNotes(read.shape);
  // Its own fault says why it was not read as an object.
  if (kinds.every((kind) => kind === "object") && draft.kind === "flagged" && !isObjectRoot(draft))
    return { ...read, shape: draft };
  if (!isObjectRoot(draft) || kinds.some((kind) => NOT_OBJECTS.includes(kind)))
    return faultyPart("input", faults.notAnObject(context.compiler.print(parameter.type)), cause);
  if (isBasic && kinds.length > 1)
    return faultyPart("input", faults.needsFullTypes("a union"), cause);
  if (isBasic) return { ...read, shape: draft };
  const shape = withParameterDocs(handler, draft, (path, on) => keysOfDoc(signature, path, on));
  return { ...read, shape };
}

/** `first` is undefined where the handler takes no arguments. */
export function readInput(handler: Handler, signature: Signature, first?: Parameter): DraftPart {
  const read = readObject(handler, signature, first);
  const found: Fault[] = [];
  const shape = read.shape && omitKeys(read.shape, handler.settings.omit, found);
  const findings = found.map((fault) => ({ fault, path: [], site: undefined }));
  return { ...read, shape, findings: [...read.findings, ...findings] };
}

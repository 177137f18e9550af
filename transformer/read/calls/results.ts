// Reads what a handler returns: as an output, which is published, or as a result, which is only
// written by its type.

import type { Signature, Type } from "../../compiler/compiler.js";
import { pathsWhere } from "../../model/advice.js";
import { callFaults } from "../../model/call-faults.js";
import { faultyPart, type DraftPart } from "../../model/draft.js";
import { faults, isFault } from "../../model/problems.js";
import { withoutNotes } from "../../model/root.js";
import type { Program } from "../classify.js";
import type { Reading } from "../position.js";
import { brandOf } from "./calls.js";
import { causeAt, readPart, rootAt, type Handler } from "./handler.js";

/** The SDK's own result type has this key too, which says nothing about any one tool. */
function describedContentOf(program: Program, rich: Type): readonly Type[] {
  const { propertyOf, propertiesOf, SymbolFlags } = program.context.compiler;
  const flags = propertyOf(rich, "structuredContent")?.flags ?? 0;
  const types = program.context.valuesOf(rich, "structuredContent");
  const isVague = (type: Type): boolean =>
    ["unknown", "any", "object"].includes(program.classify(type).kind) && !propertiesOf(type)[0];
  return flags & SymbolFlags.Optional && types.every(isVague) ? [] : types;
}

/** An error, or a question for the client. */
function needsNoContent(program: Program, rich: Type): boolean {
  const flags = program.context.valuesOf(rich, "isError").map(program.classify);
  const isError = flags.length > 0 && flags.every((each) => each.kind === "literal" && each.value);
  return isError || program.context.compiler.propertyOf(rich, "resultType") !== undefined;
}

/** The members of an awaited return type: `rich` are those that `mcpResult` made. */
function returnedBy(program: Program, signatures: readonly Signature[]) {
  const { context } = program;
  const results = signatures.flatMap((each) => each.awaitedResult() ?? []);
  const members = [...new Set(results.flatMap((result) => context.membersOf(result)))].filter(
    ({ flags }) => !(flags & context.compiler.TypeFlags.Never),
  );
  const rich = members.filter((member) => brandOf(context.compiler, member) === "result");
  const plain = members.filter((member) => !rich.includes(member));
  const structured = new Set(
    rich.flatMap((each) => program.context.valuesOf(each, "structuredContent")),
  );
  const output = new Set([...rich.flatMap((each) => describedContentOf(program, each)), ...plain]);
  return { rich, plain, structured: [...structured], output: [...output] };
}

type Returned = ReturnType<typeof returnedBy>;

function readReturned(handler: Handler, returned: Returned, which: keyof Returned): DraftPart[] {
  const { reader, context, signatures, settings } = handler;
  const members = returned[which];
  if (members.length === 0) return [];
  const declaration = signatures[0]?.declaration;
  const node = declaration && !signatures[1] ? context.compiler.typeNodeOf(declaration) : undefined;
  const position = rootAt(reader, members, node, (program) => {
    const own = handler.counterpart(program).flatMap(program.compiler.callSignaturesOf);
    return returnedBy(program, own)[which];
  });
  if (node) position.written = reader.walker.awaited(position.written);
  const inferredFrom = node ? [node] : declaration && [handler.node, declaration];
  const direction = which === "output" ? "output" : "result";
  const reading: Reading = { direction, schemas: settings.schemas, inferredFrom };
  const read = readPart(reader, direction, position, reading);
  const shape = read.shape && withoutNotes(read.shape);
  const cause = causeAt(handler, declaration);
  return [{ ...read, shape, cause, isStructured: which === "structured" }];
}

function readResult(handler: Handler): DraftPart[] {
  // An untyped handler, which may stand beside an explicit input.
  if (handler.signatures.length === 0)
    return [{ part: "result", shape: { kind: "unknown" }, findings: [] }];
  const returned = returnedBy(handler.reader, handler.signatures);
  const structured = readReturned(handler, returned, "structured");
  return [...readReturned(handler, returned, "plain"), ...structured];
}

/** A handler that returns only text or nothing has no output, so its result is read. */
export function readResultOrOutput(handler: Handler, isOutputAsked = false): DraftPart[] {
  const { reader, context, signature } = handler;
  if (!isOutputAsked && !context.options.inferOutput) return readResult(handler);
  if (isFault(signature)) return [faultyPart("handler", signature)];
  const { StringLike, Void } = context.compiler.TypeFlags;
  const returned = returnedBy(reader, handler.signatures);
  const hasContent = (type: Type): boolean => describedContentOf(reader, type).length > 0;
  const isData = (type: Type): boolean =>
    !(type.flags & StringLike) &&
    !["string", "undefined", "never"].includes(reader.classify(type).kind);
  if (!returned.plain.some(isData) && !returned.rich.some(hasContent)) return readResult(handler);

  const mayBeEmpty =
    returned.plain.some(({ flags }) => flags & Void) ||
    returned.rich.some((each) => !hasContent(each) && !needsNoContent(reader, each));
  if (!mayBeEmpty) return readReturned(handler, returned, "output");
  return [faultyPart("output", faults.mixedResults(), causeAt(handler, signature.declaration))];
}

/** With `output: false` nothing is taken out of a result, so it must have nothing to hide. */
export function checkUnwrittenResult(handler: Handler): DraftPart[] {
  const fault = callFaults.sendsHidden();
  return readResult(handler).map(({ part, shape, cause }) => {
    const paths = shape ? pathsWhere(shape, (field) => field.isHidden) : [];
    return { part, cause, findings: paths.map((path) => ({ fault, path, site: undefined })) };
  });
}

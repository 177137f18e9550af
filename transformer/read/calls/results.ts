// Reads what a handler returns: as an output, which is published, or as a result, which is only written by its type.

import type { Node, Type } from "../../compiler/compiler.js";
import { pathsWhere } from "../../model/advice.js";
import { callFaults } from "../../model/call-faults.js";
import { faultyPart, type DraftPart } from "../../model/draft.js";
import { faults } from "../../model/problems.js";
import { withoutNotes } from "../../model/root.js";
import type { Classify } from "../classify.js";
import type { Context } from "../context.js";
import type { TypeReader } from "../reader.js";
import { brandOf } from "./calls.js";
import { causeAt, readPart, rootAt, signaturesOf, type Handler } from "./handler.js";

/** A program's own view of types: the reader's, or a marked program's. */
interface Program {
  context: Context;
  classify: Classify;
}

/** The members of a handler's awaited return type. */
interface Returned {
  plain: Type[];
  /** Those that `mcpResult` made. */
  rich: Type[];
}

type Pick = (program: Program, returned: Returned) => readonly Type[];

function returnedBy({ context }: Program, types: readonly Type[]): Returned {
  const { compiler } = context;
  const results = signaturesOf(context, types).flatMap((each) => each.awaitedResult() ?? []);
  const members = [...new Set(results.flatMap((result) => context.membersOf(result)))].filter(
    ({ flags }) => !(flags & compiler.TypeFlags.Never),
  );
  const rich = members.filter((member) => brandOf(compiler, member) === "result");
  return { plain: members.filter((member) => !rich.includes(member)), rich };
}

function valuesOf({ context, classify }: Program, type: Type, name: string): Type[] {
  const property = context.compiler.propertyOf(type, name);
  const members = property ? context.membersOf(property.type()) : [];
  return members.filter((each) => !["undefined", "never"].includes(classify(each).kind));
}

/** The SDK's own result type has this key too, which says nothing about any one tool. */
function describedContentOf(program: Program, rich: Type): Type[] {
  const { compiler } = program.context;
  const flags = compiler.propertyOf(rich, "structuredContent")?.flags ?? 0;
  const types = valuesOf(program, rich, "structuredContent");
  const isVague = (type: Type): boolean =>
    ["unknown", "any", "object"].includes(program.classify(type).kind) &&
    compiler.propertiesOf(type).length === 0;
  return flags & compiler.SymbolFlags.Optional && types.every(isVague) ? [] : types;
}

/** An error, or a question for the client. */
function needsNoContent(program: Program, rich: Type): boolean {
  const flags = valuesOf(program, rich, "isError").map(program.classify);
  const isError = flags.length > 0 && flags.every((each) => each.kind === "literal" && each.value);
  return isError || program.context.compiler.propertyOf(rich, "resultType") !== undefined;
}

const plainResult: Pick = (_, { plain }) => plain;

const structuredContent: Pick = (program, { rich }) => [
  ...new Set(rich.flatMap((each) => valuesOf(program, each, "structuredContent"))),
];

const output: Pick = (program, { plain, rich }) => [
  ...new Set([...rich.flatMap((each) => describedContentOf(program, each)), ...plain]),
];

function readReturned(
  reader: TypeReader,
  handler: Handler,
  direction: "output" | "result",
  pick: Pick,
): DraftPart[] {
  const { context, walker } = reader;
  const members = pick(reader, returnedBy(reader, handler.types));
  if (members.length === 0) return [];
  const [{ declaration } = {}, ...others] = signaturesOf(context, handler.types);
  const node: Node | undefined =
    declaration && others.length === 0 ? context.compiler.typeNodeOf(declaration) : undefined;
  const position = rootAt(
    reader,
    members,
    node,
    (program) => pick(program, returnedBy(program, handler.counterpart(program))),
    node && walker.awaited(walker.at(node)),
  );
  const supplied = declaration && !node ? reader.keysHiddenByReturns(declaration, members) : [];
  const reading = { direction, schemas: handler.settings.schemas, supplied };
  const cause = causeAt(context, declaration, handler.node);
  const read = readPart(reader, direction, position, reading, cause);
  return [{ ...read, shape: read.shape && withoutNotes(read.shape) }];
}

export function readResult(reader: TypeReader, handler: Handler): DraftPart[] {
  // An untyped handler, which may stand beside an explicit input.
  if (signaturesOf(reader.context, handler.types).length === 0)
    return [{ part: "result", shape: { kind: "unknown" }, findings: [] }];
  const structured = readReturned(reader, handler, "result", structuredContent);
  return [
    ...readReturned(reader, handler, "result", plainResult),
    ...structured.map((part) => ({ ...part, isStructured: true })),
  ];
}

/** A handler that returns only text or nothing has no output, so its result is read. */
export function readOutput(reader: TypeReader, handler: Handler): DraftPart[] {
  const { context, classify } = reader;
  const { StringLike, Void } = context.compiler.TypeFlags;
  const { plain, rich } = returnedBy(reader, handler.types);
  const hasContent = (type: Type): boolean => describedContentOf(reader, type).length > 0;
  const isData = (type: Type): boolean =>
    !(type.flags & StringLike) && !["string", "undefined", "never"].includes(classify(type).kind);
  if (!plain.some(isData) && !rich.some(hasContent)) return readResult(reader, handler);

  const mayBeEmpty =
    plain.some(({ flags }) => flags & Void) ||
    rich.some((each) => !hasContent(each) && !needsNoContent(reader, each));
  if (!mayBeEmpty) return readReturned(reader, handler, "output", output);
  const [signature] = signaturesOf(context, handler.types);
  const cause = causeAt(context, signature?.declaration, handler.node);
  return [faultyPart("output", faults.mixedResults(), cause)];
}

/** With `output: false` nothing is taken out of a result, so it must have nothing to hide. */
export function checkUnwrittenResult(reader: TypeReader, handler: Handler): DraftPart[] {
  return readResult(reader, handler).map(({ part, shape, cause }) => {
    const paths = shape ? pathsWhere(shape, (field) => field.isHidden) : [];
    const findings = paths.map((path) => ({
      fault: callFaults.sendsHidden(),
      path,
      site: undefined,
    }));
    return { part, findings, cause };
  });
}

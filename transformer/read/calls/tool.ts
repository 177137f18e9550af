// Reads a `tool` or a `schemaOf` call into a draft.

import type ts from "typescript";
import type { Node } from "../../compiler/compiler.js";
import { callFaults } from "../../model/call-faults.js";
import { faultyPart, type Draft, type DraftPart } from "../../model/draft.js";
import { isFault, type Fault } from "../../model/problems.js";
import type { Literal } from "../../model/shape.js";
import { HINT_NAMES } from "../../model/tags.js";
import { siteOf, type Context } from "../context.js";
import type { TypeReader } from "../reader.js";
import { nameOfCall, type Call } from "./calls.js";
import { ignoresContext } from "./context-use.js";
import { holderOf, sourceTextOf, unwrap } from "./expressions.js";
import { commentFaults, readPart, rootAt, signatureOf, type Handler } from "./handler.js";
import { firstTypeOf, readInput } from "./input.js";
import { takesKey } from "./keys.js";
import { commentsOfHandler, metadataOf } from "./metadata.js";
import {
  declaredOption,
  literalOf,
  optionAt,
  textOf,
  writtenOption,
  type Option,
} from "./options.js";
import { checkUnwrittenResult, readOutput, readResult } from "./results.js";
import { NO_SETTINGS, readSettings } from "./settings.js";

/** The options of a call, or undefined if its argument is the handler itself. */
function optionsOf(context: Context, call: ts.CallExpression): Node | undefined {
  const { compiler } = context;
  const { ObjectLiteralExpression, SpreadElement } = compiler.SyntaxKind;
  const argument = call.arguments[0] as Node;
  if (argument.kind === ObjectLiteralExpression) return argument;
  if (argument.kind === SpreadElement) return undefined;
  const members = context.membersOf(compiler.typeAt(argument));
  return members.some((member) => compiler.isCallable(member)) ? undefined : argument;
}

function executeOf(context: Context, call: ts.CallExpression): Option | undefined {
  const options = optionsOf(context, call);
  if (options) return declaredOption(context, options, "execute");
  const argument = call.arguments[0] as Node;
  const isSpread = argument.kind === context.compiler.SyntaxKind.SpreadElement;
  return isSpread ? undefined : optionAt(context, argument);
}

/** What the option `output` may be, apart from a schema. */
function outputWords({ compiler }: Context, output: Option | undefined): (string | false)[] {
  const { StringLiteral, BooleanLike } = compiler.TypeFlags;
  return (output?.types ?? []).flatMap((type): (string | false)[] => {
    if (type.flags & StringLiteral) return [String(compiler.valueOf(type))];
    return type.flags & BooleanLike ? [false] : [];
  });
}

/** Those of the option `annotations` that are known at build time. */
function annotationsOf(context: Context, node: Node): Record<string, Literal> {
  const annotations: Record<string, Literal> = {};
  for (const name of ["title", ...HINT_NAMES.map((hint) => `${hint}Hint`)]) {
    const value = literalOf(context, writtenOption(context, node, name));
    if (value !== undefined) annotations[name] = value;
  }
  return annotations;
}

/** A variant inherits `output: false`, which the type of its base does not show. */
function outputOf(context: Context, options: Node): Option | undefined {
  const written = writtenOption(context, options, "output");
  return literalOf(context, written) === false
    ? written
    : declaredOption(context, options, "output");
}

function givenBy(context: Context, option: (name: string) => Option | undefined): Draft["given"] {
  const given: Draft["given"] = {};
  for (const key of ["title", "description"] as const) {
    const text = option(key);
    if (text) given[key] = textOf(context, text) || true;
  }
  const annotations = option("annotations")?.node;
  if (annotations) given.annotations = annotationsOf(context, annotations);
  if (option("input")?.isCertain) given.input = true;
  const output = option("output");
  const words = outputWords(context, output);
  if (words.includes("infer")) given.output = "infer";
  else if (output?.isCertain) given.output = words.includes(false) ? "none" : true;
  return given;
}

function inferInput(reader: TypeReader, handler: Handler, unknown: Fault[]): DraftPart[] {
  const { context } = reader;
  const signature = signatureOf(context, handler.types);
  if (isFault(signature)) return [faultyPart("handler", signature)];
  const input = readInput(reader, handler, signature);
  const type = firstTypeOf(context, signature);
  const members = type ? context.membersOf(type) : [];
  const missing = handler.settings.fill.filter((key) => !takesKey(context, members, key));
  const found = [...unknown, ...(input.shape ? missing.map(callFaults.fillsUnknownKey) : [])];
  return [...found.map((fault) => faultyPart("input", fault)), input];
}

/** Where an `input` may be given at run time, one is inferred only if nothing is wrong with it. */
function inputParts(
  reader: TypeReader,
  handler: Handler,
  input: Option | undefined,
  unknown: Fault[],
): DraftPart[] {
  const parts = inferInput(reader, handler, unknown);
  const isUntyped = input?.types.some(({ flags }) => flags & reader.context.compiler.TypeFlags.Any);
  if (!input || isUntyped) return parts;
  return parts.length === 1 ? parts.map((part) => ({ ...part, isTentative: true })) : [];
}

function resultParts(
  reader: TypeReader,
  handler: Handler,
  output: Option | undefined,
): DraftPart[] {
  const { context } = reader;
  const words = outputWords(context, output);
  const parts = words.includes(false) ? checkUnwrittenResult(reader, handler) : [];
  const isAsked = words.includes("infer");
  if (output?.isCertain && !isAsked) return parts;
  if (!isAsked && !context.options.inferOutput) return [...parts, ...readResult(reader, handler)];
  const signature = signatureOf(context, handler.types);
  return isFault(signature)
    ? [faultyPart("handler", signature)]
    : [...parts, ...readOutput(reader, handler)];
}

export function readTool(reader: TypeReader, call: Call): Draft {
  const { context } = reader;
  const { compiler } = context;
  const options = optionsOf(context, call.node);
  const option = (name: string): Option | undefined =>
    options && declaredOption(context, options, name);
  const given = givenBy(context, option);
  const execute = executeOf(context, call.node);
  const types = execute?.types ?? [];
  const signature = signatureOf(context, types);
  const read = options && readSettings(context, options);
  const handler: Handler = {
    node: execute?.node ?? unwrap(compiler, call.node.arguments[0] as Node),
    types,
    counterpart: (program) =>
      executeOf(program.context, program.nodeFor(call.node) as ts.CallExpression)?.types ?? [],
    settings: read?.settings ?? NO_SETTINGS,
    comments: commentsOfHandler(
      reader,
      execute?.declarations ?? [],
      isFault(signature) ? undefined : signature,
      holderOf(compiler, call.node),
    ),
    used: new Set(),
  };

  const unknown = [...(read?.unknown.values() ?? [])];
  const parts = given.input ? [] : inputParts(reader, handler, option("input"), unknown);
  // Beside an explicit input only `schemas` must be known, for the result.
  if (given.input && read?.unknown.has("schemas") && option("schemas")?.isCertain)
    parts.push(faultyPart("result", callFaults.unreadableSchemas()));
  parts.push(...resultParts(reader, handler, options && outputOf(context, options)));
  parts.push(...commentFaults(reader, handler, !given.input));
  return {
    kind: "tool",
    name: nameOfCall(compiler, call, handler.node),
    site: siteOf(handler.node),
    metadata: metadataOf(handler.comments),
    given,
    filled: handler.settings.fill,
    omitted: handler.settings.omit,
    schemas: handler.settings.schemas.map(sourceTextOf),
    ignoresContext: execute?.node && ignoresContext(context, execute.node),
    parts,
  };
}

export function readSchema(reader: TypeReader, call: Call): Draft {
  const { context } = reader;
  const node = call.node.typeArguments?.[0] as Node;
  const members = context.membersOf(context.compiler.typeAt(node));
  const position = rootAt(reader, members, node, (program) => program.membersAt(node));
  const part = readPart(reader, "type", position, { direction: "input" });
  if (part.shape && members.some((member) => reader.classify(member).kind === "undefined"))
    part.shape = { kind: "optional", inner: part.shape };
  return {
    kind: "schemaOf",
    name: nameOfCall(context.compiler, call, undefined),
    site: siteOf(call.node),
    metadata: {},
    given: {},
    parts: [part],
  };
}

// Reads a `tool` or a `schemaOf` call into a draft.

import type { Node, Type } from "../../compiler/compiler.js";
import { callFaults } from "../../model/call-faults.js";
import { faultyPart, type Draft, type DraftPart } from "../../model/draft.js";
import { faults, isFault } from "../../model/problems.js";
import { HINT_NAMES } from "../../model/tags.js";
import { siteOf, type Context } from "../context.js";
import type { MarkedProgram } from "../marked/program.js";
import type { TypeReader } from "../reader.js";
import { nameOfCall, type Call } from "./calls.js";
import { ignoresContext } from "./context-use.js";
import { holderOf, unwrap } from "./expressions.js";
import { causeAt, handlerOf, readPart, rootAt, toolDraft, type Handler } from "./handler.js";
import { readInput } from "./input.js";
import { takesKey } from "./keys.js";
import { optionsAt, optionsOf, type CallOptions, type Option } from "./options.js";
import { declaredParametersOf, elementsOf, type Parameter } from "./parameters.js";
import { checkUnwrittenResult, readResultOrOutput } from "./results.js";
import { literalOf, readSettings } from "./settings.js";

function mayBe(option: Option | undefined, typeFlags: number): boolean {
  return option?.types.some(({ flags }) => flags & typeFlags) === true;
}

/** What the tool sets itself, for `inspect` and `check`. */
function givenBy(context: Context, options: CallOptions): Draft["given"] {
  const { StringLiteral, BooleanLike } = context.compiler.TypeFlags;
  const given: Draft["given"] = {};
  for (const key of ["title", "description"] as const) {
    const option = options.declared(key);
    const text = literalOf(context, option);
    if (option) given[key] = typeof text === "string" && text !== "" ? text : true;
  }
  const annotations = options.declared("annotations")?.node;
  if (annotations) {
    const names = ["title", ...HINT_NAMES.map((hint) => `${hint}Hint`)];
    const { written } = optionsAt(context, annotations);
    const entries = names.map((name) => [name, literalOf(context, written(name))]);
    given.annotations = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  if (options.declared("input")?.isCertain) given.input = true;
  const output = options.declared("output");
  if (mayBe(output, StringLiteral)) given.output = "infer";
  else if (output?.isCertain) given.output = mayBe(output, BooleanLike) ? "none" : true;
  return given;
}

/** Whether it is a wrapper's `...args: Args`, and begins with one argument. */
function isPassedOn({ context, node }: Handler, rest: Parameter): boolean {
  const { ElementFlags, listOf } = context.compiler;
  const flags = listOf(rest.type)?.flags;
  if (!flags || (flags[0] ?? 0) & ElementFlags.Variable) return false;
  return rest.declaration?.parent !== node && context.is(rest.typeNode, "TypeReference");
}

function inferInput(handler: Handler): DraftPart[] {
  const { context, signature, settings } = handler;
  if (isFault(signature)) return [faultyPart("handler", signature)];
  const unknown = Object.values(settings.unknown).map((fault) => faultyPart("input", fault));
  const [declared] = declaredParametersOf(handler, signature);
  const cause = causeAt(handler, declared?.declaration);
  if (declared?.isRest && !isPassedOn(handler, declared))
    return [...unknown, faultyPart("input", faults.restParameter(), cause)];

  const first = declared?.isRest ? elementsOf(context, declared)[0] : declared;
  const input = readInput(handler, signature, first);
  const missing = settings.fill.filter((key) => !takesKey(context, first?.members ?? [], key));
  const found = input.shape ? missing.map(callFaults.fillsUnknownKey) : [];
  return [...unknown, ...found.map((fault) => faultyPart("input", fault)), input];
}

function inputParts(handler: Handler, options: CallOptions): DraftPart[] {
  const input = options.declared("input");
  if (input?.isCertain) {
    // Beside an explicit input only `schemas` must be known, for the result.
    const fault = handler.settings.unknown.schemas;
    return fault && options.declared("schemas")?.isCertain ? [faultyPart("result", fault)] : [];
  }
  const parts = inferInput(handler);
  if (!input || mayBe(input, handler.context.compiler.TypeFlags.Any)) return parts;
  // Where an `input` may be given at run time, one is inferred only if nothing is wrong with it.
  return parts.length === 1 ? parts.map((part) => ({ ...part, isTentative: true })) : [];
}

function resultParts(handler: Handler, options: CallOptions): DraftPart[] {
  const { StringLiteral, BooleanLike } = handler.context.compiler.TypeFlags;
  // A variant inherits `output: false`, which the type of its base does not show.
  if (literalOf(handler.context, options.written("output")) === false)
    return checkUnwrittenResult(handler);
  const output = options.declared("output");
  const parts = mayBe(output, BooleanLike) ? checkUnwrittenResult(handler) : [];
  const isAsked = mayBe(output, StringLiteral);
  if (isAsked || !output?.isCertain) parts.push(...readResultOrOutput(handler, isAsked));
  return parts;
}

export function readTool(reader: TypeReader, call: Call): Draft {
  const { context } = reader;
  const options = optionsOf(context, call);
  const settings = readSettings(context, options);
  const { node, types = [], declarations = [] } = options.declared("execute") ?? {};
  function counterpart(program: MarkedProgram): readonly Type[] {
    const own = { ...call, given: program.text.nodeFor(call.node)?.arguments ?? [] };
    return optionsOf(program.context, own).declared("execute")?.types ?? [];
  }
  const at = node ?? unwrap(context, call.given[0] as Node);
  const holder = holderOf(context, call.node);
  const source = { node: at, types, counterpart, declarations, holder };
  const handler = handlerOf(reader, source, settings);
  const parts = [...inputParts(handler, options), ...resultParts(handler, options)];
  return {
    ...toolDraft(handler, nameOfCall(context, call, at), parts, givenBy(context, options)),
    filled: settings.fill,
    omitted: settings.omit,
    ignoresContext: node && ignoresContext(context, node),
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
  const name = nameOfCall(context, call);
  const site = siteOf(call.node);
  return { kind: "schemaOf", name, site, metadata: {}, given: {}, parts: [part] };
}

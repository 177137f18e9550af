// Reads a `tool` or a `schemaOf` call into a draft.

import type ts from "typescript";
import type { Node } from "../../compiler/compiler.js";
import { faultyPart, type Draft, type DraftPart } from "../../model/draft.js";
import { isFault, type Fault } from "../../model/problems.js";
import { omitKeys } from "../../model/root.js";
import { holderOf, nameOfCall, type Call } from "./calls.js";
import { siteOf } from "../context.js";
import { commentFaults, readInput, readOutput, readPart, rootAt, type Handler } from "./handler.js";
import { commentsOfHandler, metadataOf } from "./metadata.js";
import type { TypeReader } from "../reader.js";
import { ToolArgument } from "./tool-argument.js";

function givenBy(argument: ToolArgument): Draft["given"] {
  const given: Draft["given"] = {};
  for (const key of ["input", "output", "title", "description"] as const) {
    const isText = key === "title" || key === "description";
    const presence = argument.presenceOf(key);
    if (presence === "yes" || (isText && presence === "maybe"))
      given[key] = (isText && argument.textOf(key)) || true;
  }
  if (argument.mayBe("output", "infer")) given.output = "infer";
  else if (argument.isFalse("output")) given.output = "none";
  return given;
}

function withoutOmitted(input: DraftPart, keys: string[] | Fault): DraftPart[] {
  if (!input.shape) return [input];
  const found = isFault(keys) ? [keys] : [];
  const shape = omitKeys(input.shape, isFault(keys) ? [] : keys, found);
  return [...found.map((fault) => faultyPart("input", fault)), { ...input, shape }];
}

/** With `wantsOutput`, the result is read whatever the tool says of its output. */
export function readTool(reader: TypeReader, call: Call, wantsOutput: boolean): Draft {
  const { context } = reader;
  const argument = new ToolArgument(context, call.node);
  const { handlerNode: node, signature } = argument;
  const given = givenBy(argument);
  const holder = holderOf(context.compiler, call.node);
  const comments = commentsOfHandler(
    reader,
    argument.handlerSources(),
    isFault(signature) ? undefined : signature,
    holder,
  );
  const common = { node, comments, used: new Set<never>() };
  const handler: Handler | Fault = isFault(signature)
    ? signature
    : {
        ...common,
        signature,
        counterpart: (program) =>
          new ToolArgument(program.context, program.nodeFor(call.node) as ts.CallExpression)
            .signature,
      };

  const parts: DraftPart[] = [];
  if (!given.input) {
    const read = isFault(handler)
      ? [faultyPart("handler", handler)]
      : withoutOmitted(readInput(reader, handler), argument.omitted());
    const isTentative = argument.presenceOf("input") === "maybe";
    if (!isTentative) parts.push(...read);
    else if (read.length === 1) parts.push({ ...(read[0] as DraftPart), isTentative });
  }
  if (wantsOutput || (given.output ? given.output === "infer" : context.options.inferOutput)) {
    const output = isFault(handler) ? faultyPart("handler", handler) : readOutput(reader, handler);
    if (output) parts.push(output);
  }
  parts.push(...commentFaults(reader, common, !given.input));
  return {
    kind: "tool",
    name: nameOfCall(context.compiler, call, node),
    site: siteOf(node),
    metadata: metadataOf(comments),
    given,
    parts,
  };
}

export function readSchema(reader: TypeReader, call: Call): Draft {
  const { context } = reader;
  const node = call.node.typeArguments?.[0] as Node;
  const members = context.membersOf(context.compiler.typeAt(node));
  const part = readPart(
    reader,
    "type",
    rootAt(reader, members, node, node, (program) => program.membersAt(node)),
  );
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

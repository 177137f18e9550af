// Reads one call: its schemas, its metadata and its problems.

import type { Node, Signature } from "../compiler/compiler.js";
import { finish, type Finding } from "../model/finish.js";
import { mapEach } from "../model/map-each.js";
import type { Inference } from "../model/plan.js";
import {
  describeSubject,
  faults,
  isAboutIntent,
  toProblem,
  withCause,
  type Fault,
  type Part,
} from "../model/problems.js";
import { isObjectRoot, omitKeys, withoutNotes } from "../model/root.js";
import { emptyObject, type Shape } from "../model/shape.js";
import { nameOfCall, type Call } from "./calls.js";
import { siteOf } from "./context.js";
import { ToolArgument } from "./handler.js";
import { readMetadata } from "./metadata.js";
import type { Reader } from "./reader.js";
import { inputPosition, outputPosition, positionAt } from "./roots.js";
import type { Position } from "./values.js";

/** Gathers what is learned about one call. A fault with no property to point at is put at `anchor`. */
class Report {
  readonly inference: Inference;

  constructor(
    readonly reader: Reader,
    call: Call,
    readonly anchor: Node,
  ) {
    const name = nameOfCall(
      reader.context.compiler,
      call,
      call.kind === "tool" ? anchor : undefined,
    );
    this.inference = {
      kind: call.kind,
      name,
      site: siteOf(anchor),
      metadata: {},
      given: {},
      notes: [],
      problems: [],
      warnings: [],
    };
  }

  add(part: Part, finding: Fault | Finding, declaration?: Node): undefined {
    const { fault, path, site } =
      "fault" in finding ? finding : { fault: finding, path: [], site: undefined };
    const { context } = this.reader;
    const { kind, name } = this.inference;
    const isWarning = isAboutIntent(fault) && context.options.warnings === "warn";
    const problems = isWarning ? this.inference.warnings : this.inference.problems;
    // This one would be repeated for every property.
    const { code } = faults.erasedComments("");
    if (fault.code === code && problems.some((problem) => problem.code === code)) return;

    const lineOf = (node: Node): string => context.describe(node).replace(/,\d+\)$/, "");
    const isApart = !site && declaration && lineOf(declaration) !== lineOf(this.anchor);
    const located = withCause(fault, isApart ? context.describe(declaration) : undefined);
    const owner = `${kind === "tool" ? "Tool" : "Schema"} "${name}"`;
    const problem = toProblem(
      owner,
      describeSubject(part, path),
      located,
      site?.() ?? this.inference.site,
    );
    if (!problems.some(({ message }) => message === problem.message)) problems.push(problem);
  }

  read(
    part: Part,
    position: Position | Fault,
    declaration?: Node,
    adjust = (draft: Shape): Shape | undefined => draft,
  ): Shape | undefined {
    const { context } = this.reader;
    if (!context.compiler.hasStrictNullChecks) return this.add(part, faults.looseNulls());
    const read = "code" in position ? position : this.reader.readRoot(position);
    if (!("kind" in read)) return this.add(part, read, declaration);
    const draft = adjust(read);
    if (!draft) return undefined;
    const { shape, findings, notes } = finish(
      draft,
      part === "output" ? "output" : "input",
      context.options,
    );
    for (const finding of findings) this.add(part, finding, declaration);
    this.inference.notes.push(
      ...notes.map((note) => (part === "output" ? `output ${note}` : note)),
    );
    return shape;
  }
}

function readInput(
  report: Report,
  argument: ToolArgument,
  signature: Signature,
): Shape | undefined {
  const { reader } = report;
  const { compiler, options } = reader.context;
  const position = inputPosition(reader, signature, argument.handlerNode);
  if (!position) return emptyObject();
  const parameter = signature.firstParameter?.declaration;
  const kinds =
    "code" in position
      ? []
      : mapEach(position.members, (member) => reader.classify(member).kind).filter(
          (kind) => kind !== "undefined",
        );
  // As the whole input, `{}` and `void` say that the handler needs nothing.
  if (!("code" in position) && kinds.every((kind) => kind === "not null")) return emptyObject();

  return report.read("input", position, parameter, (read) => {
    const isAnyObject = kinds.join() === "any object" && options.types === "full";
    const draft = isAnyObject
      ? { ...emptyObject(), rest: { kind: "unknown" as const } }
      : withoutNotes(read);
    if (!isObjectRoot(draft)) {
      return report.add(
        "input",
        faults.notAnObject(compiler.print(signature.firstParameter?.type as { flags: number })),
        parameter,
      );
    }
    if (kinds.length > 1 && options.types === "basic")
      return report.add("input", faults.needsFullTypes("a union"), parameter);
    const keys = argument.omitted();
    const found = Array.isArray(keys) ? [] : [keys];
    const result = omitKeys(draft, Array.isArray(keys) ? keys : [], found);
    for (const fault of found) report.add("input", fault);
    return result;
  });
}

function inferTool(reader: Reader, call: Call): Inference {
  const argument = new ToolArgument(reader, call.node);
  const report = new Report(reader, call, argument.handlerNode);
  const { inference } = report;
  const { signature } = argument;
  for (const key of ["input", "output", "title", "description"] as const) {
    const isText = key === "title" || key === "description";
    const presence = argument.presenceOf(key);
    if (presence === "yes" || (isText && presence === "maybe"))
      inference.given[key] = (isText && argument.textOf(key)) || true;
  }

  if (!inference.given.input) {
    inference.input =
      "code" in signature
        ? report.add("handler", signature)
        : readInput(report, argument, signature);
    // It may have an `input` after all. If it has none, the runtime refuses it.
    if (argument.presenceOf("input") === "maybe" && inference.problems.splice(0).length > 0)
      inference.input = undefined;
  }
  if (reader.context.options.inferOutput && !inference.given.output) {
    const position =
      "code" in signature
        ? report.add("handler", signature)
        : outputPosition(reader, signature, argument.handlerNode);
    const declaration = "code" in signature ? undefined : signature.declaration;
    inference.output = position && report.read("output", position, declaration, withoutNotes);
  }

  const comments = readMetadata(argument, !inference.given.input);
  inference.metadata = comments.metadata;
  for (const { fault, declaration } of comments.faults) report.add("handler", fault, declaration);
  return inference;
}

function inferSchema(reader: Reader, call: Call): Inference {
  const report = new Report(reader, call, call.node);
  const node = call.node.typeArguments?.[0] as Node;
  const members = reader.membersOf(reader.context.compiler.typeAt(node));
  const shape = report.read("type", positionAt(reader, members, node));
  const isOptional = members.some((member) => reader.classify(member).kind === "undefined");
  report.inference.input = shape && isOptional ? { kind: "optional", inner: shape } : shape;
  return report.inference;
}

export function infer(reader: Reader, call: Call): Inference {
  return call.kind === "tool" ? inferTool(reader, call) : inferSchema(reader, call);
}

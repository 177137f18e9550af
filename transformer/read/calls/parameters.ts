// Reads the input of a function that may take it by position, as `move(id, column)` does.

import type ts from "typescript";
import type { Signature } from "../../compiler/compiler.js";
import { callFaults } from "../../model/call-faults.js";
import { faultyPart, type DraftPart } from "../../model/draft.js";
import type { Finding } from "../../model/finish.js";
import type { Argument } from "../../model/plan.js";
import { faults } from "../../model/problems.js";
import { omitKeys, withFlagsOf } from "../../model/root.js";
import {
  core,
  emptyObject,
  suppliedField,
  unsupported,
  type Field,
  type Shape,
} from "../../model/shape.js";
import { siteOf, type Context } from "../context.js";
import type { TypeReader } from "../reader.js";
import { HIDDEN } from "../values.js";
import { brandOf } from "./calls.js";
import { causeAt, readPart, withParameterDocs, type Handler } from "./handler.js";
import { readInput } from "./input.js";
import {
  declaresKey,
  isSignal,
  requiresKey,
  signalKeysOf,
  solidMembersOf,
  takesKey,
} from "./keys.js";
import { parametersOf, positionOf, type Parameter } from "./parameter-list.js";

interface Read {
  parts: DraftPart[];
  /** Absent where the function is called as `tool` calls a handler. */
  parameters?: Argument[];
  filled: string[];
  omitted: string[];
}

/** What one parameter adds to the input. */
interface Share {
  argument: Argument;
  fields: Field[];
  signals?: string[];
  findings?: Finding[];
  /** The draft that its fields were taken out of. */
  whole?: Shape | undefined;
}

/** `ToolContext`, or anything that is made from it. */
function isContext(context: Context, { type }: Parameter): boolean {
  return context.membersOf(type).some((member) => brandOf(context.compiler, member) === "context");
}

function isObject({ context, classify }: TypeReader, { type, isRest }: Parameter): boolean {
  const kinds = context.membersOf(type).map((member) => classify(member).kind);
  return (
    !isRest &&
    kinds.every((kind) => ["object", "any object", "not null", "undefined"].includes(kind))
  );
}

/** Whether it takes one object from the model, and at most the context after that. */
function takesOneObject(reader: TypeReader, { settings }: Handler, all: Parameter[]): boolean {
  const { context } = reader;
  const [first, second, third] = all;
  if (!first || third || (second && !isContext(context, second))) return false;
  const isNamedInOptions = [...settings.fill, ...settings.omit].some((key) => key === first.name);
  const isSupplied = isContext(context, first) || isSignal(context, first.type);
  return !isNamedInOptions && !isSupplied && isObject(reader, first);
}

function readOneObject(
  reader: TypeReader,
  handler: Handler,
  signature: Signature,
  parameter: Parameter,
): Read {
  const { context } = reader;
  const { settings } = handler;
  const members = context.membersOf(parameter.type);
  const filled = settings.fill.filter((key) => declaresKey(context, members, key));
  const omitted = settings.omit.filter((key) => takesKey(context, members, key));
  const own = { ...handler, settings: { ...settings, fill: filled, omit: omitted } };
  const position = parameter.constraint && positionOf(reader, own, parameter);
  return { parts: [readInput(reader, own, signature, position)], filled, omitted };
}

/** A parameter as one key of the input. */
function readNamed(
  reader: TypeReader,
  handler: Handler,
  parameter: Parameter,
  name: string,
): Share {
  const { context, comments } = reader;
  const { fill, omit, schemas } = handler.settings;
  const { declaration } = parameter;
  const declarations = declaration ? [declaration] : [];
  const argument = parameter.isRest ? `...${name}` : name;
  const isEditable = !declarations.some((each) => context.isTolerated(each));
  const field: Field = {
    name,
    isOptional: parameter.isOptional,
    shape: name === "__proto__" ? unsupported(faults.protoKey()) : { kind: "never" },
    site: declaration && isEditable ? () => siteOf(declaration) : undefined,
    inLibrary: !isEditable,
  };
  if (name === "__proto__") return { argument, fields: [field] };
  if (fill.includes(name)) return { argument, fields: [suppliedField(name)] };
  if (omit.includes(name)) return { argument, fields: [field] };
  if (isSignal(context, parameter.type))
    return { argument, fields: [suppliedField(name)], signals: [name] };

  const position = positionOf(reader, handler, parameter);
  // A signal that is not top-level is not supplied, so it is left out where the type allows that.
  const supplied = optionalSignalsOf(reader, parameter);
  const { shape, findings } = readPart(
    reader,
    "input",
    { ...position, role: "property", isParameter: true, field, own: declarations },
    { direction: "input", schemas, supplied },
  );
  // In JavaScript the declaration has no comment of its own; its `@param` is applied with the others.
  const own = declarations.filter((each) => comments.docOf(each));
  field.isHidden = shape === HIDDEN || own.some(comments.hides);
  field.isDescribed = own.some((each) => comments.docOf(each)?.description);
  field.shape = comments.onProperty(shape ?? { kind: "unknown" }, own, own);
  return {
    argument,
    fields: [field],
    findings: findings.map((finding) => ({ ...finding, path: [name, ...finding.path] })),
  };
}

function optionalSignalsOf(reader: TypeReader, parameter: Parameter): string[] {
  const { context } = reader;
  const members = isObject(reader, parameter) ? solidMembersOf(context, parameter.type) : [];
  return signalKeysOf(context, members).filter((key) => !requiresKey(context, members, key));
}

/** Whether passing `{}` for the parameter is the same as passing nothing. */
function hasEmptyDefault({ declaration }: Parameter): boolean {
  return (
    (declaration?.initializer as ts.ObjectLiteralExpression | undefined)?.properties?.length === 0
  );
}

/**
 * The keys of a destructured parameter are top-level keys, and so are those of one that holds only
 * signals. Undefined for any other, and where its keys cannot stand beside those that are `taken`.
 */
function readUnpacked(
  reader: TypeReader,
  handler: Handler,
  parameter: Parameter,
  taken: ReadonlySet<string>,
): Share | undefined {
  const { context } = reader;
  const { fill, omit, schemas } = handler.settings;
  const [type, ...others] = solidMembersOf(context, parameter.type);
  if (!type || others.length > 0 || !isObject(reader, parameter)) return undefined;
  const keys = context.compiler.propertiesOf(type).map(({ name }) => name);
  const signalKeys = signalKeysOf(context, [type]);
  if (keys.some((key) => taken.has(key))) return undefined;
  if (parameter.name === undefined) {
    if (parameter.isOptional && !hasEmptyDefault(parameter)) return undefined;
  } else if (
    [...fill, ...omit].includes(parameter.name) ||
    keys.length === 0 ||
    signalKeys.length < keys.length
  ) {
    return undefined;
  }

  const signals = signalKeys.filter((key) => !fill.includes(key) && !omit.includes(key));
  const supplied = [...fill.filter((key) => keys.includes(key)), ...signals];
  const position = positionOf(reader, handler, parameter);
  const read = readPart(reader, "input", position, { direction: "input", schemas, supplied });
  const shape = read.shape && core(read.shape);
  if (shape?.kind !== "object" || shape.rest || shape.patterns.length > 0) return undefined;
  const { fields } = shape;
  return { argument: { keys: fields.map(({ name }) => name) }, fields, signals, whole: read.shape };
}

/** For a destructured parameter that is sent as one key. */
function freeName(taken: ReadonlySet<string>): string {
  let name = "input";
  for (let count = 2; taken.has(name); count++) name = `input${count}`;
  return name;
}

/** A model would set what the author seems to think is filled. */
function missedFills(
  reader: TypeReader,
  handler: Handler,
  all: Parameter[],
  filled: string[],
): DraftPart[] {
  const { context } = reader;
  const { fill, omit } = handler.settings;
  const sent = all.filter(
    (each) =>
      ![...fill, ...omit].includes(each.name ?? "") &&
      isObject(reader, each) &&
      !isContext(context, each),
  );
  return fill
    .filter((key) => !filled.includes(key))
    .flatMap((key) =>
      sent
        .filter(({ type }) => declaresKey(context, context.membersOf(type), key))
        .map(({ name, index }) =>
          faultyPart("handler", callFaults.fillMissesKey(key, name ?? String(index + 1))),
        ),
    );
}

function readByName(reader: TypeReader, handler: Handler, all: Parameter[]): Read {
  const { context } = reader;
  const { fill, omit } = handler.settings;
  const sent = all.filter((each) => !isContext(context, each));
  const taken = new Set(sent.flatMap(({ name }) => name ?? []));
  const shares = all.map((parameter): Share => {
    if (!sent.includes(parameter)) return { argument: null, fields: [] };
    const share =
      readUnpacked(reader, handler, parameter, taken) ??
      readNamed(reader, handler, parameter, parameter.name ?? freeName(taken));
    for (const { name } of share.fields) taken.add(name);
    return share;
  });

  const fields = shares.flatMap((share) => share.fields);
  const has = (key: string): boolean => fields.some(({ name }) => name === key);
  const filled = fill.filter(has);
  const omitted = omit.filter(has);
  // JSDoc gives a destructured parameter a name of its own, as in `@param options.limit`.
  const isDestructuring = sent.some(({ name }) => name === undefined);
  const described = withParameterDocs(handler, { ...emptyObject(), fields }, (path) =>
    isDestructuring && !has(path[0] ?? "") ? path.slice(1) : path,
  );
  let shape = omitKeys(described, omitted, []);
  for (const { whole } of shares) if (whole) shape = withFlagsOf(whole, shape);
  const input: DraftPart = {
    part: "input",
    shape,
    findings: shares.flatMap(({ findings = [] }) => findings),
    parameters: fields.filter(({ name }) => sent.some((each) => each.name === name)),
    signals: shares.flatMap(({ signals = [] }) => signals),
  };
  const parts = [input, ...missedFills(reader, handler, all, filled)];
  return { parts, parameters: shares.map(({ argument }) => argument), filled, omitted };
}

export function readParameters(reader: TypeReader, handler: Handler, signature: Signature): Read {
  const { context } = reader;
  const all = parametersOf(context, signature);
  if (takesOneObject(reader, handler, all))
    return readOneObject(reader, handler, signature, all[0] as Parameter);
  // Behind a wrapper, a destructured parameter is a tuple's element with no label.
  if (all.every((each) => each.declaration || isObject(reader, each)))
    return readByName(reader, handler, all);
  const cause = causeAt(context, signature.declaration, handler.node);
  return {
    parts: [faultyPart("handler", callFaults.unlabeledParameter(), cause)],
    filled: [],
    omitted: [],
  };
}

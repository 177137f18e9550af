// Reads one positional parameter into the keys by which it is sent.

import type ts from "typescript";
import type { Finding } from "../../model/finish.js";
import type { Argument } from "../../model/plan.js";
import { faults } from "../../model/problems.js";
import { core, suppliedField, unsupported, type Field, type Shape } from "../../model/shape.js";
import { siteOf } from "../context.js";
import type { TypeReader } from "../reader.js";
import { HIDDEN } from "../values.js";
import { readPart, type Handler } from "./handler.js";
import { isSignal, requiresKey, signalKeysOf, solidMembersOf } from "./keys.js";
import { isNamedInSettings, isObject, positionOf, type Parameter } from "./parameter-list.js";

/** What one parameter adds to the input. */
export interface ParameterKeys {
  argument: Argument;
  fields: Field[];
  signals?: string[];
  findings?: Finding[];
  /** The draft that its fields were taken out of. */
  whole?: Shape | undefined;
}

/** A parameter as one key of the input. */
function readNamed(
  reader: TypeReader,
  handler: Handler,
  parameter: Parameter,
  name: string,
): ParameterKeys {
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
): ParameterKeys | undefined {
  const { context } = reader;
  const { fill, omit, schemas } = handler.settings;
  const [type, ...others] = solidMembersOf(context, parameter.type);
  if (!type || others.length > 0 || !isObject(reader, parameter)) return undefined;
  const keys = context.compiler.propertiesOf(type).map((property) => property.name);
  const signalKeys = signalKeysOf(context, [type]);
  const { name, isOptional } = parameter;
  const isDestructured = name === undefined && (!isOptional || hasEmptyDefault(parameter));
  const holdsOnlySignals = keys.length > 0 && signalKeys.length === keys.length;
  if (!isDestructured && !holdsOnlySignals) return undefined;
  if (isNamedInSettings(handler, parameter) || keys.some((key) => taken.has(key))) return undefined;

  const signals = signalKeys.filter((key) => !fill.includes(key) && !omit.includes(key));
  const supplied = [...fill.filter((key) => keys.includes(key)), ...signals];
  const position = positionOf(reader, handler, parameter);
  const read = readPart(reader, "input", position, { direction: "input", schemas, supplied });
  const shape = read.shape && core(read.shape);
  if (shape?.kind !== "object" || shape.rest || shape.patterns.length > 0) return undefined;
  const { fields } = shape;
  return {
    argument: { keys: fields.map((field) => field.name) },
    fields,
    signals,
    whole: read.shape,
  };
}

/** For a destructured parameter that is sent as one key. */
function freeName(taken: ReadonlySet<string>): string {
  let name = "input";
  for (let count = 2; taken.has(name); count++) name = `input${count}`;
  return name;
}

/** `taken` are the keys that other parameters have. */
export function readParameterKeys(
  reader: TypeReader,
  handler: Handler,
  parameter: Parameter,
  taken: ReadonlySet<string>,
): ParameterKeys {
  return (
    readUnpacked(reader, handler, parameter, taken) ??
    readNamed(reader, handler, parameter, parameter.name ?? freeName(taken))
  );
}

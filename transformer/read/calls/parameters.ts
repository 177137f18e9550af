// Reads the input of a function that may take it by position, as `move(id, column)` does.

import type { Signature } from "../../compiler/compiler.js";
import { callFaults } from "../../model/call-faults.js";
import { faultyPart, type DraftPart } from "../../model/draft.js";
import type { Argument } from "../../model/plan.js";
import { omitKeys, withFlagsOf } from "../../model/root.js";
import { emptyObject } from "../../model/shape.js";
import type { TypeReader } from "../reader.js";
import { causeAt, withParameterDocs, type Handler } from "./handler.js";
import { readInput } from "./input.js";
import { declaresKey, isSignal, takesKey } from "./keys.js";
import { readParameterKeys, type ParameterKeys } from "./parameter-keys.js";
import {
  isContext,
  isNamedInSettings,
  isObject,
  parametersOf,
  positionOf,
  type Parameter,
} from "./parameter-list.js";

interface Read {
  parts: DraftPart[];
  /** Absent where the function is called as `tool` calls a handler. */
  parameters?: Argument[];
  filled: string[];
  omitted: string[];
}

/** Whether it takes one object from the model, and at most the context after that. */
function takesOneObject(reader: TypeReader, handler: Handler, all: Parameter[]): boolean {
  const { context } = reader;
  const [first, second, third] = all;
  if (!first || third || (second && !isContext(context, second))) return false;
  const isSupplied = isContext(context, first) || isSignal(context, first.type);
  return !isNamedInSettings(handler, first) && !isSupplied && isObject(reader, first);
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

/** Warns of each key of an option that stands inside a parameter, where a model still sets it. */
function missedKeys(
  reader: TypeReader,
  handler: Handler,
  sent: Parameter[],
  has: (key: string) => boolean,
): DraftPart[] {
  const { context } = reader;
  const objects = sent.filter(
    (each) => isObject(reader, each) && !isNamedInSettings(handler, each),
  );
  const warnings: DraftPart[] = [];
  for (const option of ["fill", "omit"] as const) {
    for (const key of handler.settings[option].filter((each) => !has(each))) {
      const holder = objects.find(({ type }) => declaresKey(context, context.membersOf(type), key));
      if (!holder) continue;
      const fault = callFaults.missesKey(option, key, holder.name ?? String(holder.index + 1));
      warnings.push(faultyPart("handler", fault));
    }
  }
  return warnings;
}

function readByName(reader: TypeReader, handler: Handler, all: Parameter[]): Read {
  const { context } = reader;
  const { fill, omit } = handler.settings;
  const sent = all.filter((each) => !isContext(context, each));
  const taken = new Set(sent.flatMap(({ name }) => name ?? []));
  const perParameter = all.map((parameter): ParameterKeys => {
    if (!sent.includes(parameter)) return { argument: null, fields: [] };
    const own = readParameterKeys(reader, handler, parameter, taken);
    for (const { name } of own.fields) taken.add(name);
    return own;
  });

  const fields = perParameter.flatMap((own) => own.fields);
  const has = (key: string): boolean => fields.some(({ name }) => name === key);
  const filled = fill.filter(has);
  const omitted = omit.filter(has);
  // JSDoc gives a destructured parameter a name of its own, as in `@param options.limit`.
  const isDestructuring = sent.some(({ name }) => name === undefined);
  const described = withParameterDocs(handler, { ...emptyObject(), fields }, (path) =>
    isDestructuring && !has(path[0] ?? "") ? path.slice(1) : path,
  );
  let shape = omitKeys(described, omitted, []);
  for (const { whole } of perParameter) if (whole) shape = withFlagsOf(whole, shape);
  const input: DraftPart = {
    part: "input",
    shape,
    findings: perParameter.flatMap(({ findings = [] }) => findings),
    parameters: fields.filter(({ name }) => sent.some((each) => each.name === name)),
    signals: perParameter.flatMap(({ signals = [] }) => signals),
  };
  const parts = [input, ...missedKeys(reader, handler, sent, has)];
  return { parts, parameters: perParameter.map(({ argument }) => argument), filled, omitted };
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

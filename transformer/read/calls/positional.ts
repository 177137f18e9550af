// Reads the input of a function that takes it by position, as `move(id, column)` does.

import { callFaults } from "../../model/call-faults.js";
import { faultyPart, type Draft, type DraftPart } from "../../model/draft.js";
import type { Finding } from "../../model/finish.js";
import type { Argument } from "../../model/plan.js";
import { faults } from "../../model/problems.js";
import { omitKeys, withFlagsOf } from "../../model/root.js";
import { core, emptyObject, suppliedField, unsupported } from "../../model/shape.js";
import type { Field, Shape } from "../../model/shape.js";
import { siteOf } from "../context.js";
import { HIDDEN } from "../unions.js";
import { readPart, withParameterDocs, type Handler } from "./handler.js";
import { readKeys } from "./input.js";
import { offersKey, propertiesIn, signalKeysOf, solid } from "./keys.js";
import { positionOf, type Positional } from "./parameters.js";

/** `filled` and `omitted` are those keys of the options that the member has. */
export type MemberInput = Pick<Draft, "parts" | "filled" | "omitted"> & { parameters?: Argument[] };

/** The input, as the parameters add to it. */
interface Input {
  fields: Field[];
  /** The names of all parameters and keys so far. */
  taken: Set<string>;
  signals: string[];
  findings: Finding[];
  /** The drafts that fields were taken out of. */
  wholes: Shape[];
}

/** Reads what a model sends for a parameter into its field. */
function readValue(handler: Handler, parameter: Positional, field: Field): Finding[] {
  const { reader, context, settings } = handler;
  const { comments } = reader;
  const own = parameter.declaration ? [parameter.declaration] : [];
  // A signal that is not top-level is not supplied, so it is left out where the type allows that.
  const properties = parameter.role === "object" ? propertiesIn(context, parameter.members) : [];
  const supplied = signalKeysOf(context, properties).filter((key) =>
    properties.every(
      ({ name, flags }) => name !== key || flags & context.compiler.SymbolFlags.Optional,
    ),
  );
  const { shape, findings } = readPart(
    reader,
    "input",
    { ...positionOf(handler, parameter), role: "property", isParameter: true, field, own },
    { direction: "input", schemas: settings.schemas, supplied },
  );
  // In JavaScript the declaration has no comment of its own; its `@param` is applied with the others.
  const commented = own.filter((each) => comments.docOf(each));
  field.isHidden = shape === HIDDEN || commented.some(comments.hides);
  field.isDescribed = commented.some((each) => comments.docOf(each)?.description);
  field.shape = comments.onProperty(shape ?? { kind: "unknown" }, commented, commented);
  return findings.map((each) => ({ ...each, path: [field.name, ...each.path] }));
}

/** Adds a parameter as one key. One with no name is `input`, or `input2` if that is taken. */
function addNamed(handler: Handler, parameter: Positional, input: Input): Argument {
  const { declaration, role, isOptional } = parameter;
  let name = parameter.name ?? "input";
  for (let count = 2; !parameter.name && input.taken.has(name); count++) name = `input${count}`;
  const inLibrary = declaration !== undefined && handler.context.isTolerated(declaration);
  const site = declaration && !inLibrary ? () => siteOf(declaration) : undefined;
  let field: Field = { name, isOptional, shape: { kind: "never" }, site, inLibrary };
  if (name === "__proto__") field.shape = unsupported(faults.protoKey());
  else if (role === "filled" || role === "signal") field = suppliedField(name);
  else if (role !== "omitted") input.findings.push(...readValue(handler, parameter, field));
  if (role === "signal") input.signals.push(name);
  input.fields.push(field);
  return parameter.isRest ? `...${name}` : name;
}

/** The keys of a destructured parameter are top-level, as are those of one that holds only signals. */
function addUnpacked(handler: Handler, parameter: Positional, input: Input): Argument | undefined {
  const { context, settings } = handler;
  const { name, members, declaration, role, isOptional } = parameter;
  if (role !== "object" || solid(context, members).length !== 1) return undefined;
  const properties = propertiesIn(context, members);
  const keys = properties.map((property) => property.name);
  // With any default but `{}`, to send no key would not be the same as to pass nothing.
  const hasEmptyDefault = declaration?.initializer?.properties?.length === 0;
  const isDestructured = !name && (!isOptional || hasEmptyDefault);
  const isSignals = keys.length > 0 && signalKeysOf(context, properties).length === keys.length;
  if (!(isDestructured || isSignals) || keys.some((key) => input.taken.has(key))) return undefined;

  const filled = settings.fill.filter((key) => keys.includes(key));
  const { shape: whole, signals = [] } = readKeys(handler, parameter, filled);
  const shape = whole && core(whole);
  if (shape?.kind !== "object" || shape.rest || shape.patterns.length > 0) return undefined;
  input.fields.push(...shape.fields);
  input.signals.push(...signals);
  input.wholes.push(whole as Shape);
  return { keys: shape.fields.map((field) => field.name) };
}

export function readPositional(handler: Handler, all: readonly Positional[]): MemberInput {
  const { fill, omit } = handler.settings;
  const keyed = all.filter(({ role }) => role !== "context");
  const names = keyed.flatMap(({ name }) => name ?? []);
  const input: Input = { fields: [], taken: new Set(names), signals: [], findings: [], wholes: [] };
  const { fields, taken, signals, findings, wholes } = input;
  const parameters = all.map((parameter) => {
    if (parameter.role === "context") return null;
    const argument = addUnpacked(handler, parameter, input) ?? addNamed(handler, parameter, input);
    for (const { name } of fields) taken.add(name);
    return argument;
  });

  const has = (key: string): boolean => fields.some(({ name }) => name === key);
  // JSDoc gives a destructured parameter a name of its own, as in `@param options.limit`.
  const described = withParameterDocs(handler, { ...emptyObject(), fields }, (path) =>
    names.length < keyed.length && !has(path[0] ?? "") ? path.slice(1) : path,
  );
  let shape = omitKeys(described, omit.filter(has), []);
  for (const whole of wholes) shape = withFlagsOf(whole, shape);
  const named = fields.filter(({ name }) => names.includes(name));
  const parts: DraftPart[] = [{ part: "input", shape, findings, signals, parameters: named }];

  // `fill` and `omit` do not reach inside a parameter, so a model would set such a key there.
  for (const key of [...fill, ...omit].filter((each) => !has(each))) {
    const sent = all.filter(({ role }) => role === "object" || role === "value");
    const holder = sent.find(({ members }) => offersKey(handler.reader, members, key));
    if (!holder) continue;
    const name = holder.name ?? String(all.indexOf(holder) + 1);
    const fault = callFaults.unreachedKey(fill.includes(key) ? "fill" : "omit", key, name);
    parts.push(faultyPart("handler", fault));
  }
  return { parts, parameters, filled: fill.filter(has), omitted: omit.filter(has) };
}

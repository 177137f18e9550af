// Reads a `toolsOf` call into one draft for each member that becomes a tool.

import type ts from "typescript";
import type { Node, Property, Type } from "../../compiler/compiler.js";
import { callFaults } from "../../model/call-faults.js";
import type { Doc } from "../../model/doc.js";
import { faultyPart, type Draft, type DraftPart } from "../../model/draft.js";
import { faults, isFault, type Fault } from "../../model/problems.js";
import { siteOf, type Context } from "../context.js";
import type { TypeReader } from "../reader.js";
import { nameOfCall, type Call } from "./calls.js";
import { readMember } from "./member.js";
import { commentsOfHandler } from "./metadata.js";
import { optionAt, textOf, writtenOption, type Option } from "./options.js";
import { keysInList, NO_SETTINGS, readSettings } from "./settings.js";

/** The second argument is a list of names, which is short for `only`, or else the options. */
function isList(context: Context, argument: Node): boolean {
  const { compiler } = context;
  if (argument.kind === compiler.SyntaxKind.ObjectLiteralExpression) return false;
  return context.membersOf(compiler.typeAt(argument)).some((type) => compiler.listOf(type));
}

function optionsOf(
  context: Context,
  { arguments: [, argument] }: ts.CallExpression,
): Node | undefined {
  return argument && !isList(context, argument) ? argument : undefined;
}

function onlyOf(context: Context, call: ts.CallExpression): Option | undefined {
  const options = optionsOf(context, call);
  if (options) return writtenOption(context, options, "only");
  return call.arguments[1] && optionAt(context, call.arguments[1]);
}

/** Undefined where it is known only at run time. */
export function prefixOf(context: Context, call: ts.CallExpression): string | undefined {
  const options = optionsOf(context, call);
  const prefix = options && writtenOption(context, options, "prefix");
  return prefix ? textOf(context, prefix) : "";
}

/** A wrapper around a tagged function is another function, which its author has not offered. */
function docsOf(reader: TypeReader, property: Property): { doc: Doc; declaration: Node }[] {
  const sources = reader.walker.commentsOf(property);
  const own = property.declarations.flatMap((declaration) => {
    const doc = reader.comments.docOf(declaration);
    return doc ? [{ doc, declaration }] : [];
  });
  return [...own, ...commentsOfHandler(reader, sources, undefined, undefined, false)];
}

/** The members that are tagged `@tool`, and a warning for each other that seems meant to be. */
function findTagged(reader: TypeReader, source: Type): [Property[], DraftPart[]] {
  const tagged: Property[] = [];
  const warnings: DraftPart[] = [];
  const placeOf = ({ declarations: [first] }: Property): string =>
    `${first?.getSourceFile().fileName} ${String(first?.pos).padStart(12)}`;
  const properties = [...reader.context.compiler.propertiesOf(source)];
  for (const property of properties.sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1))) {
    const docs = docsOf(reader, property);
    if (docs.some(({ doc }) => doc.isTool)) {
      tagged.push(property);
      continue;
    }
    const findings = docs.flatMap(({ doc, declaration }) =>
      doc.doubts
        .filter(({ on }) => on === "member")
        .map(({ fault }) => ({ fault, path: [], site: () => siteOf(declaration) })),
    );
    if (findings.length > 0) warnings.push({ part: "handler", owner: property.name, findings });
  }
  return [tagged, warnings];
}

export function readToolsOf(reader: TypeReader, call: Call): Draft[] {
  const { context } = reader;
  const { compiler } = context;
  const source = call.node.arguments[0] as Node;
  const refuse = (fault: Fault, name = nameOfCall(compiler, call, undefined)): Draft => ({
    kind: "tool",
    name,
    site: siteOf(call.node),
    metadata: {},
    given: {},
    parts: [faultyPart("source", fault)],
  });
  const type = compiler.typeAt(source);
  if (type.flags & compiler.TypeFlags.Union)
    return [refuse(faults.inexpressible("one of several types"))];

  const only = onlyOf(context, call.node);
  const names = only && (keysInList(context, only) ?? faults.unreadableNames());
  if (isFault(names)) return [refuse(names)];
  const options = optionsOf(context, call.node);
  const read = options && readSettings(context, options);
  if (read && read.unknown.size > 0) return [...read.unknown.values()].map((each) => refuse(each));

  const settings = read?.settings ?? NO_SETTINGS;
  const service = { source, settings, prefix: prefixOf(context, call.node) ?? "" };
  const [tagged, warnings] = names ? [[], []] : findTagged(reader, type);
  const drafts = tagged.map((property) => readMember(reader, service, property));
  for (const name of new Set(names)) {
    const property = compiler.propertyOf(type, name);
    const absent = faults.unusableMember("has no such member");
    drafts.push(property ? readMember(reader, service, property) : refuse(absent, name));
  }
  const [first = refuse(faults.noTools()), ...others] = drafts;
  first.parts.push(...warnings);

  // A member that could not be read may have had any key.
  if (drafts.length === 0 || drafts.some(({ member }) => !member)) return [first, ...others];
  const isUnused = (key: string, list: "filled" | "omitted"): boolean =>
    !drafts.some((draft) => draft[list]?.includes(key));
  const unused = [
    ...settings.fill.filter((key) => isUnused(key, "filled")).map(callFaults.fillsUnknownKey),
    ...settings.omit.filter((key) => isUnused(key, "omitted")).map(faults.omitsUnknownKey),
  ];
  return [...drafts, ...unused.map((fault) => refuse(fault))];
}

// Reads a `toolsOf` call into one draft for each member that becomes a tool.

import type { Node, Property, Signature, Type } from "../../compiler/compiler.js";
import { callFaults } from "../../model/call-faults.js";
import { faultyPart, type Draft, type DraftPart } from "../../model/draft.js";
import { faults, isFault, type Fault, type Part } from "../../model/problems.js";
import { siteOf, type Context } from "../context.js";
import type { TypeReader } from "../reader.js";
import { nameOfCall, type Call } from "./calls.js";
import { memberIgnoresContext } from "./context-use.js";
import { causeAt, handlerOf, toolDraft, type Handler, type HandlerSource } from "./handler.js";
import { readInput } from "./input.js";
import { propertiesIn, takesKey } from "./keys.js";
import { commentsOn, follow } from "./metadata.js";
import { optionsOf } from "./options.js";
import { positionalsOf } from "./parameters.js";
import { readPositional, type MemberInput } from "./positional.js";
import { readResultOrOutput } from "./results.js";
import { keysInList, literalOf, readSettings } from "./settings.js";

function refusal(name: string, node: Node, part: Part, fault: Fault): Draft {
  const parts = [faultyPart(part, fault)];
  return { kind: "tool", name, site: siteOf(node), metadata: {}, given: {}, parts };
}

function whyUnusable(context: Context, property: Property): string | undefined {
  const { SymbolFlags, isCallable } = context.compiler;
  const isPrivate = ({ name, modifiers = [] }: Node): boolean =>
    context.is(name, "PrivateIdentifier") ||
    modifiers.some((each) => context.is(each, "PrivateKeyword", "ProtectedKeyword"));
  if (property.declarations.some(isPrivate)) return "is not public";
  if (property.hasSymbolKey) return "is keyed by a symbol";
  if (property.flags & SymbolFlags.Optional) return "is optional";
  return context.membersOf(property.type()).every(isCallable) ? undefined : "is not a function";
}

/** One object from the model, with at most the context after it, is read as `tool` reads it. */
function readMemberInput(handler: Handler, signature: Signature): MemberInput {
  const { context, settings } = handler;
  const all = positionalsOf(handler, signature);
  const [first, second, third] = all;
  if (first?.role === "object" && !third && (!second || second.role === "context")) {
    const keys = propertiesIn(context, first.members).map(({ name }) => name);
    const fill = settings.fill.filter((key) => keys.includes(key));
    const omit = settings.omit.filter((key) => takesKey(context, first.members, key));
    const own = { ...handler, settings: { ...settings, fill, omit } };
    return { parts: [readInput(own, signature, first)], filled: fill, omitted: omit };
  }
  // Behind a wrapper, a destructured parameter is a tuple's element with no label.
  if (all.every(({ declaration, role }) => declaration || role !== "value"))
    return readPositional(handler, all);
  const cause = causeAt(handler, signature.declaration);
  return { parts: [faultyPart("handler", callFaults.unlabeledParameter(), cause)] };
}

function readMember(handler: Handler, property: Property, name: string): Draft {
  const { context, node, signature } = handler;
  const why = whyUnusable(context, property);
  if (why) return refusal(name, node, "handler", faults.unusableMember(why));
  if (isFault(signature)) return refusal(name, node, "handler", signature);
  const { parts, parameters, filled, omitted } = readMemberInput(handler, signature);
  const draft = toolDraft(handler, name, [...parts, ...readResultOrOutput(handler)]);
  const ignoresContext = parameters
    ? !parameters.includes(null)
    : memberIgnoresContext(context, property);
  return { ...draft, member: { name: property.name, parameters }, filled, omitted, ignoresContext };
}

function sourceOf({ context, walker }: TypeReader, object: Node, member: Property): HandlerSource {
  return {
    node: member.declarations.find((each) => context.ownerOf(each) === "user") ?? object,
    types: context.membersOf(member.type()),
    counterpart(program) {
      const [type] = program.membersAt(object) ?? [];
      const own = type && program.compiler.propertyOf(type, member.name);
      return program.membersOf(own?.type()) ?? [];
    },
    declarations: walker.commentsOf(member),
  };
}

/** The members that are tagged `@tool`, and a warning for each other that seems meant to be. */
function findTagged(reader: TypeReader, source: Type) {
  const { context, walker } = reader;
  const tagged: Property[] = [];
  const warnings: DraftPart[] = [];
  const placeOf = ({ declarations: [first] }: Property): string =>
    `${first?.getSourceFile().fileName} ${String(first?.pos).padStart(12)}`;
  const properties = [...context.compiler.propertiesOf(source)];
  for (const property of properties.sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1))) {
    // A wrapper around a tagged function is another function, which its author has not offered.
    const found = new Set(property.declarations);
    for (const each of walker.commentsOf(property)) follow(context, each, found);
    const comments = commentsOn(reader, found);
    const findings = comments.flatMap(({ doc, declaration }) =>
      doc.doubts
        .filter(({ on }) => on === "member")
        .map(({ fault }) => ({ fault, path: [], site: () => siteOf(declaration) })),
    );
    if (comments.some(({ doc }) => doc.isTool)) tagged.push(property);
    else warnings.push({ part: "handler", owner: property.name, findings });
  }
  return { tagged, warnings };
}

export function readToolsOf(reader: TypeReader, call: Call): Draft[] {
  const { context } = reader;
  const { compiler } = context;
  const refuse = (fault: Fault): Draft =>
    refusal(nameOfCall(context, call), call.node, "source", fault);
  const object = call.given[0] as Node;
  const type = compiler.typeAt(object);
  if (type.flags & compiler.TypeFlags.Union)
    return [refuse(faults.inexpressible("one of several types"))];
  const options = optionsOf(context, call);
  const only = options.written("only");
  const names = only && keysInList(context, only);
  if (only && !names) return [refuse(faults.unreadableNames())];
  const settings = readSettings(context, options);
  const unknown = Object.values(settings.unknown);
  if (unknown.length > 0) return unknown.map(refuse);

  const prefix = literalOf(context, options.written("prefix")) ?? "";
  function read(property: Property): Draft {
    const handler = handlerOf(reader, sourceOf(reader, object, property), settings);
    return readMember(handler, property, `${prefix}${property.name}`);
  }
  const { tagged = [], warnings = [] } = names ? {} : findTagged(reader, type);
  const drafts = tagged.map(read);
  for (const name of new Set(names)) {
    const property = compiler.propertyOf(type, name);
    const absent = faults.unusableMember("has no such member");
    drafts.push(property ? read(property) : refusal(name, call.node, "source", absent));
  }
  drafts[0] ??= refuse(faults.noTools());
  drafts[0].parts.push(...warnings);

  // A member that could not be read may have had any key.
  if (drafts.some(({ member }) => !member)) return drafts;
  const isFilled = (key: string): boolean => drafts.some(({ filled }) => filled?.includes(key));
  const isOmitted = (key: string): boolean => drafts.some(({ omitted }) => omitted?.includes(key));
  const unfilled = settings.fill.filter((key) => !isFilled(key)).map(callFaults.fillsUnknownKey);
  const kept = settings.omit.filter((key) => !isOmitted(key)).map(faults.omitsUnknownKey);
  return [...drafts, ...[...unfilled, ...kept].map(refuse)];
}

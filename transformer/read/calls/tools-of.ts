// Reads a `toolsOf` call into one draft for each member that becomes a tool.

import type ts from "typescript";
import type { Node, Property, Type } from "../../compiler/compiler.js";
import { faultyPart, type Draft } from "../../model/draft.js";
import { faults, isFault, type Fault } from "../../model/problems.js";
import { nameOfCall, unwrap, type Call } from "./calls.js";
import { siteOf } from "../context.js";
import { commentFaults, readOutput, type Handler } from "./handler.js";
import { commentsOfHandler, metadataOf } from "./metadata.js";
import { readParameters } from "./parameters.js";
import type { TypeReader } from "../reader.js";
import { keysIn, signatureOf } from "./tool-argument.js";

function whyUnusable({ context }: TypeReader, property: Property): Fault | undefined {
  const { SyntaxKind, SymbolFlags } = context.compiler;
  const isPrivate = property.declarations.some((each) => {
    const { name, modifiers = [] } = each as ts.MethodDeclaration;
    return (
      name?.kind === SyntaxKind.PrivateIdentifier ||
      [...modifiers].some(
        ({ kind }) => kind === SyntaxKind.PrivateKeyword || kind === SyntaxKind.ProtectedKeyword,
      )
    );
  });
  if (isPrivate) return faults.unusableMember("is not public");
  if (property.hasSymbolKey) return faults.unusableMember("is keyed by a symbol");
  if (property.flags & SymbolFlags.Optional) return faults.unusableMember("is optional");
  return context.membersOf(property.type()).every(context.compiler.isCallable)
    ? undefined
    : faults.unusableMember("is not a function");
}

function readMember(
  reader: TypeReader,
  source: Node,
  property: Property,
  wantsOutput: boolean,
): Draft {
  const { context } = reader;
  const { name } = property;
  let signature = whyUnusable(reader, property) ?? signatureOf(context, property.type());
  const comments = commentsOfHandler(
    reader,
    reader.walker.commentsOf(property),
    isFault(signature) ? undefined : signature,
    undefined,
  );
  const node = property.declarations.find((each) => context.ownerOf(each) === "user") ?? source;
  const draft: Draft = {
    kind: "tool",
    name,
    site: siteOf(node),
    metadata: metadataOf(comments),
    given: {},
    parts: [],
  };
  const [generic] = (!isFault(signature) && signature.typeParameters()) || [];
  if (generic) signature = faults.genericMember(context.compiler.print(generic));
  if (isFault(signature)) return { ...draft, parts: [faultyPart("handler", signature)] };

  const handler: Handler = {
    node,
    signature,
    comments,
    used: new Set(),
    counterpart(program) {
      const [type] = program.membersAt(source) ?? [];
      return signatureOf(program.context, type && program.compiler.propertyOf(type, name)?.type());
    },
  };
  const { parts, parameters } = readParameters(reader, handler);
  const output = (wantsOutput || context.options.inferOutput) && readOutput(reader, handler);
  return {
    ...draft,
    parameters,
    parts: [...parts, ...(output ? [output] : []), ...commentFaults(reader, handler, true)],
  };
}

export function readToolsOf(reader: TypeReader, call: Call, wantsOutput: boolean): Draft[] {
  const { context, comments } = reader;
  const { compiler } = context;
  const [source, list] = call.node.arguments as unknown as [Node, Node | undefined];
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

  const listType: Type | undefined = list && compiler.typeAt(list);
  if (list && listType && !(listType.flags & compiler.TypeFlags.Undefined)) {
    const names = keysIn(context, unwrap(compiler, list), listType);
    if (!names?.length) return [refuse(names ? faults.noTools() : faults.unreadableNames())];
    return [...new Set(names)].map((name) => {
      const property = compiler.propertyOf(type, name);
      return property
        ? readMember(reader, source, property, wantsOutput)
        : refuse(faults.unusableMember("has no such member"), name);
    });
  }
  // A wrapper around a tagged function is another function, which its author has not offered.
  const isTagged = (property: Property): boolean =>
    commentsOfHandler(reader, reader.walker.commentsOf(property), undefined, undefined, false).some(
      ({ doc }) => doc.isTool,
    ) || property.declarations.some((each) => comments.docOf(each)?.isTool);
  const placeOf = ({ declarations: [first] }: Property): string =>
    `${first?.getSourceFile().fileName} ${String(first?.pos).padStart(12)}`;
  const tagged = compiler
    .propertiesOf(type)
    .filter(isTagged)
    .sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
  return tagged.length > 0
    ? tagged.map((each) => readMember(reader, source, each, wantsOutput))
    : [refuse(faults.noTools())];
}

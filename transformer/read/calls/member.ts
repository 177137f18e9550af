// Reads one member of a `toolsOf` call's source into a draft.

import type ts from "typescript";
import type { Node, Property } from "../../compiler/compiler.js";
import { faultyPart, type Draft } from "../../model/draft.js";
import { faults, isFault, type Fault } from "../../model/problems.js";
import { siteOf, type Context } from "../context.js";
import type { TypeReader } from "../reader.js";
import { memberIgnoresContext } from "./context-use.js";
import { sourceTextOf } from "./expressions.js";
import { commentFaults, signatureOf, type Handler } from "./handler.js";
import { commentsOfHandler, metadataOf } from "./metadata.js";
import { readParameters } from "./parameters.js";
import { readOutput, readResult } from "./results.js";
import type { Settings } from "./settings.js";

/** What all the members of one call share. */
export interface Service {
  source: Node;
  settings: Settings;
  prefix: string;
}

function whyUnusable(context: Context, property: Property): Fault | undefined {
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

export function readMember(
  reader: TypeReader,
  { source, settings, prefix }: Service,
  property: Property,
): Draft {
  const { context } = reader;
  const { name } = property;
  const types = context.membersOf(property.type());
  const signature = whyUnusable(context, property) ?? signatureOf(context, types);
  const comments = commentsOfHandler(
    reader,
    reader.walker.commentsOf(property),
    isFault(signature) ? undefined : signature,
    undefined,
  );
  const node = property.declarations.find((each) => context.ownerOf(each) === "user") ?? source;
  const draft = {
    kind: "tool" as const,
    name: prefix + name,
    site: siteOf(node),
    metadata: metadataOf(comments),
    given: {},
  };
  if (isFault(signature)) return { ...draft, parts: [faultyPart("handler", signature)] };

  const handler: Handler = {
    node,
    types,
    counterpart(program) {
      const [type] = program.membersAt(source) ?? [];
      return program.membersOf(type && program.compiler.propertyOf(type, name)?.type()) ?? [];
    },
    settings,
    comments,
    used: new Set(),
  };
  const { parts, parameters, filled, omitted } = readParameters(reader, handler, signature);
  const returned = (context.options.inferOutput ? readOutput : readResult)(reader, handler);
  return {
    ...draft,
    member: { name, parameters },
    filled,
    omitted,
    schemas: settings.schemas.map(sourceTextOf),
    ignoresContext: parameters
      ? !parameters.includes(null)
      : memberIgnoresContext(context, property),
    parts: [...parts, ...returned, ...commentFaults(reader, handler, true)],
  };
}

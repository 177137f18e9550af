import type ts from "typescript";
import type { Node } from "../compiler/compiler.js";
import type { Metadata } from "../model/plan.js";
import { faults, type Fault } from "../model/problems.js";
import { holderOf } from "./calls.js";
import type { ToolArgument } from "./handler.js";

export interface ToolComments {
  metadata: Metadata;
  faults: { fault: Fault; declaration: Node }[];
}

/** The handler's comment comes first, then that of the declaration that holds the call. */
export function readMetadata(argument: ToolArgument, isInferring: boolean): ToolComments {
  const { context, tagger } = argument.reader;
  const { compiler } = context;

  // A variable's comment stands before its statement, unless the statement declares several.
  const placesOf = (node: Node): Node[] =>
    node.kind === compiler.SyntaxKind.VariableDeclaration &&
    (node.parent as ts.VariableDeclarationList).declarations?.[0] === node
      ? [node, node.parent.parent]
      : [node];
  const commentsOn = (nodes: Node[]) =>
    [...new Set(nodes)]
      .filter((node) => context.ownerOf(node) !== "standard library")
      .flatMap(placesOf)
      .flatMap((declaration) => {
        const doc = tagger.docOf(declaration);
        return doc ? [{ doc, declaration }] : [];
      });

  const holder = holderOf(compiler, argument.call);
  const comments = commentsOn([...argument.handlerDeclarations(), ...(holder ? [holder] : [])]);
  const docs = comments.map(({ doc }) => doc);
  const title = docs.find((doc) => doc.metadata.title)?.metadata.title;
  const described =
    docs.find((doc) => doc.description) ??
    commentsOn(argument.wrappedDeclarations()).find(({ doc }) => doc.description)?.doc;
  const annotations = Object.assign(
    {},
    ...docs.map((doc) => doc.metadata.annotations).reverse(),
  ) as Record<string, boolean>;

  return {
    metadata: {
      ...(title !== undefined && { title }),
      ...(described?.description !== undefined && { description: described.description }),
      ...(Object.keys(annotations).length > 0 && { annotations }),
    },
    faults: comments
      .filter(({ declaration }) => !context.isTolerated(declaration))
      .flatMap(({ doc, declaration }) => {
        const found =
          doc.constraints.length === 0
            ? doc.faults
            : isInferring
              ? doc.constraints.map(faults.tagOnHandler)
              : [];
        return found.map((fault) => ({ fault, declaration }));
      }),
  };
}

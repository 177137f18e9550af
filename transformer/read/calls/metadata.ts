// The comments that describe a handler, wherever it was declared, bound or wrapped.

import type ts from "typescript";
import type { Node, Signature } from "../../compiler/compiler.js";
import { plainEntriesOf, valueNodeOf } from "../../compiler/syntax.js";
import type { Doc } from "../../model/doc.js";
import type { Metadata } from "../../model/plan.js";
import { holderOf, unwrap } from "./expressions.js";
import { nameNodeOf, nameOf, type Context } from "../context.js";
import type { TypeReader } from "../reader.js";

export interface HandlerComment {
  doc: Doc;
  declaration: Node;
}

/** For a call like `withRetry(send)` or `store.get.bind(store)`, the function inside. */
function wrappedBy(
  { compiler }: Context,
  { expression, arguments: given }: ts.CallExpression,
): Node[] {
  const isCallable = (node: Node): boolean => compiler.isCallable(compiler.typeAt(node));
  const bound =
    nameOf(expression) === "bind" && (expression as ts.PropertyAccessExpression).expression;
  if (bound && isCallable(bound)) return [bound];
  const valuesOf = (node: Node): Node[] => {
    const entries = plainEntriesOf(compiler, node);
    return entries ? [...entries.values()].map(valueNodeOf) : [node];
  };
  const functions = given.flatMap(valuesOf).filter(isCallable);
  if (functions.length < 2) return functions;
  // Of several, the handler is the one whose input the result takes.
  const inputOf = (node: Node): unknown => {
    const type = compiler.callSignaturesOf(compiler.typeAt(node))[0]?.firstParameter?.type;
    return (type && compiler.listOf(type)?.elements[0]) ?? type;
  };
  return functions.filter((each) => inputOf(each) === inputOf(expression.parent)).slice(0, 1);
}

/** Adds a node and all that it is another name for. What calls wrap goes to `wrapped`. */
function follow(context: Context, start: Node, found: Set<Node>, wrapped: Node[]): void {
  const { compiler } = context;
  const kinds = compiler.SyntaxKind;
  const node = unwrap(compiler, start);
  const { initializer, expression } = node as ts.VariableDeclaration &
    Pick<ts.ExportAssignment, "expression">;
  function next(...nodes: readonly (Node | undefined)[]): void {
    for (const each of nodes) if (each) follow(context, each, found, wrapped);
  }
  function add(value?: Node): void {
    if (found.has(node)) return;
    found.add(node);
    next(value);
  }
  switch (node.kind) {
    case kinds.Identifier:
    case kinds.PropertyAccessExpression:
    case kinds.ExportSpecifier:
      return next(
        ...compiler.declarationsAt(nameNodeOf(node) ?? node).filter((each) => each !== node),
      );
    case kinds.ShorthandPropertyAssignment:
      return add(nameNodeOf(node));
    case kinds.VariableDeclaration:
    case kinds.PropertyAssignment:
    case kinds.PropertyDeclaration:
      return add(initializer);
    case kinds.ExportAssignment:
      return add(expression);
    case kinds.ArrowFunction:
    case kinds.FunctionExpression:
      return add(holderOf(compiler, node));
    case kinds.ExpressionWithTypeArguments:
      return next(expression);
    case kinds.CallExpression:
      for (const inner of wrappedBy(context, node as ts.CallExpression))
        if (!wrapped.includes(inner)) wrapped.push(inner);
      return;
    case kinds.FunctionDeclaration:
    case kinds.MethodDeclaration:
    case kinds.MethodSignature:
    case kinds.PropertySignature:
      return add();
  }
}

/** Nearest the call first: the handler's own, that of the call's `holder`, and those of what it wraps. */
export function commentsOfHandler(
  { context, comments }: TypeReader,
  sources: readonly Node[],
  signature: Signature | undefined,
  holder: Node | undefined,
  entersWrappers = true,
): HandlerComment[] {
  const found = new Set<Node>();
  const wrapped: Node[] = [];
  for (const source of sources) follow(context, source, found, wrapped);
  // The function that a wrapper returns speaks of the wrapping, so it comes last.
  const isWrapped = wrapped.length > 0;
  if (signature?.declaration && !isWrapped) follow(context, signature.declaration, found, wrapped);
  if (holder) found.add(holder);
  for (const inner of entersWrappers ? wrapped : []) follow(context, inner, found, wrapped);
  if (signature?.declaration && isWrapped) follow(context, signature.declaration, found, []);

  return [...found].flatMap((declaration) => {
    const doc =
      context.ownerOf(declaration) === "standard library" ? undefined : comments.docOf(declaration);
    return doc ? [{ doc, declaration }] : [];
  });
}

export function metadataOf(comments: readonly HandlerComment[]): Metadata {
  const docs = comments.map(({ doc }) => doc);
  const title = docs.find((doc) => doc.metadata.title)?.metadata.title;
  const description = docs.find((doc) => doc.description)?.description;
  const annotations: Record<string, boolean> = {};
  for (const doc of docs.reverse()) Object.assign(annotations, doc.metadata.annotations);
  return {
    ...(title !== undefined && { title }),
    ...(description !== undefined && { description }),
    ...(Object.keys(annotations).length > 0 && { annotations }),
  };
}

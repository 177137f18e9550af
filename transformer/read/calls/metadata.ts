// The comments that describe a handler, wherever it was declared, bound or wrapped.

import type ts from "typescript";
import type { Compiler, Node } from "../../compiler/compiler.js";
import { plainEntriesOf, valueNodeOf } from "../../compiler/syntax.js";
import type { Doc } from "../../model/doc.js";
import type { Metadata } from "../../model/plan.js";
import { nameNodeOf, nameOf } from "../context.js";
import type { TypeReader } from "../reader.js";
import { expressionOf, holderOf, isHolder, unwrap } from "./expressions.js";

export interface HandlerComment {
  doc: Doc;
  declaration: Node;
}

/** For a call like `withRetry(send)` or `store.get.bind(store)`, the function inside. */
function wrappedBy(compiler: Compiler, call: ts.CallExpression): Node[] {
  const isCallable = (node: Node): boolean => compiler.isCallable(compiler.typeAt(node));
  const callee = call.expression as ts.PropertyAccessExpression;
  if (nameOf(callee) === "bind" && isCallable(callee.expression)) return [callee.expression];
  const functions = call.arguments
    .flatMap((node) => [...(plainEntriesOf(compiler, node)?.values() ?? [node])].map(valueNodeOf))
    .filter(isCallable);
  if (functions.length < 2) return functions;
  // Of several, the handler is the one whose input the result takes.
  function inputOf(node: Node): unknown {
    const type = compiler.callSignaturesOf(compiler.typeAt(node))[0]?.firstParameter?.type;
    return (type && compiler.listOf(type)?.elements[0]) ?? type;
  }
  return functions.filter((each) => inputOf(each) === inputOf(call)).slice(0, 1);
}

/** Adds a declaration, and all that it is another name for. What calls wrap goes to `wrapped`. */
export function follow(compiler: Compiler, start: Node, found: Set<Node>, wrapped?: Set<Node>) {
  const kinds = compiler.SyntaxKind;
  const node = unwrap(compiler, start);
  function next(each: Node | undefined): void {
    if (each && !found.has(each)) follow(compiler, each, found, wrapped);
  }
  if (isHolder(compiler, node) || node.kind === kinds.ShorthandPropertyAssignment) {
    found.add(node);
    return next(expressionOf(compiler, node));
  }
  switch (node.kind) {
    case kinds.Identifier:
    case kinds.PropertyAccessExpression:
    case kinds.ExportSpecifier:
      // An assignment to `exports.name` declares it, and would lead back here.
      for (const each of compiler.declarationsAt(nameNodeOf(node) ?? node))
        if (each.kind !== node.kind) next(each);
      return;
    case kinds.ExpressionWithTypeArguments:
      return next((node as ts.ExpressionWithTypeArguments).expression);
    case kinds.CallExpression:
      return wrappedBy(compiler, node as ts.CallExpression).forEach((each) => wrapped?.add(each));
    case kinds.ArrowFunction:
    case kinds.FunctionExpression:
      found.add(node);
      return next(holderOf(compiler, node));
    case kinds.FunctionDeclaration:
    case kinds.MethodDeclaration:
    case kinds.MethodSignature:
    case kinds.PropertySignature:
      found.add(node);
  }
}

export function commentsOn({ context, comments }: TypeReader, nodes: Set<Node>): HandlerComment[] {
  return [...nodes].flatMap((declaration) => {
    const doc = context.ownerOf(declaration) !== "standard library" && comments.docOf(declaration);
    return doc ? [{ doc, declaration }] : [];
  });
}

/** Nearest the call first: the handler's own, that of the call's `holder`, then what it wraps. */
export function commentsOfHandler(
  reader: TypeReader,
  sources: readonly Node[],
  signature: Node | undefined,
  holder: Node | undefined,
): HandlerComment[] {
  const { compiler } = reader.context;
  const found = new Set<Node>();
  const wrapped = new Set<Node>();
  for (const source of sources) follow(compiler, source, found, wrapped);
  if (signature && wrapped.size === 0) follow(compiler, signature, found, wrapped);
  if (holder) found.add(holder);
  for (const inner of wrapped) follow(compiler, inner, found, wrapped);
  // The function that a wrapper returns speaks of the wrapping, so it comes last.
  if (signature && wrapped.size > 0) follow(compiler, signature, found);
  return commentsOn(reader, found);
}

export function metadataOf(comments: readonly HandlerComment[]): Metadata {
  const docs = comments.map(({ doc }) => doc);
  const title = docs.find((doc) => doc.metadata.title)?.metadata.title;
  const description = docs.find((doc) => doc.description)?.description;
  const annotations: Record<string, boolean> = {};
  for (const doc of docs.reverse()) Object.assign(annotations, doc.metadata.annotations);
  return {
    ...(title && { title }),
    ...(description && { description }),
    ...(Object.keys(annotations).length > 0 && { annotations }),
  };
}

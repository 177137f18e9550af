// The comments that describe a handler, wherever it was declared, bound or wrapped.

import type { Node } from "../../compiler/compiler.js";
import { plainEntriesOf, valueNodeOf } from "../../compiler/syntax.js";
import type { Doc } from "../../model/doc.js";
import type { Metadata } from "../../model/plan.js";
import { nameOf, type Context } from "../context.js";
import type { TypeReader } from "../reader.js";
import { expressionOf, holderOf, isHolder, unwrap } from "./expressions.js";

export interface HandlerComment {
  doc: Doc;
  declaration: Node;
}

/** For a call like `withRetry(send)` or `store.get.bind(store)`, the function inside. */
function wrappedBy({ compiler }: Context, call: Node): Node[] {
  const isCallable = (node: Node): boolean => compiler.isCallable(compiler.typeAt(node));
  const bound = call.expression && nameOf(call.expression) === "bind" && call.expression.expression;
  if (bound && isCallable(bound)) return [bound];
  const functions = (call.arguments ?? [])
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
export function follow(context: Context, start: Node, found: Set<Node>, wrapped?: Set<Node>): void {
  const { declarationsAt } = context.compiler;
  const node = unwrap(context, start);
  const isFunction = context.is(node, "FunctionDeclaration", "MethodDeclaration");
  let next: readonly (Node | undefined)[] = [];
  if (context.is(node, "Identifier", "PropertyAccessExpression", "ExportSpecifier")) {
    // An assignment to `exports.name` declares it, and would lead back here.
    next = declarationsAt(node.name ?? node).filter(({ kind }) => kind !== node.kind);
  } else if (context.is(node, "ExpressionWithTypeArguments")) {
    next = [node.expression];
  } else if (context.is(node, "CallExpression")) {
    for (const inner of wrappedBy(context, node)) wrapped?.add(inner);
  } else if (context.is(node, "ArrowFunction", "FunctionExpression")) {
    found.add(node);
    next = [holderOf(context, node)];
  } else if (isHolder(context, node) || context.is(node, "ShorthandPropertyAssignment")) {
    found.add(node);
    next = [expressionOf(context, node)];
  } else if (isFunction || context.is(node, "MethodSignature", "PropertySignature")) {
    found.add(node);
  }
  for (const each of next) if (each && !found.has(each)) follow(context, each, found, wrapped);
}

export function commentsOn({ context, comments }: TypeReader, nodes: Set<Node>): HandlerComment[] {
  return [...nodes].flatMap((declaration) => {
    const doc = !context.isStandard(declaration) && comments.docOf(declaration);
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
  const { context } = reader;
  const found = new Set<Node>();
  const wrapped = new Set<Node>();
  for (const source of sources) follow(context, source, found, wrapped);
  if (signature && wrapped.size === 0) follow(context, signature, found, wrapped);
  if (holder) found.add(holder);
  for (const inner of wrapped) follow(context, inner, found, wrapped);
  // The function that a wrapper returns speaks of the wrapping, so it comes last.
  if (signature && wrapped.size > 0) follow(context, signature, found);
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

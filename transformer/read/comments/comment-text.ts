// Comments are read from the raw text, because `tsc` does not parse JSDoc and misses some of it.

import type ts from "typescript";
import type { Node } from "../../compiler/compiler.js";
import { isInJavaScript } from "../../compiler/syntax.js";
import { parseComment, type Comment } from "../../model/comment.js";
import type { Context } from "../context.js";
import { commentOfTag, declaresType, unmask } from "./javascript.js";

const NEAR = /[\s,;]*\//y;
const TRIVIA = /(\s*)(\/\/.*|\/\*[^]*?\*\/|\|)/y;
/** A comment that ends a member's line is about that member, not about the next. */
const TRAILING = /[ \t]*[,;]?[ \t]*(\/\*(?:(?!\*\/).)*\*\/(?=[ \t]*(?:[\r\n};]|$))|\/\/.*)/y;
const BEFORE_SEMICOLON = / *\/\*(?:(?!\*\/).)*\*\/ *;/y;
/** Code that was commented out, with its own comment. */
const DISABLED = /\/\*\*|^\/\/\s*\*/;

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

function isNear(text: string, position: number): boolean {
  NEAR.lastIndex = position;
  return NEAR.test(text);
}

interface RawComment {
  text: string;
  /** A blank line stands before it. */
  isApart?: boolean;
}

/** The comments from `start` up to the next token. */
function leading(text: string, start: number, followsMember = false): RawComment[] {
  const found: RawComment[] = [];
  let position = start + (followsMember ? (matchAt(TRAILING, text, start)?.[0].length ?? 0) : 0);
  let trivia = matchAt(TRIVIA, text, position);
  while (trivia) {
    const [all, space = "", comment = ""] = trivia;
    found.push({ text: comment, isApart: /\n\s*\n/.test(space) });
    position += all.length;
    trivia = matchAt(TRIVIA, text, position);
  }
  return found;
}

/** The comment that ends the line of a member that ends here. */
function trailing(text: string, end: number): RawComment[] {
  const comment = matchAt(TRAILING, text, end)?.[1];
  return comment ? [{ text: comment }] : [];
}

function parseAll(node: Node, comments: readonly RawComment[]): Comment | undefined {
  const blocks: string[] = [];
  const detached: string[] = [];
  let unread = "";
  for (const { text, isApart } of comments) {
    if (text.startsWith("/**") && text !== "/**/") {
      // What stands apart, such as a file's header, is no description. Its tags still count.
      if (isApart) detached.push(...blocks.splice(0));
      if (!(declaresType(text) && isInJavaScript(node))) blocks.push(unmask(text));
    } else if (text.includes("@") && !DISABLED.test(text)) unread += `${text}\n`;
  }
  if (blocks.length + detached.length + unread.length === 0) return undefined;
  const { prose, tags } = parseComment(blocks);
  if (detached.length > 0) tags.unshift(...parseComment(detached).tags);
  return { prose, tags, unread };
}

function commentAround(context: Context, node: Node, text: string): Comment | undefined {
  // A variable's comment stands before its statement, unless the statement declares several.
  const isFirstVariable =
    node.kind === context.compiler.SyntaxKind.VariableDeclaration &&
    (node.parent as ts.VariableDeclarationList).declarations?.[0] === node &&
    !isNear(text, node.pos);
  const { pos, end } = isFirstVariable ? node.parent.parent : node;
  // Most declarations have none, which the characters around them show at once.
  if (!node.modifiers && !isNear(text, pos) && !isNear(text, end)) return undefined;
  const found = leading(text, pos, pos > 0 && !"{(".includes(text.charAt(pos - 1)));
  found.push(...trailing(text, end));
  // The compiler ignores a comment between a decorator and what it decorates, but its author meant it.
  for (const modifier of node.modifiers ?? [])
    if (context.is(modifier, "Decorator")) found.push(...leading(text, modifier.end));
  return parseAll(node, found);
}

export function commentOfDeclaration(context: Context, node: Node): Comment | undefined {
  const file = node.getSourceFile();
  if (file.text[node.pos] === "@" && isInJavaScript(node)) return commentOfTag(file.text, node.pos);
  const comment = commentAround(context, node, file.text);
  if (!node.typeParameters || isInJavaScript(node)) return comment;
  const texts = node.typeParameters.map((each) => file.text.slice(each.pos, each.getStart(file)));
  const onTypeParameters = texts.join("\n");
  if (!onTypeParameters.includes("@")) return comment;
  return { prose: "", tags: [], ...comment, onTypeParameters };
}

/** For a mapped type's value or an index signature's key, where the member that it is in begins. */
function headOf(context: Context, node: Node): number | undefined {
  const { parent } = node;
  if (context.is(parent.parent, "IndexSignature") && context.is(parent, "Parameter"))
    return parent.pos;
  const isValue = parent.type === node && context.is(parent, "MappedType");
  return isValue ? parent.getStart(parent.getSourceFile()) + 1 : undefined;
}

/** Of nodes that begin together, the outermost has the comment; but a union leaves it to its first member. */
export function commentOfType(context: Context, node: Node): Comment | undefined {
  const { parent, pos, end } = node;
  const { text } = node.getSourceFile();
  const head = headOf(context, node);
  const above = head !== undefined && parseAll(node, leading(text, head));
  if (above && (above.tags.length > 0 || above.unread)) return { ...above, prose: "" };
  if (context.is(node, "UnionType")) return undefined;
  if (context.is(parent, "UnionType")) {
    const beforeBar = text[pos - 1] === "|" ? text.slice(Math.max(0, pos - 200), pos - 1) : "";
    const mayHaveOne = beforeBar.trimEnd().endsWith("*/") || isNear(text, pos) || isNear(text, end);
    if (!mayHaveOne) return undefined;
    const previous = parent.types?.[parent.types.indexOf(node) - 1];
    const before = leading(text, previous?.end ?? parent.pos, Boolean(previous));
    return parseAll(node, end < parent.end ? [...before, ...trailing(text, end)] : before);
  }
  const isInTuple = context.is(parent, "TupleType");
  const mayTrail = isInTuple
    ? isNear(text, end)
    : parent.end === end + (matchAt(BEFORE_SEMICOLON, text, end)?.[0].length ?? NaN);
  if (parent.pos === pos || !(mayTrail || isNear(text, pos))) return undefined;
  const before = leading(text, pos, isInTuple && text[pos - 1] === ",");
  return parseAll(node, mayTrail ? [...before, ...trailing(text, end)] : before);
}

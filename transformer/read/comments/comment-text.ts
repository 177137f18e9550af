// Comments are read from the raw text, because `tsc` does not parse JSDoc and misses some of it.

import type ts from "typescript";
import type { Compiler, Node } from "../../compiler/compiler.js";
import { isInJavaScript } from "../../compiler/syntax.js";
import { parseComment, type Comment } from "../../model/comment.js";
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

/** `end` is where a trailing comment may begin, in lists whose members can have one. */
function commentBetween(
  node: Node,
  text: string,
  start: number,
  end: number | undefined,
  followsMember: boolean,
): Comment | undefined {
  let position = start + ((followsMember && matchAt(TRAILING, text, start)?.[0].length) || 0);
  let blocks: string[] = [];
  const detached: string[] = [];
  let unread = "";
  function add(comment: string, isApart: boolean): void {
    if (!comment.startsWith("/**") || comment === "/**/") {
      if (comment.includes("@") && !DISABLED.test(comment)) unread += `${comment}\n`;
      return;
    }
    // What stands apart, such as a file's header, is no description. Its tags still count.
    if (isApart) {
      detached.push(...blocks);
      blocks = [];
    }
    if (!(declaresType(comment) && isInJavaScript(node))) blocks.push(unmask(comment));
  }

  let trivia = matchAt(TRIVIA, text, position);
  while (trivia) {
    const [all, space = "", comment = ""] = trivia;
    add(comment, /\n\s*\n/.test(space));
    position += all.length;
    trivia = matchAt(TRIVIA, text, position);
  }
  const trailing = end === undefined ? undefined : matchAt(TRAILING, text, end)?.[1];
  if (trailing) add(trailing, false);
  if (blocks.length + detached.length + unread.length === 0) return undefined;
  const comment = parseComment(blocks);
  if (detached.length > 0) comment.tags.unshift(...parseComment(detached).tags);
  comment.unread = unread;
  return comment;
}

/** The compiler ignores a comment between a decorator and what it decorates, but its author meant it. */
function withCommentsAfterDecorators(
  { SyntaxKind }: Compiler,
  declaration: Node,
  before: Comment | undefined,
): Comment | undefined {
  const { modifiers } = declaration as ts.PropertyDeclaration;
  if (!modifiers) return before;
  const { text } = declaration.getSourceFile();
  const after = [...modifiers]
    .filter(({ kind, end }) => kind === SyntaxKind.Decorator && isNear(text, end))
    .flatMap(({ end }) => commentBetween(declaration, text, end, undefined, false) ?? []);
  if (after.length === 0) return before;
  const all = before ? [before, ...after] : after;
  return {
    prose: all.flatMap(({ prose }) => prose || []).join("\n"),
    tags: all.flatMap(({ tags }) => tags),
    unread: all.map(({ unread = "" }) => unread).join(""),
  };
}

export function commentOfDeclaration(compiler: Compiler, declaration: Node): Comment | undefined {
  const comment = withCommentsAfterDecorators(
    compiler,
    declaration,
    commentAround(compiler, declaration),
  );
  const { typeParameters } = declaration as ts.InterfaceDeclaration;
  if (!typeParameters || isInJavaScript(declaration)) return comment;
  const file = declaration.getSourceFile();
  const onTypeParameters = [...typeParameters]
    .map((each) => file.text.slice(each.pos, each.getStart(file)))
    .join("\n");
  return onTypeParameters.includes("@")
    ? { prose: "", tags: [], ...comment, onTypeParameters }
    : comment;
}

function commentAround({ SyntaxKind }: Compiler, declaration: Node): Comment | undefined {
  const { text } = declaration.getSourceFile();
  if (text[declaration.pos] === "@" && isInJavaScript(declaration))
    return commentOfTag(text, declaration.pos);
  // A variable's comment stands before its statement, unless the statement declares several.
  const isFirstVariable =
    declaration.kind === SyntaxKind.VariableDeclaration &&
    (declaration.parent as ts.VariableDeclarationList).declarations?.[0] === declaration &&
    !isNear(text, declaration.pos);
  const { pos, end } = isFirstVariable ? declaration.parent.parent : declaration;
  // Most declarations have none, which the characters around them show at once.
  if (!isNear(text, pos) && !isNear(text, end)) return undefined;
  return commentBetween(
    declaration,
    text,
    pos,
    end,
    pos > 0 && !"{(".includes(text.charAt(pos - 1)),
  );
}

/** For a mapped type's value or an index signature's key, where the member that it is in begins. */
function headOf(kinds: Compiler["SyntaxKind"], node: Node): number | undefined {
  const { parent } = node;
  if (parent.kind === kinds.Parameter)
    return parent.parent.kind === kinds.IndexSignature ? parent.pos : undefined;
  const isValue = parent.kind === kinds.MappedType && (parent as ts.MappedTypeNode).type === node;
  return isValue ? parent.getStart(parent.getSourceFile()) + 1 : undefined;
}

/** Of nodes that begin together, the outermost has the comment; but a union leaves it to its first member. */
export function commentOfType({ SyntaxKind }: Compiler, node: Node): Comment | undefined {
  const { parent, pos, end } = node;
  const { text } = node.getSourceFile();
  const head = headOf(SyntaxKind, node);
  const above =
    head !== undefined && isNear(text, head) && commentBetween(node, text, head, undefined, false);
  if (above && (above.tags.length > 0 || above.unread)) return { ...above, prose: "" };
  if (node.kind === SyntaxKind.UnionType) return undefined;
  if (parent.kind === SyntaxKind.UnionType) {
    const isAfterComment =
      text[pos - 1] === "|" &&
      text
        .slice(Math.max(0, pos - 200), pos - 1)
        .trimEnd()
        .endsWith("*/");
    if (!isAfterComment && !isNear(text, pos) && !isNear(text, end)) return undefined;
    const { types } = parent as ts.UnionTypeNode;
    const previous = types[types.indexOf(node as ts.TypeNode) - 1];
    return commentBetween(
      node,
      text,
      previous?.end ?? parent.pos,
      end < parent.end ? end : undefined,
      Boolean(previous),
    );
  }
  const isInTuple = parent.kind === SyntaxKind.TupleType;
  const mayTrail = isInTuple
    ? isNear(text, end)
    : parent.end === end + (matchAt(BEFORE_SEMICOLON, text, end)?.[0].length ?? NaN);
  if (parent.pos === pos || !(mayTrail || isNear(text, pos))) return undefined;
  return commentBetween(
    node,
    text,
    pos,
    mayTrail ? end : undefined,
    isInTuple && text[pos - 1] === ",",
  );
}

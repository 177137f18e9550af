// Comments are read from the raw text, because `tsc` does not parse JSDoc and misses some of it.

import type { Node } from "../compiler/compiler.js";
import { parseComment, type Comment } from "../model/comment.js";
import { faults } from "../model/problems.js";
import { interpret, type Doc } from "../model/tags.js";
import { memoize, type Context } from "./context.js";
import { htmlToText } from "./html.js";

const NEAR = /[\s,;]*\//y;
const TRIVIA = /(\s*)(\/\/.*|\/\*[^]*?\*\/)/y;
/** A comment that ends a member's line is about that member, not about the next. */
const TRAILING = /[ \t]*[,;]?[ \t]*(\/\*\*(?:(?!\*\/).)*\*\/)(?=[ \t]*(?:[\r\n}]|$))/y;

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

function isAt(pattern: RegExp, text: string, position: number): boolean {
  pattern.lastIndex = position;
  return pattern.test(text);
}

function commentOf(node: Node): Comment | undefined {
  const { text } = node.getSourceFile();
  const followsMember = node.pos > 0 && !"{(".includes(text.charAt(node.pos - 1));
  let position = node.pos + ((followsMember && matchAt(TRAILING, text, node.pos)?.[0].length) || 0);

  let blocks: string[] = [];
  const detached: string[] = [];
  for (let match; (match = matchAt(TRIVIA, text, position)); position += match[0].length) {
    const [, space = "", comment = ""] = match;
    if (!comment.startsWith("/**") || comment === "/**/") continue;
    // What stands apart, such as a file's header, is no description. Its tags still count.
    if (/\n\s*\n/.test(space)) {
      detached.push(...blocks);
      blocks = [];
    }
    blocks.push(comment);
  }
  const trailing = matchAt(TRAILING, text, node.end)?.[1];
  if (trailing) blocks.push(trailing);
  if (blocks.length === 0) return undefined;
  const comment = parseComment(blocks);
  return detached.length > 0
    ? { ...comment, tags: [...parseComment(detached).tags, ...comment.tags] }
    : comment;
}

/** A client that filled in a published default could change what the caller never meant to. */
function withDefaultAsProse({ default: value, ...doc }: Doc): Doc {
  const lines = [
    ...(doc.description ? [htmlToText(doc.description)] : []),
    ...(value ? [`Default: ${value}`] : []),
  ];
  return { ...doc, description: lines.join("\n") || undefined };
}

export type DocReader = (declaration: Node) => Doc | undefined;

export function createDocReader(context: Context): DocReader {
  const read = memoize((declaration: Node) => {
    const comment = commentOf(declaration);
    const doc = comment && interpret(comment, context.options);
    return doc && context.isTolerated(declaration) ? withDefaultAsProse(doc) : doc;
  });
  return (declaration) => {
    const file = declaration.getSourceFile();
    const eraser = context.compiler.commentsErasedBy(file);
    if (eraser !== undefined) {
      const doc = interpret({ prose: "", tags: [] }, context.options);
      return { ...doc, faults: [faults.erasedComments(context.relative(eraser))] };
    }
    // Most declarations have none, which the characters around them show at once.
    const isNear = isAt(NEAR, file.text, declaration.pos) || isAt(NEAR, file.text, declaration.end);
    return isNear ? read(declaration) : undefined;
  };
}

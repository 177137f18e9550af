// JavaScript declares types inside comments, with `@typedef` and `@property`.

import type { Compiler } from "../../compiler/compiler.js";
import { JAVASCRIPT } from "../../compiler/syntax.js";
import { parseComment, splitDeclaration, type Comment } from "../../model/comment.js";

/** The tags that mean something to the compiler. Each begins a new part of its comment. */
const DECLARING =
  /(?<=[\s*])@(?:typedef|callback|prop(?:erty)?|param|arg(?:ument)?|returns?|template|import|type(?=\s*\{))(?![\w-])/g;
const MEMBER = /^@(?:prop|\w+\s*\{.*\}\s*\[?[\w$]+(?:\[\])?\.[\w$])/;
/** As long as "@", so that every position stays as it is. */
const MASK = "\uE040";

export function declaresType(comment: string): boolean {
  return /[\s*]@(?:typedef|callback)\s/.test(comment);
}

export function unmask(comment: string): string {
  return comment.replaceAll(MASK, "@");
}

function maskComment(comment: string): string {
  const starts = [...comment.matchAll(DECLARING)].map(({ index }) => index);
  const parts = starts.map((start, index) => comment.slice(start, starts[index + 1]));
  const masked = parts.map((part, index) =>
    MEMBER.test(parts[index + 1] ?? "") ? part.replace(/(?<=[\s*])@(?=[A-Za-z])/g, MASK) : part,
  );
  return comment.slice(0, starts[0]) + masked.join("");
}

/**
 * The compiler ends a list of `@property` tags at any other tag, so a `@minimum` would drop the
 * properties below it. This gives a program from which such tags are hidden, if there are any.
 */
export function withWholeTypedefs(compiler: Compiler): Compiler {
  if (!compiler.allowsJs) return compiler;
  const texts = new Map<string, string>();
  for (const { fileName, text } of compiler.filesMatching((name) =>
    JAVASCRIPT.test(name) ? /@p(?:rop|aram)/ : undefined,
  )) {
    const masked = text.replace(/\/\*\*\s[^]*?\*\//g, maskComment);
    if (masked !== text) texts.set(fileName, masked);
  }
  return texts.size > 0 ? compiler.withTexts(texts) : compiler;
}

/** What is said of the declaration whose tag begins here, up to the next such tag. */
export function commentOfTag(text: string, position: number): Comment {
  const start = text.lastIndexOf("/**", position);
  const comment = text.slice(start, text.indexOf("*/", position));
  const starts = [...comment.matchAll(DECLARING)].map(({ index }) => index);
  const own = comment.slice(
    position - start,
    starts.find((index) => index > position - start),
  );
  const said = splitDeclaration(own.replace(/^@\w+\s*/, "")).text;
  const lead = own.startsWith("@typedef") ? `${comment.slice(0, starts[0])}*/` : "/** */";
  return parseComment([lead, `/** ${said} */`].map(unmask));
}

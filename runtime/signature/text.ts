// Users' names and prose, as TypeScript text that they cannot break out of.

import type { Literal } from "../schema/node.js";

export function literalText(value: Literal): string {
  return JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

export function keyText(key: string): string {
  // Before a parenthesis, `new` would begin a constructor.
  return /^[A-Za-z_$][\w$]*$/.test(key) && key !== "new" ? key : literalText(key);
}

/** It begins with a capital or `_`, so it is never a reserved word. */
export function typeName(...parts: string[]): string {
  const words = parts.flatMap((part) => part.match(/[A-Za-z\d]+/g) ?? []);
  const name = words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join("");
  return /^[A-Z]/.test(name) ? name : `_${name}`;
}

/** Lines that can neither end a comment nor instruct the compiler. */
export function commentLines(text: string): string[] {
  const safe = text.replaceAll("*/", "*\\/").replaceAll("@ts-", "\\@ts-");
  return safe.trim() === "" ? [] : safe.trim().split(/\r\n|[\r\n\u2028\u2029]/);
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  // Half of a surrogate pair is no character.
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

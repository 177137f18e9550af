// JSDoc text to prose and tags. The compiler's own parser cuts a pattern at " @", and `tsc` skips it.

import { mapEach } from "./map-each.js";
import { KNOWN_TAGS } from "./tags.js";

export interface Tag {
  name: string;
  value: string;
  /** Something stands before it on its line. */
  isInline?: boolean;
}

export interface Comment {
  prose: string;
  tags: Tag[];
  /** The text of comments beside it that are not JSDoc. */
  unread?: string;
  /** The text of comments before its type parameters. */
  onTypeParameters?: string;
}

/** An unknown tag's value is running text too. */
function takesText(name: string): boolean {
  const syntax = KNOWN_TAGS.get(name);
  return !syntax || syntax.takesText === true;
}

function startsTag(name: string, before: string, after: string, current: Tag | undefined): boolean {
  if (current && !takesText(current.name)) return true;
  if (!current && before.trim() === "") return true;
  const looksLikeValue = KNOWN_TAGS.get(name)?.looksLikeValue;
  if (!looksLikeValue || before.split("`").length % 2 === 0) return false;
  if (current && (before.trim() === "" || isWholeValue(before))) return true;
  return /[.!?;)]\s+$/.test(before) || looksLikeValue.test(after.trimStart());
}

function isWholeValue(text: string): boolean {
  return /^\s*(?:[-\d.]+|true|false|null|"[^"]*"|'[^']*')\s*$/.test(text);
}

/** The text before the line's first tag, and its tags. */
function splitLine(line: string): [string, Tag[]] {
  const tags: Tag[] = [];
  let lead = line;
  let from = 0;
  for (const match of line.matchAll(/(?<=^|\s)@((?:items\.)?[A-Za-z][\w-]*)(?=[\s:={(]|$)/g)) {
    const current = tags.at(-1);
    if (current?.name === "pattern") break;
    const [name, end] = [match[1] as string, match.index + match[0].length];
    const before = line.slice(from, match.index);
    if (!startsTag(name, before, line.slice(end), current)) continue;
    if (current) current.value = before;
    else lead = before;
    tags.push({ name, value: line.slice(end), isInline: from > 0 || before.trim() !== "" });
    from = end;
  }
  return [lead, tags];
}

function linesOf(block: string): string[] {
  const [first = "", ...others] = block
    .slice(3, -2)
    .replace(/\s\*+$/, "")
    .split(/\r\n|[\r\n]/);
  return [first.trimStart(), ...mapEach(others, (line) => line.replace(/^\s*(?:\* ?)?/, ""))];
}

/** Prose as it is published: `{@link Target | label}` is its label or else its target. */
export function toText(prose: string): string {
  if (!prose.includes("{@") && !prose.includes("\\")) return prose;
  return prose
    .replace(
      /\{@link(?:code|plain)?\s+([^\s|}]+)[\s|]*([^}]*)\}/g,
      (_, target: string, label: string) => label.trim() || target,
    )
    .replaceAll("*\\/", "*/");
}

/** Each `@word` in running text, apart from code, addresses and package names. */
export function mentionsIn(text: string): Tag[] {
  if (!text.includes("@")) return [];
  const words = text
    .replace(/```[^]*?(?:```|$)|`[^`\n]*`/g, "")
    .matchAll(/(?<![\w@"'\\])@([A-Za-z]+)(?![\w/@-]|\.\w)(?=[ \t]*(\S?))/g);
  return [...words].map(([, name = "", value = ""]) => ({ name, value }));
}

/** The value of a `@param`, `@property` or `@typedef`: `{type} [name=default] - text`. */
export function splitDeclaration(value: string): { name: string; text: string } {
  let start = 0;
  for (let depth = 0; start < value.length && (depth > 0 || value[start] === "{"); start++)
    depth += Number(value[start] === "{") - Number(value[start] === "}");
  const [all = "", optional, name] =
    /^\s*(?:\[\s*([^\s=]+?)\s*(?:=.*?)?\](?!\S)|(\S*?):?(?!\S))(?:[ \t]+-(?=\s))?[ \t]*/.exec(
      value.slice(start),
    ) ?? [];
  return { name: optional ?? name ?? "", text: value.slice(start + all.length).trimEnd() };
}

/** Parses whole `/** ... *\/` blocks as one comment. */
export function parseComment(blocks: readonly string[]): Comment {
  const prose: string[] = [];
  const tags: Tag[] = [];
  for (const block of blocks) {
    let open: Tag | undefined;
    let inFence = false;
    for (const line of linesOf(block)) {
      if (/^\s*```[^`]*$/.test(line)) inFence = !inFence;
      const [lead, found] = inFence || !line.includes("@") ? [line, []] : splitLine(line);
      if (open) open.value += `\n${lead}`;
      else if (found.length === 0 || lead.trim() !== "") prose.push(lead.trimEnd());
      tags.push(...found);
      const last = found.at(-1);
      if (last) open = takesText(last.name) && last.name !== "title" ? last : undefined;
    }
  }
  for (const tag of tags) {
    // The backslash in `*\/` only keeps the comment open. In a pattern it does no harm.
    tag.value =
      tag.name === "pattern" ? tag.value.trim() : tag.value.trim().replaceAll("*\\/", "*/");
  }
  return { prose: prose.join("\n").trim(), tags };
}

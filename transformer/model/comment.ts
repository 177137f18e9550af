// JSDoc text to prose and tags. The compiler's own parser cuts a pattern at " @", and `tsc` skips it.

import { mapEach } from "./map-each.js";

export interface Tag {
  name: string;
  value: string;
}

export interface Comment {
  prose: string;
  tags: Tag[];
}

const NUMBER = /^[-+.]?\d/;
const FLAG = /^(?:true|false)?\s*(?:@|$)/;
const NEVER = /(?!)/;

/** The known tags. In mid-sentence, one counts only if what follows looks like its value. */
const LOOKS_LIKE_VALUE = new Map<string, RegExp>([
  ..."minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems"
    .split(" ")
    .map((name): [string, RegExp] => [name, NUMBER]),
  ..."integer uniqueItems hidden deprecated readOnly destructive idempotent openWorld"
    .split(" ")
    .map((name): [string, RegExp] => [name, FLAG]),
  ["pattern", /^[^\p{L}\s]/u],
  ["format", /^[\w-]+\s*(?:@|$)/],
  ["default", /^(?:[-\d"'`[{]|(?:true|false|null)\b)/],
  ["example", /^[-\d"'`[{]/],
  ["description", NEVER],
  ["title", NEVER],
]);

/** Tags whose value is running text, which may go on over several lines. So do unknown tags. */
const TEXT_TAGS = new Set(["description", "example", "deprecated", "default"]);

function takesText(name: string): boolean {
  return TEXT_TAGS.has(name) || name === "title" || !LOOKS_LIKE_VALUE.has(name);
}

function startsTag(name: string, before: string, after: string, current: Tag | undefined): boolean {
  if (current && !takesText(current.name)) return true;
  if (!current && before.trim() === "") return true;
  const looksLikeValue = LOOKS_LIKE_VALUE.get(name);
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
  for (const match of line.matchAll(/(?<=^|\s)@([A-Za-z][\w-]*)(?=[\s:={(]|$)/g)) {
    const current = tags.at(-1);
    if (current?.name === "pattern") break;
    const [name, end] = [match[1] as string, match.index + match[0].length];
    const before = line.slice(from, match.index);
    if (!startsTag(name, before, line.slice(end), current)) continue;
    if (current) current.value = before;
    else lead = before;
    tags.push({ name, value: line.slice(end) });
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

/** `{@link Target | label}` becomes its label, or else its target. */
export function resolveLinks(text: string): string {
  return text.replace(
    /\{@link(?:code|plain)?\s+([^\s|}]+)[\s|]*([^}]*)\}/g,
    (_, target: string, label: string) => label.trim() || target,
  );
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
  for (const tag of tags) tag.value = tag.value.trim();
  return { prose: prose.join("\n").trim(), tags };
}

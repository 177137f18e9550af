// Template literal types, matched as TypeScript matches them. A regular expression would
// backtrack, and overflow its stack on a long string.

import type { Matcher } from "./rules.js";

const isUpper = (text: string): boolean => text === text.toUpperCase();
const isLower = (text: string): boolean => text === text.toLowerCase();

const PLACEHOLDERS = {
  string: () => true,
  number: (text) => text !== "" && Number.isFinite(Number(text)),
  bigint: (text) => /^-?(?:0|[1-9]\d*|0x[\da-f]+|0b[01]+|0o[0-7]+)$/i.test(text),
  Uppercase: isUpper,
  Lowercase: isLower,
  Capitalize: (text) => isUpper(text.charAt(0)),
  Uncapitalize: (text) => isLower(text.charAt(0)),
} satisfies Record<string, (text: string) => boolean>;

/** `texts` surround the placeholders, and `source` is the pattern to publish. */
export function template(
  source: string,
  texts: readonly string[],
  placeholders: readonly (keyof typeof PLACEHOLDERS)[],
): Matcher {
  const [first = "", last = ""] = [texts[0], texts.at(-1)];
  const shown = placeholders.map((name) => (/^[A-Z]/.test(name) ? `${name}<string>` : name));

  function test(text: string): boolean {
    if (text.length < first.length + last.length) return false;
    if (!text.startsWith(first) || !text.endsWith(last)) return false;
    const body = text.slice(0, text.length - last.length);
    let start = first.length;
    return placeholders.every((name, index) => {
      // A placeholder ends at the first delimiter, or with none, after one character.
      const delimiter = texts[index + 1] ?? "";
      let end = body.length;
      if (index < placeholders.length - 1)
        end = delimiter
          ? body.indexOf(delimiter, start)
          : start + ((body.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
      if (end < 0 || end > body.length || !PLACEHOLDERS[name](body.slice(start, end))) return false;
      start = end + delimiter.length;
      return true;
    });
  }
  const form = first + shown.map((name, index) => `\${${name}}${texts[index + 1]}`).join("");
  return { source, test, form };
}

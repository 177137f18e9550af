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
  const [first = "", ...delimiters] = texts;
  const last = texts.at(-1)!;

  function test(text: string): boolean {
    let rest = text.slice(first.length, text.length - last.length);
    if (first + rest + last !== text) return false;
    return placeholders.every((name, index) => {
      // A placeholder ends at the first delimiter, or with none, after one character.
      const delimiter = delimiters[index]!;
      let end = rest.length;
      if (index < placeholders.length - 1) {
        const [character] = rest;
        end = delimiter ? rest.indexOf(delimiter) : (character?.length ?? -1);
      }
      const filling = rest.slice(0, end);
      rest = rest.slice(end + delimiter.length);
      return end >= 0 && PLACEHOLDERS[name](filling);
    });
  }

  const parts = placeholders.map((name, index) => {
    const argument = /^[A-Z]/.test(name) ? "<string>" : "";
    return `\${${name}${argument}}${delimiters[index]}`;
  });
  return { source, test, form: first + parts.join("") };
}

// Regular-expression source, valid in Unicode mode, which is how JSON Schema validators read it.

import type { Placeholder, Template } from "./shape.js";

const NEEDED_ESCAPES = /[\w^$\\.*+?()[\]{}|/]/;

/** Drops escapes that only Unicode mode refuses. In a class, `\-` is needed and allowed. */
export function dropNeedlessEscapes(source: string): string {
  let inClass = false;
  return source.replace(/\\(.)|[[\]]/gsu, (match, escaped: string | undefined) => {
    if (escaped === undefined) inClass = match === "[";
    else if (escaped === "_" || !(NEEDED_ESCAPES.test(escaped) || (inClass && escaped === "-")))
      return escaped;
    return match;
  });
}

export function isValidPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}

function escapeText(text: string): string {
  return text
    .replace(/[\^$\\.*+?()[\]{}|/]/g, "\\$&")
    .replace(/[\p{Cc}\p{Cs}\u2028\u2029]/gu, (char) => `\\u{${char.charCodeAt(0).toString(16)}}`);
}

type Atom = (source: string) => string;

function radixForms(c: Atom): string {
  return `${c("0")}(?:${c("[xX]")}${c("[\\da-fA-F]")}+|${c("[bB]")}${c("[01]")}+|${c("[oO]")}${c("[0-7]")}+)`;
}

/** What `Number` reads as finite, which is TypeScript's rule. Exponents stop at 308. */
function numberForms(c: Atom): string {
  const [digit, dot, space] = [c("\\d"), c("\\."), c("\\s")];
  const small = `${c("[12]")}?${digit}{1,2}|${c("3")}${c("0")}${c("[0-8]")}`;
  const exponent = `${c("[eE]")}(?:${c("-")}${digit}+|${c("\\+")}?${c("0")}*(?:${small}))`;
  const decimal = `${c("[+-]")}?(?:${digit}+(?:${dot}${digit}*)?|${dot}${digit}+)(?:${exponent})?`;
  return `(?:${space}*(?:${decimal}|${radixForms(c)})${space}*|${space}+)`;
}

const ANY = "[\\s\\S]";

const ONE_CHARACTER: Record<Placeholder, string> = {
  string: ANY,
  number: "[\\d\\s]",
  bigint: "\\d",
  Uppercase: "\\P{CWU}",
  Capitalize: "\\P{CWU}",
  Lowercase: "\\P{CWL}",
  Uncapitalize: "\\P{CWL}",
};

/**
 * A placeholder ends at the first `delimiter`, as in TypeScript. Without lookaround that can be said
 * only of one character that any text may hold; elsewhere the pattern takes a little more.
 */
function placeholderSource(placeholder: Placeholder, delimiter: string | undefined): string {
  const isOneCharacter = delimiter !== undefined && [...delimiter].length === 1;
  const atom: Atom = (source) => {
    if (!isOneCharacter || !new RegExp(source, "u").test(delimiter)) return source;
    if (source === ANY) return `[^${escapeText(delimiter)}]`;
    if (source.startsWith("\\P")) return `[^${escapeText(delimiter)}\\p${source.slice(2)}]`;
    // The delimiter itself, such as the dot of a decimal, cannot occur at all.
    return source.replace("\\", "") === delimiter ? "[^\\s\\S]" : source;
  };
  switch (placeholder) {
    case "number":
      return numberForms(atom);
    case "bigint":
      return `${atom("-")}?(?:${atom("0")}|${atom("[1-9]")}${atom("\\d")}*|${radixForms(atom)})`;
    case "Capitalize":
    case "Uncapitalize":
      return `(?:${atom(ONE_CHARACTER[placeholder])}${atom(ANY)}*)?`;
    default:
      return `${atom(ONE_CHARACTER[placeholder])}*`;
  }
}

/** The anchored pattern to publish for a template. It is never narrower than the type. */
export function templatePattern({ texts, placeholders }: Template): string {
  const parts = placeholders.map((placeholder, index) => {
    const following = texts[index + 1] ?? "";
    const isLast = index === placeholders.length - 1;
    // With another placeholder directly after it, a placeholder takes one character.
    if (!isLast && following === "") return ONE_CHARACTER[placeholder];
    return placeholderSource(placeholder, isLast ? undefined : following) + escapeText(following);
  });
  return `^${escapeText(texts[0] ?? "")}${parts.join("")}$`;
}

/** The keys that a number index signature covers: numbers as JavaScript prints them. */
export const NUMERIC_KEY =
  "^(?:0|-?(?:[1-9]\\d*|(?:0|[1-9]\\d*)\\.\\d*[1-9]|[1-9](?:\\.\\d*[1-9])?e[+-]\\d+))$";

export function keyPattern(key: string | Template): string {
  return typeof key === "string" ? key : templatePattern(key);
}

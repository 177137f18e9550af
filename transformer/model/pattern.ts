// Regular-expression source, valid in Unicode mode, which is how JSON Schema validators read it.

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

export type Placeholder =
  "string" | "number" | "bigint" | "Uppercase" | "Lowercase" | "Capitalize" | "Uncapitalize";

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

/** A placeholder ends at the first `delimiter`, as in TypeScript. So nothing backtracks over it. */
function placeholderSource(placeholder: Placeholder, delimiter: string | undefined): string {
  const [first, second] = delimiter ?? "";
  const atom: Atom = (source) => {
    if (first === undefined || !new RegExp(source, "u").test(first)) return source;
    if (source === ANY && second === undefined) return `[^${escapeText(first)}]`;
    return `(?:(?!${escapeText(delimiter ?? "")})${source})`;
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

/** An anchored pattern for a template literal type; `texts` surround the placeholders. */
export function templatePattern(
  texts: readonly string[],
  placeholders: readonly Placeholder[],
): string {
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

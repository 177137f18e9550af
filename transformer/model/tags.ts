// The tags that toolshape knows, one row each.

import type { Options } from "./options.js";
import { dropNeedlessEscapes, isValidPattern } from "./pattern.js";
import { faults, type Fault } from "./problems.js";
import type { Rules } from "./shape.js";

export type Target = "number" | "string" | "array";

export interface TagSyntax {
  /** In mid-sentence, a tag counts only if what follows looks like its value. */
  looksLikeValue: RegExp;
  /** Its value is running text, which may go on over several lines. */
  takesText?: true;
}

/** A tag that constrains a value. */
export interface RuleTag<Value> extends TagSyntax {
  target(value: Value): Target;
  /** Undefined where the tag is switched off. */
  parse(text: string, name: string, options: Options): Value | Fault | undefined;
  /** Both at once, or undefined if they cannot be combined. */
  both(a: Value, b: Value): Value | undefined;
  /** Whether a literal of the target's type passes. */
  allows(literal: never, value: Value): boolean;
}

const NUMBER = /^[-+.]?\d/;
const FLAG = /^(?:true|false)?\s*(?:@|$)/;
const NEVER = /(?!)/;
const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

const BASIC_FORMATS = ["email", "uri", "uuid"];
const FORMATS = [
  ...BASIC_FORMATS,
  ..."date-time date time duration ipv4 ipv6 hostname uri-reference url byte int32".split(" "),
];

function decimal(expected: string, isAllowed: (number: number) => boolean) {
  return (text: string, name: string): number | Fault =>
    DECIMAL.test(text) && isAllowed(Number(text))
      ? Number(text) + 0
      : faults.malformedTag(name, text, expected);
}

const finite = decimal("a finite decimal number", Number.isFinite);
const positive = decimal("a number above zero", (number) => Number.isFinite(number) && number > 0);
const count = decimal(
  "a whole number, zero or more",
  (number) => Number.isSafeInteger(number) && number >= 0,
);

export function parseFlag(text: string, name: string): boolean | Fault {
  return /^(?:true|false)?$/.test(text)
    ? text !== "false"
    : faults.malformedTag(name, text, "true, false or nothing");
}

function bound(
  target: Target,
  both: (a: number, b: number) => number,
  allows: (size: number, limit: number) => boolean,
): RuleTag<number> {
  return {
    looksLikeValue: NUMBER,
    target: () => target,
    parse: target === "number" ? finite : count,
    both,
    allows: (literal: string | number, limit) =>
      allows(typeof literal === "string" ? [...literal].length : literal, limit),
  };
}

function flag(target: Target, allows: (literal: never) => boolean): RuleTag<true> {
  return {
    looksLikeValue: FLAG,
    target: () => target,
    parse: (text, name) => parseFlag(text, name) || undefined,
    both: () => true,
    allows,
  };
}

const atLeast = (size: number, limit: number): boolean => size >= limit;
const atMost = (size: number, limit: number): boolean => size <= limit;
const union = <Item>(a: Item[], b: Item[]): Item[] => [...new Set([...a, ...b])];

/** With Zod's allowance for rounding, so that a literal is judged as a number that is sent would be. */
function isMultiple(value: number, step: number): boolean {
  const ratio = value / step;
  return Math.abs(ratio - Math.round(ratio)) < 4 * Number.EPSILON * Math.max(Math.abs(ratio), 1);
}

/**
 * In the order in which they are emitted. They are read under "basic" too, since ignoring one
 * would let through what its author meant to keep out.
 */
const RULE_TAGS: { [Name in keyof Rules]-?: RuleTag<NonNullable<Rules[Name]>> } = {
  integer: flag("number", Number.isInteger),
  minimum: bound("number", Math.max, atLeast),
  maximum: bound("number", Math.min, atMost),
  exclusiveMinimum: bound("number", Math.max, (size, limit) => size > limit),
  exclusiveMaximum: bound("number", Math.min, (size, limit) => size < limit),
  multipleOf: {
    looksLikeValue: NUMBER,
    target: () => "number",
    parse(text, name) {
      const step = positive(text, name);
      return typeof step === "number" ? [step] : step;
    },
    both: union,
    allows: (literal: number, steps) => steps.every((step) => isMultiple(literal, step)),
  },
  format: {
    looksLikeValue: /^[\w-]+\s*(?:@|$)/,
    target: (format) => (format === "int32" ? "number" : "string"),
    parse(text, _name, options) {
      const known = options.types === "basic" ? BASIC_FORMATS : FORMATS;
      if (!known.includes(text)) return faults.unknownFormat(text, known);
      return text === "url" ? "uri" : text;
    },
    both: (a, b) => (a === b ? a : undefined),
    // The author has spelt the value out, and the formats are the runtime's to know.
    allows: () => true,
  },
  minLength: bound("string", Math.max, atLeast),
  maxLength: bound("string", Math.min, atMost),
  pattern: {
    looksLikeValue: /^[^\p{L}\s]/u,
    target: () => "string",
    parse(text, name) {
      const source = dropNeedlessEscapes(text);
      // Anchors inside slashes can never match, so the slashes were meant as delimiters.
      const isDelimited = /^\/\^.*\/[a-z]*$|^\/.*[^\\]\$\/[a-z]*$/.test(text);
      if (text !== "" && !isDelimited && isValidPattern(source)) return [source];
      const expected =
        "a regular expression that is valid in Unicode mode, without slashes or flags";
      return faults.malformedTag(name, text, expected);
    },
    both: union,
    allows: (literal: string, sources) =>
      sources.every((source) => new RegExp(source, "u").test(literal)),
  },
  minItems: bound("array", Math.max, atLeast),
  maxItems: bound("array", Math.min, atMost),
  uniqueItems: flag("array", () => true),
};

export const RULE_NAMES = Object.keys(RULE_TAGS) as (keyof Rules)[];

export function isRuleName(name: string): name is keyof Rules {
  return Object.hasOwn(RULE_TAGS, name);
}

export function ruleTag(name: keyof Rules): RuleTag<unknown> {
  return RULE_TAGS[name];
}

/** The MCP annotations, each of which is its tag's name with "Hint". */
export const HINT_NAMES = ["readOnly", "destructive", "idempotent", "openWorld"] as const;

/** Documentation generators' words for `@hidden`. On a key they mean the same. */
export const HIDDEN_SYNONYMS: readonly string[] = ["internal", "ignore", "private"];
export const HIDING_NAMES: readonly string[] = ["hidden", ...HIDDEN_SYNONYMS];

/** The tags that do not constrain a value. */
export const OTHER_TAGS = {
  hidden: { looksLikeValue: FLAG },
  internal: { looksLikeValue: FLAG, takesText: true },
  ignore: { looksLikeValue: FLAG, takesText: true },
  private: { looksLikeValue: FLAG, takesText: true },
  tool: { looksLikeValue: FLAG },
  param: { looksLikeValue: NEVER, takesText: true },
  description: { looksLikeValue: NEVER, takesText: true },
  remarks: { looksLikeValue: NEVER, takesText: true },
  default: { looksLikeValue: /^(?:[-\d"'`[{]|(?:true|false|null)\b)/, takesText: true },
  example: { looksLikeValue: /^[-\d"'`[{]/, takesText: true },
  deprecated: { looksLikeValue: FLAG, takesText: true },
  title: { looksLikeValue: NEVER, takesText: true },
  readOnly: { looksLikeValue: FLAG },
  destructive: { looksLikeValue: FLAG },
  idempotent: { looksLikeValue: FLAG },
  openWorld: { looksLikeValue: FLAG },
} satisfies Record<string, TagSyntax>;

export const KNOWN_TAGS: ReadonlyMap<string, TagSyntax> = new Map([
  ...Object.entries<TagSyntax>(RULE_TAGS),
  ...Object.entries<TagSyntax>(OTHER_TAGS),
]);

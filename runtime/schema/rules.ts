// What each constraint means, and what to say when it is broken. Every parser asks this table.

import { util } from "zod";
import type { Issue } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { FORMATS, type Format } from "./formats.js";
import { entryOf } from "./maps.js";

/** A regular expression, or a template literal type with its `form`. */
export interface Matcher {
  readonly source: string;
  readonly form?: string;
  test(text: string): boolean;
}

/** A short text for each value, the same for equal ones. */
export type Identify = (value: unknown) => unknown;

interface Meaning<Value, Bound> {
  holds(value: Value, bound: Bound, identify: Identify): boolean;
  issue(bound: Bound, value: Value): Issue;
}

const meaning = <Value, Bound = number>(
  holds: Meaning<Value, Bound>["holds"],
  issue: Meaning<Value, Bound>["issue"],
): Meaning<Value, Bound> => ({ holds, issue });

const under =
  (origin: string, inclusive = true) =>
  (minimum: number): Issue => ({ code: "too_small", origin, minimum, inclusive });
const over =
  (origin: string, inclusive = true) =>
  (maximum: number): Issue => ({ code: "too_big", origin, maximum, inclusive });

/** Under JSON Schema's names, by which they are published. */
export const RULES = {
  integer: meaning<number, true>(Number.isSafeInteger, (_, value) => {
    if (!Number.isInteger(value)) return { code: "invalid_type", expected: "int" };
    return (value > 0 ? over : under)("int")(Math.sign(value) * Number.MAX_SAFE_INTEGER);
  }),
  minimum: meaning<number>((value, bound) => value >= bound, under("number")),
  maximum: meaning<number>((value, bound) => value <= bound, over("number")),
  exclusiveMinimum: meaning<number>((value, bound) => value > bound, under("number", false)),
  exclusiveMaximum: meaning<number>((value, bound) => value < bound, over("number", false)),
  multipleOf: meaning<number>(
    // It allows for 0.3 / 0.1 not being 3.
    (value, step) => util.floatSafeRemainder(value, step) === 0,
    (divisor) => ({ code: "not_multiple_of", divisor }),
  ),
  // A string has between half as many code points as units, and as many.
  minLength: meaning<string>(
    (text, bound) => text.length >= 2 * bound - 1 || util.codePointLength(text) >= bound,
    under("string"),
  ),
  maxLength: meaning<string>(
    (text, bound) => text.length <= bound || util.codePointLength(text) <= bound,
    over("string"),
  ),
  pattern: meaning<string, Matcher>(
    (text, pattern) => pattern.test(text),
    (pattern) => ({
      code: "invalid_format",
      format: "regex",
      pattern: `/${pattern.source}/u`,
      message: pattern.form && `Invalid string: expected the form \`${pattern.form}\``,
    }),
  ),
  format: meaning<string, Format>(
    (text, format) => FORMATS[format].test(text),
    (format) => ({
      code: "invalid_format",
      format,
      message: `Invalid ${format}: expected the form of "${FORMATS[format].example}"`,
    }),
  ),
  minItems: meaning<unknown[]>((items, bound) => items.length >= bound, under("array")),
  maxItems: meaning<unknown[]>((items, bound) => items.length <= bound, over("array")),
  uniqueItems: meaning<unknown[], true>(
    (items, _, identify) => new Set(items.map(identify)).size === items.length,
    () => ({ code: "custom", message: "Items must be unique" }),
  ),
};

export type BoundOf<Name extends keyof typeof RULES> = Parameters<(typeof RULES)[Name]["issue"]>[0];
export type Rule = {
  [Name in keyof typeof RULES]: { readonly name: Name; readonly value: BoundOf<Name> };
}[keyof typeof RULES];

export function meaningOf({ name }: Rule): Meaning<unknown, unknown> {
  return RULES[name] as Meaning<unknown, unknown>;
}

/** A shorter text stands for itself. To remember each would take more memory than the value. */
const LONG_CONTENT = 24;

/** It reads each large container once, however many unique lists that stands in. */
export function createIdentify(): Identify {
  /** The short text for a large container, and for its content. Most parses need none. */
  const ids = lazy(() => new Map<object | string, string>());

  function contentOf(value: object): string {
    if (Symbol.iterator in value) return `[${Array.from(value as unknown[], identify)}]`;
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    const contents = entries.map(([key, item]) => identify(key) + identify(item));
    return `{${contents.sort()}}`;
  }

  function identify(value: unknown): string {
    if (typeof value === "bigint") return `${value}n`;
    // A date and a URL have `toJSON`. A key of this name that a client sent is no function.
    const isContainer =
      Array.isArray(value) || (isRecord(value) && typeof value.toJSON !== "function");
    if (!isContainer) return JSON.stringify(value);
    const content = ids().get(value) ?? contentOf(value);
    if (content.length < LONG_CONTENT) return content;
    const id = entryOf(ids(), content, () => `#${ids().size}`);
    ids().set(value, id);
    return id;
  }
  return identify;
}

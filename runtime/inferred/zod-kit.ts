import * as z from "zod";
import { isRecord } from "../json.js";
import { exactObject, spreadTuple } from "./containers.js";
import { FORMATS, toDate } from "./formats.js";
import type { Build, Direction, Format, ItemRules, Kit } from "./kit.js";
import { losslessUnion } from "./lossless-union.js";

function format(name: Format): z.ZodType<string, string> {
  const { test, example } = FORMATS[name];
  // Named "uri" and not "url", for which Zod has its own rules.
  const error = (issue: { code?: string }): string | undefined =>
    issue.code === "invalid_format"
      ? `Invalid ${name}: expected the form of "${example}"`
      : undefined;
  return z.stringFormat(name, test, { error });
}

function toText(date: Date): string {
  return date.toISOString();
}

function sortKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function hasNoRepeats(items: unknown[]): boolean {
  return new Set(items.map((item) => JSON.stringify(item, sortKeys))).size === items.length;
}

function items(list: z.ZodType, { minItems, maxItems, uniqueItems }: ItemRules): z.ZodType {
  let schema = list as z.ZodType<unknown[]>;
  if (minItems !== undefined) schema = schema.check(z.minLength(minItems));
  if (maxItems !== undefined) schema = schema.check(z.maxLength(maxItems));
  return uniqueItems
    ? schema.refine(hasNoRepeats, "Items must be unique").meta({ uniqueItems })
    : schema;
}

// Each is named, because handing out Zod's namespace would keep all of it in a bundle.
const inputKit: Kit<z.ZodType> = {
  string: () => z.string(),
  number: () => z.number(),
  boolean: () => z.boolean(),
  null: () => z.null(),
  unknown: () => z.unknown(),
  never: () => z.never(),
  literal: (values) => z.literal([values].flat()),
  enum: (values) => z.enum(values),
  array: (element) => z.array(element),
  tuple: (head, rest) => (rest ? z.tuple(head as [z.ZodType], rest) : z.tuple(head as [])),
  object: (shape) => z.object(shape),
  union: (members) => z.union(members),
  discriminatedUnion: (key, members) => z.discriminatedUnion(key, members as [z.ZodObject]),
  format,
  jsonDate: () => z.codec(format("date-time"), z.date(), { decode: toDate, encode: toText }),
  exactObject,
  losslessUnion,
  spreadTuple,
  items,
  named: (_name, define) => z.lazy(define),
};

const outputKit: Kit<z.ZodType> = {
  ...inputKit,
  jsonDate: () => z.codec(z.date(), format("date-time"), { decode: toText, encode: toDate }),
};

export function buildZod(build: Build, direction: Direction): z.ZodType {
  const root = build(direction === "input" ? inputKit : outputKit) as z.ZodType;
  return root instanceof z.ZodLazy ? (root.unwrap() as z.ZodType) : root;
}

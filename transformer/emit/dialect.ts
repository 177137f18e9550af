// How to write what Zod's own API cannot say exactly.

import { templatePattern } from "../model/pattern.js";
import type { Direction, Template, TextConversion } from "../model/shape.js";
import { patternText, valueText } from "./text.js";

export interface Extras {
  rest: string | undefined;
  patterns: [pattern: string, value: string][];
  hidden: string[];
  keys: string | undefined;
}

export interface Dialect {
  /** Joins the entries of an object or a list. */
  group(open: string, entries: string[], close: string): string;
  format(name: string): string;
  /** What stands in place of a regular expression. */
  template(template: Template): string;
  conversion(kind: TextConversion, direction: Direction): string;
  /** `wire` is an array, or for a `Map` with string keys an object. */
  collection(kind: "set" | "map", wire: string, isObject: boolean, direction: Direction): string;
  viaToJson(json: string): string;
  listed(index: number, asType: string | undefined): string;
  /** What follows the schema of a key that is read as this wire value when it is absent. */
  initial(value: string): string;
  exactObject(shape: string, extras: Extras): string;
  losslessUnion(members: string): string;
  spreadTuple(items: string, rest: string, tail: string[]): string;
  items(list: string, rules: { minItems?: number; maxItems?: number; uniqueItems?: true }): string;
  named(name: string, body: string): string;
}

const KIT_NAMES = {
  date: "jsonDate",
  bigint: "jsonBigint",
  url: "jsonUrl",
  bytes: "jsonBytes",
  set: "jsonSet",
  map: "jsonMap",
};

/** For built code. The runtime's `z` has these, and it stays on one line to spare source maps. */
export const BUILT: Dialect = {
  group: (open, entries, close) =>
    open === "{" && entries.length > 0
      ? `{ ${entries.join(", ")} }`
      : open + entries.join(", ") + close,
  format: (name) => `z.format(${valueText(name)})`,
  template: (template) =>
    `z.template(${[templatePattern(template), template.texts, template.placeholders].map(valueText).join(", ")})`,
  conversion: (kind) => `z.${KIT_NAMES[kind]}()`,
  collection: (kind, wire) => `z.${KIT_NAMES[kind]}(${wire})`,
  viaToJson: (json) => `${json}.viaToJson()`,
  listed: (index, asType) => `z.schema(${index}${asType ? `, ${asType}` : ""})`,
  initial: (value) => `.default(${value})`,
  exactObject(shape, { rest, patterns, hidden, keys }) {
    const extras = [
      ...(rest ? [`rest: ${rest}`] : []),
      ...(patterns.length > 0
        ? [`patterns: [${patterns.map((pair) => `[${pair.join(", ")}]`).join(", ")}]`]
        : []),
      ...(hidden.length > 0 ? [`hidden: ${valueText(hidden)}`] : []),
      ...(keys ? [`keys: ${keys}`] : []),
    ];
    return `z.exactObject(${shape}${extras.length > 0 ? `, { ${extras.join(", ")} }` : ""})`;
  },
  losslessUnion: (members) => `z.losslessUnion(${members})`,
  spreadTuple: (items, rest, tail) => `z.spreadTuple(${items}, ${rest}, [${tail.join(", ")}])`,
  items: (list, rules) => `z.items(${list}, ${valueText(rules)})`,
  named: (name, body) => `z.named(${valueText(name)}, () => ${body})`,
};

const DATE_TIME = "z.iso.datetime({ offset: true })";
const ZOD_FORMATS: Record<string, string> = {
  uri: "z.url()",
  "uri-reference":
    '/* this does not check the format */ z.string().meta({ format: "uri-reference" })',
  byte: "z.base64()",
  uuid: "z.guid()",
  "date-time": DATE_TIME,
  date: "z.iso.date()",
  time: `z.stringFormat("time", /^\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?:Z|[+-]\\d\\d:\\d\\d)$/)`,
  duration: "z.iso.duration()",
};

const ZOD_CONVERSIONS: Record<
  TextConversion,
  [wire: string, decode: string, value: string, encode: string]
> = {
  date: [DATE_TIME, "new Date(text)", "z.date()", "value.toISOString()"],
  bigint: ["z.string().regex(/^-?\\d{1,1000}$/)", "BigInt(text)", "z.bigint()", "String(value)"],
  url: ["z.url()", "new URL(text)", "z.instanceof(URL)", "value.href"],
  bytes: [
    "z.base64()",
    'Buffer.from(text, "base64")',
    "z.instanceof(Uint8Array)",
    'Buffer.from(value).toString("base64")',
  ],
};

/** For a person who takes a schema over: plain Zod, with a comment wherever it falls short. */
export const PLAIN: Dialect = {
  group(open, entries, close) {
    const line = BUILT.group(open, entries, close);
    if (line.length <= 60 && !line.includes("\n")) return line;
    return `${open}\n${entries.map((entry) => `  ${entry.replaceAll("\n", "\n  ")},\n`).join("")}${close}`;
  },
  format: (name) => ZOD_FORMATS[name] ?? `z.${name}()`,
  template: (template) => patternText(templatePattern(template)),
  conversion(kind, direction) {
    const [wire, decode, value, encode] = ZOD_CONVERSIONS[kind];
    return direction === "input"
      ? `${wire}.transform((text) => ${decode})`
      : `${value}.transform((value) => ${encode}).pipe(${wire})`;
  },
  collection(kind, wire, isObject, direction) {
    const type = kind === "set" ? "Set" : "Map";
    if (direction === "input")
      return `/* this lets repeats pass */ ${wire}.transform((sent) => new ${type}(${isObject ? "Object.entries(sent)" : "sent"}))`;
    return `z.instanceof(${type}).transform((value) => ${isObject ? "Object.fromEntries(value)" : "[...value]"}).pipe(${wire})`;
  },
  viaToJson: (json) => `z.any().transform((value) => value.toJSON()).pipe(${json})`,
  listed: (index) => `schemas[${index}]`,
  initial: (value) => `.prefault(${value})`,
  exactObject(shape, { rest, patterns, hidden }) {
    const values = [
      ...patterns.map(([, value]) => value),
      ...(rest && rest !== "z.never()" ? [rest] : []),
    ];
    if (values.length === 0)
      return `/* Zod takes an inherited key for a sent one */ z.object(${shape})`;
    const value = values.length === 1 ? values.join() : `z.union([${values.join(", ")}])`;
    const gap =
      hidden.length > 0
        ? "lets hidden keys through: list them in `omit`"
        : "does not check key patterns";
    return `/* this ${gap} */ z.object(${shape}).catchall(${value})`;
  },
  losslessUnion: (members) =>
    `/* Zod keeps only the keys of the first member that fits */ z.union(${members})`,
  spreadTuple: (items, rest, tail) =>
    tail.length === 0
      ? `/* Zod lets a missing item pass as unknown */ z.tuple(${items}, ${rest})`
      : `/* Zod cannot count from the end */ z.tuple(${items}, z.union([${[rest, ...tail].join(", ")}]))`,
  items: (list, { minItems, maxItems, uniqueItems }) =>
    list +
    (minItems === undefined ? "" : `.check(z.minLength(${minItems}))`) +
    (maxItems === undefined ? "" : `.check(z.maxLength(${maxItems}))`) +
    (uniqueItems
      ? ".refine((items) => new Set(items.map((item) => JSON.stringify(item))).size === items.length).meta({ uniqueItems: true })"
      : ""),
  named: (name, body) => `z.lazy((): z.ZodType => ${body}).meta({ id: ${valueText(name)} })`,
};

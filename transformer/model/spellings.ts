// Tags that are not ours, but whose author meant something by them: slips, and other tools' words.

import type { Tag } from "./comment.js";
import { faults, type Fault } from "./problems.js";
import { HIDDEN_SYNONYMS, HINT_NAMES, isRuleName, RULE_NAMES } from "./tags.js";

/** Some tags are ordinary JSDoc in one place and a lost wish in another. */
export interface Doubt {
  fault: Fault;
  /** A "member" is a function that `toolsOf` has passed over. */
  on: "anything" | "property" | "handler" | "member";
  /** A key may have been meant to be hidden, which matters in a result too. */
  isAboutHiding?: boolean;
}

const ON_ELEMENT = "the tag before the element's type, as in Array</** @maximum 5 */ number>";
const REFINE = "an explicit input with a refinement";

/** By lower-case name, what to write instead. */
const INSTEAD = new Map(
  Object.entries({
    "min gte minvalue": "@minimum, @minLength or @minItems",
    "max lte maxvalue": "@maximum, @maxLength or @maxItems",
    "gt positive exclusivemin": "@exclusiveMinimum",
    "lt negative exclusivemax": "@exclusiveMaximum",
    "range between nonnegative nonpositive": "@minimum and @maximum",
    "length len size minlen maxlen minsize maxsize nonempty notempty":
      "@minLength and @maxLength, or @minItems and @maxItems",
    "regex regexp match matches startswith endswith includes": "@pattern",
    "int isint islong": "@integer",
    step: "@multipleOf",
    unique: "@uniqueItems",
    "isemail isurl isuuid isdate isdatetime contentencoding": "@format",
    "minproperties maxproperties additionalproperties patternproperties": REFINE,
    "contains mincontains maxcontains dependentrequired mindate maxdate": REFINE,
    "schema refine validate strict contentmediatype": REFINE,
    "propertynames keypattern": "a tagged alias as the record's key type",
    items: ON_ELEMENT,
  }).flatMap(([names, instead]) => names.split(" ").map((name) => [name, instead])),
);

/** With a value, these are ordinary JSDoc. */
const BARE_FORMATS = new Set(["email", "url", "uri", "uuid"]);
/** Bare, or with a type in braces, these are. */
const VALUE_LISTS = new Set(["enum", "const", "oneof", "anyof", "values"]);
const HIDING = new Set(["hide", "exclude", "omit", "secret"]);
const TYPE_TAGS = new Set(["type", "asType", "TJS-type"]);

/** Another tool's spelling of one of our tags, as that tag. */
export function respell(tag: Tag): Tag {
  if (isRuleName(tag.name)) return tag;
  if (TYPE_TAGS.has(tag.name) && tag.value === "integer")
    return { ...tag, name: "integer", value: "" };
  const name = tag.name.replace(/^TJS-/, "");
  return name !== tag.name && isRuleName(name) ? { ...tag, name } : tag;
}

/** Edits that turn one word into the other; swapping two neighbours counts as one. */
function distance(a: string, b: string): number {
  const rows: number[][] = [];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 0; i <= a.length; i++) {
    const row: number[] = [];
    rows.push(row);
    for (let j = 0; j <= b.length; j++) {
      const isSwap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        i * j === 0 ? i + j : at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]),
        Math.min(at(i - 1, j), at(i, j - 1), isSwap ? at(i - 2, j - 2) : Infinity) + 1,
      );
    }
  }
  return at(a.length, b.length);
}

function nearest(word: string, names: readonly string[]): string | undefined {
  const close = names
    .filter((name) => Math.abs(name.length - word.length) <= 2)
    .map((name) => ({ name, edits: distance(word, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= (name.length > 7 ? 2 : 1));
  return close.sort((a, b) => a.edits - b.edits)[0]?.name;
}

/** What a tag that is not known seems to have been meant for, if anything. */
export function doubtAbout({ name, value }: Pick<Tag, "name" | "value">): Doubt | undefined {
  const word = name
    .replace(/^TJS-/, "")
    .toLowerCase()
    .replace(/[-_.]|\d+$/g, "");
  const foreign = (instead: string, on: Doubt["on"] = "anything"): Doubt => ({
    fault: faults.foreignTag(`a @${name} tag`, instead),
    on,
  });
  if (HIDING.has(word)) return { ...foreign("@hidden", "property"), isAboutHiding: true };
  const synonym = HIDDEN_SYNONYMS.find((each) => distance(word, each) <= (value === "" ? 1 : 0));
  if (synonym)
    return { fault: faults.misspeltTag(name, synonym), on: "property", isAboutHiding: true };
  if (distance(word.replace(/^(?:mcp|ai)/, ""), "tool") <= 1)
    return { fault: faults.misspeltTag(name, "tool"), on: "member" };
  if (BARE_FORMATS.has(word)) return value === "" ? foreign(`@format ${word}`) : undefined;
  if (VALUE_LISTS.has(word))
    return /^[^{]/.test(value) ? foreign("the values as a union of literal types") : undefined;
  if (TYPE_TAGS.has(name)) {
    if (/^\{?u?int/.test(value)) return foreign("@integer");
    return name === "type" ? undefined : foreign("the type itself");
  }
  const instead = INSTEAD.get(word);
  if (instead) return foreign(instead);
  if (/^(?:element|items?)(?:min|max|pattern|format|multiple|exclusive)/.test(word))
    return foreign(ON_ELEMENT);

  const rule = nearest(word, [...RULE_NAMES, "hidden"]);
  const meant = rule ?? nearest(word.replace(/hint$/, ""), HINT_NAMES);
  if (!meant) return undefined;
  return {
    fault: faults.misspeltTag(name, meant),
    on: rule ? "anything" : "handler",
    isAboutHiding: rule === "hidden",
  };
}

/** typia's `tags.Type`. */
const NUMBER_TYPES: Record<string, Record<string, string>> = {
  int32: { format: "int32" },
  uint32: { integer: "", minimum: "0", maximum: "4294967295" },
  int64: { integer: "" },
  uint64: { integer: "", minimum: "0" },
  double: {},
};
const DESCRIBING_KINDS = ["default", "example", "examples", "sequence"];

/** One of typia's constraint types as tags of ours, or undefined if there are none like it. */
export function fromTypia(kind: string, value: string): Tag[] | undefined {
  if (DESCRIBING_KINDS.includes(kind)) return [];
  const tags = isRuleName(kind) ? { [kind]: value } : kind === "type" && NUMBER_TYPES[value];
  return tags ? Object.entries(tags).map(([name, text]) => ({ name, value: text })) : undefined;
}

// What the tags in a comment mean.

import { resolveLinks, type Comment } from "./comment.js";
import type { Options } from "./options.js";
import { dropNeedlessEscapes, isValidPattern } from "./pattern.js";
import type { Metadata } from "./plan.js";
import { faults, type Fault } from "./problems.js";
import type { Rules } from "./shape.js";

export interface Doc {
  description?: string | undefined;
  rules: Rules;
  isHidden: boolean;
  /** As written, since how they are read depends on the type. */
  default?: string;
  examples: string[];
  isDeprecated: boolean;
  metadata: Metadata;
  /** The names of the tags that constrain a value, well-formed or not. */
  constraints: string[];
  faults: Fault[];
}

const BASIC_FORMATS = ["email", "uri", "uuid"];
const FORMATS = [
  ...BASIC_FORMATS,
  "date-time",
  "date",
  "time",
  "duration",
  "ipv4",
  "ipv6",
  "hostname",
];
const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

type Reader = (value: string, doc: Doc, name: string, options: Options) => Fault | void;

function numeric(expected: string, isAllowed: (number: number) => boolean): Reader {
  return (value, { rules }, name) => {
    const number = Number(value) + 0;
    if (!DECIMAL.test(value) || !isAllowed(number))
      return faults.malformedTag(name, value, expected);
    Object.assign(rules, { [name]: name === "multipleOf" ? [number] : number });
  };
}

function flag(set: (doc: Doc, isOn: boolean, name: string) => void): Reader {
  return (value, doc, name) => {
    if (!/^(?:true|false)?$/.test(value))
      return faults.malformedTag(name, value, "true, false or nothing");
    set(doc, value !== "false", name);
  };
}

const bound = numeric("a finite decimal number", Number.isFinite);
const count = numeric(
  "a whole number, zero or more",
  (number) => Number.isSafeInteger(number) && number >= 0,
);
const ruleFlag = flag(({ rules }, isOn, name) => isOn && Object.assign(rules, { [name]: true }));
const hint = flag(({ metadata }, isOn, name) => {
  metadata.annotations = { ...metadata.annotations, [`${name}Hint`]: isOn };
});

/** Read under "basic" too: ignoring one would let through what its author meant to keep out. */
const RESTRICTING: Record<string, Reader> = {
  minimum: bound,
  maximum: bound,
  exclusiveMinimum: bound,
  exclusiveMaximum: bound,
  multipleOf: numeric("a number above zero", (number) => Number.isFinite(number) && number > 0),
  integer: ruleFlag,
  minLength: count,
  maxLength: count,
  minItems: count,
  maxItems: count,
  uniqueItems: ruleFlag,
  pattern(value, { rules }, name) {
    const source = dropNeedlessEscapes(value);
    // Anchors inside slashes can never match, so the slashes were meant as delimiters.
    const isDelimited = /^\/\^.*\/[a-z]*$|^\/.*[^\\]\$\/[a-z]*$/.test(value);
    if (value === "" || isDelimited || !isValidPattern(source)) {
      return faults.malformedTag(
        name,
        value,
        "a regular expression that is valid in Unicode mode, without slashes or flags",
      );
    }
    rules.pattern = [source];
  },
  format(value, { rules }, _name, options) {
    const known = options.types === "basic" ? BASIC_FORMATS : FORMATS;
    if (!known.includes(value)) return faults.unknownFormat(value, known);
    rules.format = value;
  },
  // Text after it is a reason.
  hidden: (value, doc) => void (doc.isHidden = value !== "false"),
};

const DESCRIBING: Record<string, Reader> = {
  description: (value, doc) => void (doc.description = resolveLinks(value) || doc.description),
  default: (value, doc) => void (value !== "" && (doc.default = value)),
  example: (value, doc) => void (value !== "" && doc.examples.push(value)),
  deprecated(value, doc) {
    doc.isDeprecated = value !== "false";
    if (!/^(?:true|false)?$/.test(value)) doc.description ??= `Deprecated: ${resolveLinks(value)}`;
  },
  title: (value, { metadata }) => void (value !== "" && (metadata.title = value)),
  readOnly: hint,
  destructive: hint,
  idempotent: hint,
  openWorld: hint,
};

const READERS = {
  basic: new Map(Object.entries(RESTRICTING)),
  full: new Map(Object.entries({ ...RESTRICTING, ...DESCRIBING })),
};

export function interpret({ prose, tags }: Comment, options: Options): Doc {
  const doc: Doc = {
    description: resolveLinks(prose) || undefined,
    rules: {},
    isHidden: false,
    examples: [],
    isDeprecated: false,
    metadata: {},
    constraints: [],
    faults: [],
  };
  const seen = new Set<string>();
  for (const { name, value } of tags) {
    const read = READERS[options.types].get(name);
    if (!read) {
      const meant = Object.keys(RESTRICTING).find((each) => each.toLowerCase() === name);
      if (meant) doc.faults.push(faults.misspeltTag(name, meant));
      continue;
    }
    const fault = seen.has(name) ? faults.duplicateTag(name) : read(value, doc, name, options);
    if (fault) doc.faults.push(fault);
    if (name in RESTRICTING && name !== "hidden") doc.constraints.push(name);
    if (name !== "example") seen.add(name);
  }
  return doc;
}

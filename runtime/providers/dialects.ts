// What each provider can be told. docs/providers.md gives the sources.

/** Whether a keyword can be sent with this value. */
export type Keeps = (keyword: string, value: unknown) => boolean;

/** What a provider takes as a name. */
export interface Naming {
  /** Replaces what it refuses. */
  readonly mend: (name: string) => string;
  readonly maxLength: number;
}

/** What holds of every request to a provider. */
export interface Dialect {
  readonly provider: string;
  readonly toolNames: Naming;
  readonly keyNames?: Naming;
  readonly maxTools: number;
  /** For a provider that refuses some patterns. */
  readonly takesPattern?: (source: string) => boolean;
  /** For a provider that reads only a subset of JSON Schema, even for a tool that is not strict. */
  readonly subset?: Subset;
}

export interface Subset {
  /** Any other keyword moves into the description. */
  readonly keeps: Keeps;
  /** Nothing may stand beside a reference. */
  readonly bareRefs: boolean;
  readonly takesConst: boolean;
  /** Where a cycle may run: anywhere, only through an optional key, or nowhere. */
  readonly recursion: "any" | "optional" | "none";
}

export interface StrictSubset extends Subset {
  readonly provider: string;
  /** Every key is required, so `null` stands for an absent one. */
  readonly requiresAll: boolean;
  readonly perSchema: Limits;
  /** Over all the strict tools of a request. */
  readonly perRequest: Limits;
}

export type Measure =
  | "strict tools"
  | "properties"
  | "levels of nesting"
  | "enum values"
  | "characters in names and values"
  | "characters in an enum of over 250 values"
  | "keys and literals with a line break or a quote"
  | "optional keys"
  | "keys with a union type";

export type Limits = Partial<Record<Measure, number>>;

/** Keeps the keywords of the list, and those of the table whose value passes its test. */
function keeping(always: string[], tests: Record<string, (value: never) => boolean> = {}): Keeps {
  return (keyword, value) =>
    Object.hasOwn(tests, keyword) ? tests[keyword]!(value as never) : always.includes(keyword);
}

/** Whether a pattern has none of these constructs. An escaped backslash starts no construct. */
function without(...constructs: RegExp[]): (source: string) => boolean {
  return (source) => {
    const plain = source.replaceAll("\\\\", "_");
    return !constructs.some((construct) => construct.test(plain));
  };
}

/** What Python's `re` cannot compile, or only in some cases. */
const NOT_IN_PYTHON = [
  /\\[pPkc]/, // Unicode properties, named backreferences and control characters
  /\\u\{|\\u[dD][89abAB]/, // code points past U+FFFF
  /\(\?</, // named groups and lookbehind
  /(?<!\\)\[\^?\]/, // classes of nothing and of everything
];
const LOOKAHEAD_OR_BACKREFERENCE = /\(\?[=!]|\\[1-9]/;
const WORD_BOUNDARY = /\\[bB]/;
const REPEAT_OF_100_OR_MORE = /\{(\d+,)?\d{3}/;

const FORMATS = /^(date-time|time|date|duration|email|hostname|ipv4|ipv6|uuid)$/;
const BOUNDS = ["minItems", "maxItems", "minimum", "maximum"];

const plainName = (name: string): string => name.replace(/[^\w-]/g, "_");
const withLeadingLetter = (name: string): string => name.replace(/^(?![A-Za-z_])/, "_");

/** For a caller that does not know which provider will get the tools. */
export const PORTABLE_NAMES: Naming = {
  mend: (name) => withLeadingLetter(plainName(name)),
  maxLength: 64,
};

export const OPENAI: Dialect = {
  provider: "OpenAI",
  toolNames: { mend: plainName, maxLength: 64 },
  maxTools: 128,
  takesPattern: without(...NOT_IN_PYTHON),
};

export const OPENAI_STRICT: StrictSubset = {
  provider: OPENAI.provider,
  keeps: keeping(["title", ...BOUNDS, "exclusiveMinimum", "exclusiveMaximum", "multipleOf"], {
    format: (name: string) => FORMATS.test(name),
    pattern: without(...NOT_IN_PYTHON, LOOKAHEAD_OR_BACKREFERENCE),
  }),
  bareRefs: true,
  takesConst: true,
  recursion: "any",
  requiresAll: true,
  perSchema: {
    properties: 5000,
    "levels of nesting": 10,
    "enum values": 1000,
    "characters in names and values": 120_000,
    "characters in an enum of over 250 values": 15_000,
    "keys and literals with a line break or a quote": 0,
  },
  perRequest: {},
};

export const ANTHROPIC: Dialect = {
  provider: "Anthropic",
  toolNames: { mend: plainName, maxLength: 128 },
  keyNames: { mend: (key) => key.replace(/[^\w.-]/gu, "_") || "_", maxLength: 64 },
  maxTools: Infinity,
};

export const ANTHROPIC_STRICT: StrictSubset = {
  provider: ANTHROPIC.provider,
  keeps: keeping(["title"], {
    minItems: (count: number) => count <= 1,
    format: (name: string) => FORMATS.test(name) || name === "uri",
    pattern: without(
      ...NOT_IN_PYTHON,
      LOOKAHEAD_OR_BACKREFERENCE,
      WORD_BOUNDARY,
      REPEAT_OF_100_OR_MORE,
    ),
  }),
  bareRefs: false,
  takesConst: true,
  recursion: "none",
  requiresAll: false,
  perSchema: {},
  perRequest: { "strict tools": 20, "optional keys": 24, "keys with a union type": 16 },
};

export const GEMINI: Dialect = {
  provider: "Gemini",
  toolNames: { mend: withLeadingLetter, maxLength: 128 },
  maxTools: 512,
  subset: {
    keeps: keeping(["title", "format", "required", ...BOUNDS]),
    bareRefs: true,
    takesConst: false,
    recursion: "optional",
  },
};

// What each provider can be told. docs/providers.md gives the sources.

/** Whether a keyword can be sent with this value. */
type Keeps = Readonly<Record<string, (value: never) => boolean>>;

export interface Dialect {
  readonly provider: string;
  /** Replaces what the provider does not take in a tool's name. */
  readonly mendName: (name: string) => string;
  readonly maxNameLength: number;
  readonly maxTools: number;
  /** A keyword that is not here moves into the description. */
  readonly keeps: Keeps;
  /** Nothing may stand beside `$ref`. */
  readonly bareRefs: boolean;
}

export interface StrictDialect extends Dialect {
  /** Every key is required, so `null` stands for an absent one. */
  readonly requiresAll: boolean;
  readonly takesRecursion: boolean;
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
  | "literals with a line break"
  | "optional keys"
  | "keys with a union type";

export type Limits = Partial<Record<Measure, number>>;

const always = (...keywords: string[]): Keeps =>
  Object.fromEntries(keywords.map((keyword) => [keyword, () => true]));

const FORMATS = /^(date-time|time|date|duration|email|hostname|ipv4|ipv6|uuid)$/;
/** Lookaround, backreferences and Unicode properties. */
const ADVANCED_PATTERN = /\(\?<?[=!]|\\[1-9kpP]/;
/** Word boundaries and counted repeats of 100 or more. */
const COSTLY_PATTERN = /\\[bB]|\{(\d+,)?\d{3}/;

const plainName = (name: string): string => name.replace(/[^\w-]/g, "_");

export const OPENAI: StrictDialect = {
  provider: "OpenAI",
  mendName: plainName,
  maxNameLength: 64,
  maxTools: 128,
  keeps: {
    ...always("title", "minItems", "maxItems", "multipleOf"),
    ...always("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    format: (name: string) => FORMATS.test(name),
    pattern: (source: string) => !ADVANCED_PATTERN.test(source),
  },
  bareRefs: true,
  requiresAll: true,
  takesRecursion: true,
  perSchema: {
    properties: 5000,
    "levels of nesting": 10,
    "enum values": 1000,
    "characters in names and values": 120_000,
    "characters in an enum of over 250 values": 15_000,
    "literals with a line break": 0,
  },
  perRequest: {},
};

export const ANTHROPIC: StrictDialect = {
  provider: "Anthropic",
  mendName: plainName,
  maxNameLength: 128,
  maxTools: Infinity,
  keeps: {
    ...always("title"),
    minItems: (count: number) => count <= 1,
    format: (name: string) => FORMATS.test(name) || name === "uri",
    pattern: (source: string) => !ADVANCED_PATTERN.test(source) && !COSTLY_PATTERN.test(source),
  },
  bareRefs: false,
  requiresAll: false,
  takesRecursion: false,
  perSchema: {},
  perRequest: { "strict tools": 20, "optional keys": 24, "keys with a union type": 16 },
};

export const GEMINI: Dialect = {
  provider: "Gemini",
  mendName: (name) => name.replace(/^(?![A-Za-z_])/, "_"),
  maxNameLength: 128,
  maxTools: 512,
  keeps: always("title", "format", "minItems", "maxItems", "minimum", "maximum"),
  bareRefs: true,
};

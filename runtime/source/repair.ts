// Mends refused arguments where their JSON Schema leaves one reading. It decides nothing about
// validity: what it gives is parsed as usual.

import { MAX_ISSUES, Refusal } from "../base/issues.js";
import { isRecord, MAX_DEPTH, typeOf } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { resolve, type Defs, type Described } from "../schema/root.js";
import { bySpelling, findWrapper, fromJsonText, spellingOf } from "../schema/slips.js";
import type { JsonSchema } from "../base/descriptor.js";
import type { Parser } from "./parsers.js";

/** One alternative for a value, with no `$ref` and no union. */
interface Leaf {
  readonly type?: string;
  readonly values?: ReadonlySet<unknown>;
  readonly properties: ReadonlyMap<string, JsonSchema>;
  readonly spellings: ReadonlyMap<string, string[]>;
  readonly required: readonly string[];
  /** For other keys. */
  readonly extras: readonly JsonSchema[];
  readonly prefixItems: readonly JsonSchema[];
  readonly items: unknown;
}

type Fields = Record<string, unknown>;
type Mend = (leaves: Leaf[], value: unknown) => unknown;

const digitsOf = (number: string): string =>
  /[1-9](?:\d*[1-9])?/.exec(number.replace(/\.|e.*/gi, ""))?.[0] ?? "";

/** What JSON text holds, unless reading it would round a number. */
function readExactly(text: string): unknown {
  const value = fromJsonText(text);
  if (value === undefined || (typeof value === "number" && String(value) === text)) return value;
  const numbers = text.replace(/\\./g, "").matchAll(/"[^"]*"|(\d[\d.e+-]*)/gi);
  for (const [, number] of numbers)
    if (number && digitsOf(number) !== digitsOf(String(Number(number)))) return undefined;
  return value;
}

function allows({ type, values }: Leaf, value: unknown): boolean {
  if (values) return values.has(value);
  return type === undefined || (type === "integer" ? "number" : type) === typeOf(value);
}

function toLeaves(given: JsonSchema, defs: Defs): Leaf[] {
  const schema = resolve(given, defs);
  const members = schema.anyOf ?? schema.oneOf ?? (schema.type ? undefined : schema.allOf);
  if (members) return (members as JsonSchema[]).flatMap((member) => toLeaves(member, defs));
  const values = "const" in schema ? [schema.const] : schema.not ? [] : schema.enum;
  const properties = new Map(Object.entries((schema.properties ?? {}) as Defs));
  const extras = [schema.additionalProperties, ...Object.values(schema.patternProperties ?? {})];
  const leaf = {
    ...(Array.isArray(values) && { values: new Set(values) }),
    properties,
    spellings: bySpelling(properties.keys()),
    required: (schema.required ?? []) as string[],
    extras: extras.filter(isRecord),
    prefixItems: (schema.prefixItems ?? []) as JsonSchema[],
    items: schema.items ?? (schema.prefixItems ? false : {}),
  };
  return [schema.type]
    .flat()
    .map((type) => ({ ...leaf, ...(typeof type === "string" && { type }) }));
}

function declaredAt(members: Leaf[], key: string): JsonSchema[] {
  return members.flatMap(({ properties, extras }) => properties.get(key) ?? extras);
}

function spelledLike(members: Leaf[], key: string): string[] {
  const spelling = spellingOf(key);
  return [...new Set(members.flatMap(({ spellings }) => spellings.get(spelling) ?? []))];
}

/** An unknown key takes an absent one's name, where neither has another match. */
function renamed(members: Leaf[], value: Fields): Fields {
  const unknown = Object.keys(value).filter((key) => declaredAt(members, key).length === 0);
  if (unknown.length === 0) return value;
  const names = new Map<string, string>();
  for (const [key, rival] of bySpelling(unknown).values()) {
    const [meant, other] = spelledLike(members, key!).filter((each) => !Object.hasOwn(value, each));
    if (meant !== undefined && other === undefined && rival === undefined) names.set(key!, meant);
  }
  if (names.size === 0) return value;
  return Object.fromEntries(Object.keys(value).map((key) => [names.get(key) ?? key, value[key]]));
}

function createRepair({ schema: root, defs }: Described): (args: unknown) => unknown {
  const known = new WeakMap<JsonSchema, Leaf[]>();
  const knownTags = new WeakMap<Leaf, Map<string, Leaf[]>>();
  // What no reading mends, in this call. Past what feedback can show, the rest is left as it is.
  let faults = 0;

  function leavesOf(schemas: JsonSchema[]): Leaf[] {
    if (schemas.length !== 1) return [...new Set(schemas)].flatMap((schema) => leavesOf([schema]));
    const [schema] = schemas as [JsonSchema];
    return known.get(schema) ?? known.set(schema, toLeaves(schema, defs)).get(schema)!;
  }

  /** A member's keys that take only literals. */
  function tagsOf(member: Leaf): Map<string, Leaf[]> {
    let tags = knownTags.get(member);
    if (tags) return tags;
    knownTags.set(member, (tags = new Map()));
    for (const [key, schema] of member.properties)
      if (leavesOf([schema]).every(({ values }) => values)) tags.set(key, leavesOf([schema]));
    return tags;
  }

  /** Picks members by the keys that are tags in all of them. */
  function narrowed(members: Leaf[], value: Fields): Leaf[] {
    for (const key of members.length > 1 ? tagsOf(members[0]!).keys() : []) {
      const tags = members.map((member) => tagsOf(member).get(key));
      if (tags.includes(undefined)) continue;
      const left = members.filter((_, at) => tags[at]!.some((leaf) => allows(leaf, value[key])));
      if (left.length > 0) members = left;
    }
    return members;
  }

  function mendObject(all: Leaf[], sent: Fields, next: Mend): unknown {
    const asSent = narrowed(all, sent);
    const value = renamed(asSent, sent);
    const members = value === sent ? asSent : narrowed(all, value);
    if (!members.some(({ required }) => required.every((key) => key in value))) faults++;
    let mended = value;
    for (const key of Object.keys(value)) {
      const leaves = leavesOf(declaredAt(members, key));
      const meansAbsent =
        value[key] === null &&
        !leaves.some((leaf) => allows(leaf, null)) &&
        members.some(({ properties }) => properties.has(key)) &&
        !members.some(({ required }) => required.includes(key));
      const child = meansAbsent ? undefined : next(leaves, value[key]);
      if (child === value[key]) continue;
      if (mended === sent) mended = { ...sent };
      if (meansAbsent) delete mended[key];
      else mended[key] = child;
    }
    return mended;
  }

  function mendList(members: Leaf[], value: unknown[], next: Mend): unknown {
    const head = Math.max(...members.map(({ prefixItems }) => prefixItems.length));
    const leavesAt = (at: number): Leaf[] =>
      leavesOf(members.map(({ prefixItems, items }) => prefixItems[at] ?? items).filter(isRecord));
    const rest = leavesAt(head);
    const mended = value.map((child, at) => next(at < head ? leavesAt(at) : rest, child));
    return mended.every((child, at) => child === value[at]) ? value : mended;
  }

  /** Text within text is not read for containers, since each level would cost the whole again. */
  function mend(leaves: Leaf[], value: unknown, depth: number, isInText: boolean): unknown {
    if (leaves.length === 0 || faults > MAX_ISSUES) return value;
    const members = leaves.filter((leaf) => allows(leaf, value));
    if (depth > MAX_DEPTH || members.some(({ type }) => type === undefined)) return value;
    if (members.length === 0) {
      const read = typeof value === "string" ? readExactly(value) : undefined;
      const types = isInText ? ["number", "boolean"] : ["number", "boolean", "object", "array"];
      const isReading = types.includes(typeOf(read)) && leaves.some((leaf) => allows(leaf, read));
      return isReading ? mend(leaves, read, depth, true) : (faults++, value);
    }
    const next: Mend = (inner, child) => mend(inner, child, depth + 1, isInText);
    if (Array.isArray(value)) return mendList(members, value, next);
    return isRecord(value) ? mendObject(members, value, next) : value;
  }

  return (args) => {
    faults = 0;
    const members = leavesOf([root]);
    const wrapper = findWrapper(
      args,
      (key) => declaredAt(members, key).length > 0,
      (key) => spelledLike(members, key),
    );
    if (!wrapper) return mend(members, args, 0, false);
    const isMisspelt = spelledLike(members, wrapper.key).length > 0;
    // Unwrapping would drop the other keys. Alone, a misspelt key could be read either way.
    if (Object.keys(args as Fields).length > 1)
      return isMisspelt ? mend(members, args, 0, false) : args;
    if (isMisspelt) return args;
    const inner = mend(members, (args as Fields)[wrapper.key], 0, false);
    return isRecord(inner) ? inner : args;
  };
}

export function withRepair(parse: Parser, describe: () => Described): Parser {
  const repair = lazy(() => createRepair(describe()));
  function retry(args: unknown, parsed: unknown): unknown {
    if (!(parsed instanceof Refusal)) return parsed;
    const repaired = repair()(args);
    return repaired === args ? parsed : parse(repaired);
  }
  return (args) => {
    const parsed = parse(args);
    return parsed instanceof Promise
      ? parsed.then((done) => retry(args, done))
      : retry(args, parsed);
  };
}

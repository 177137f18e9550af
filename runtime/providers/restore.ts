// The way back: arguments in a strict schema's form, into the form that the tool published.
//
// It validates nothing that the registry will. What it does not recognise goes on as it was sent,
// and what it could only guess at is refused. Each container is read once, and tried once against
// each schema that could hold it, so the cost is in step with the arguments' size.

import { breaksLimits, formatPath, isRecord, MAX_DEPTH, TOO_DEEP, typeOf } from "../base/json.js";
import { literalsOf } from "../schema/root.js";
import { ENCODING, kindOf, leavesOf, nodesOf, NULL_IS_ABSENT } from "./wire.js";
import { propertyOf, type Encoding, type Wire } from "./wire.js";

/** A record takes three levels as it is sent. The registry has the last word on what is restored. */
const MAX_SENT_DEPTH = 3 * MAX_DEPTH + 1;

type Container = Record<string, unknown>;

/** Its message is feedback for the model. */
export class Unreadable extends Error {
  constructor(fault: string, path: readonly PropertyKey[] = []) {
    super(`Invalid arguments:\n- ${path.length > 0 ? `${formatPath(path)}: ` : ""}${fault}`);
  }
}

/** The registry's feedback speaks of restored values. These lines say how each is sent. */
const LEGEND: Record<Encoding, string> = {
  null: 'To set an optional key to null, send {"isNull":true}.',
  entries: "Where an object has a list of entries, its other keys go there as {key, value}.",
  tuple: 'Where a list is an object, its item [0] goes under "0", and so on, then in "rest".',
  json: 'Where any value is allowed, an object or a list goes as {"json":"<JSON text>"}.',
};

/** Whether the value has no key that the schema lacks, and all that it requires. */
function hasKeysOf(wire: Wire, value: Container): boolean {
  if (!wire.required) return true;
  if (!wire.required.every((key) => Object.hasOwn(value, key))) return false;
  return Object.keys(value).every((key) => propertyOf(wire, key));
}

/** One alternative of a schema, with what is asked of it for each value worked out once. */
interface Member {
  readonly wire: Wire;
  readonly kind: string | undefined;
  readonly literals: ReadonlySet<unknown> | undefined;
  /** The required keys that allow one value. They settle most unions at a glance. */
  readonly tags: (readonly [key: string, value: unknown])[];
}

function memberOf(wire: Wire): Member {
  const literals = literalsOf(wire);
  const tags = (wire.required ?? [])
    .map((key) => [key, wire.properties![key]!.const] as const)
    .filter(([, value]) => value !== undefined);
  return { wire, kind: kindOf(wire), literals: literals && new Set(literals), tags };
}

function hasTagsOf({ tags }: Member, value: Container): boolean {
  for (const [key, tag] of tags) if (value[key] !== tag) return false;
  return true;
}

class Restoration {
  readonly #path: PropertyKey[] = [];
  readonly #verdicts = new Map<Wire, Map<unknown, boolean>>();

  constructor(
    readonly members: ReadonlyMap<Wire, Member[]>,
    readonly hasEncodings: boolean,
  ) {}

  value(wire: Wire, value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    const member = this.#choose(wire, value as Container);
    if (!member) return value;
    if (Array.isArray(value)) return value.map((item, at) => this.#child(at, member.items!, item));
    const object = this.#object(member, value as Container);
    switch (member[ENCODING]) {
      case "tuple":
        return this.#tuple(member, object);
      case "json":
        return this.#json(object.json);
      case "null":
        return object.isNull === true ? null : this.#refuse("Expected true", "isNull");
      default:
        return object;
    }
  }

  #refuse(fault: string, ...keys: PropertyKey[]): never {
    throw new Unreadable(fault, [...this.#path, ...keys]);
  }

  #child(key: PropertyKey, wire: Wire, value: unknown): unknown {
    this.#path.push(key);
    const restored = this.value(wire, value);
    this.#path.pop();
    return restored;
  }

  /** By structure and literals alone, as ambiguity.ts assumes. */
  #fits(wire: Wire | undefined, value: unknown): boolean {
    const type = typeOf(value);
    const isScalar = type !== "object" && type !== "array";
    for (const member of wire ? this.members.get(wire)! : []) {
      if (member.kind !== type) continue;
      if (isScalar && member.literals?.has(value) !== false) return true;
      if (isScalar || !hasTagsOf(member, value as Container)) continue;
      if (this.#holds(member.wire, value as Container)) return true;
    }
    return false;
  }

  #holds(leaf: Wire, value: Container): boolean {
    if (!this.#verdicts.has(leaf)) this.#verdicts.set(leaf, new Map());
    const known = this.#verdicts.get(leaf)!;
    if (known.has(value)) return known.get(value)!;
    if (!hasKeysOf(leaf, value)) return false;
    const verdict = Array.isArray(value)
      ? value.every((item) => this.#fits(leaf.items, item))
      : Object.keys(value).every((key) => this.#fits(propertyOf(leaf, key), value[key]));
    known.set(value, verdict);
    return verdict;
  }

  #choose(wire: Wire, value: Container): Wire | undefined {
    const type = typeOf(value);
    const ofKind = this.members
      .get(wire)!
      .filter(
        (each) => each.kind === type && (!each.wire[ENCODING] || hasKeysOf(each.wire, value)),
      );
    const tagged = ofKind.filter((member) => hasTagsOf(member, value));
    const members = (tagged.length > 0 ? tagged : ofKind).map((member) => member.wire);
    if (members.length < 2) return members[0];
    const fit = members.find((member) => this.#holds(member, value));
    if (fit) return fit;

    // The model has left the schema. The member that comes closest gets the best feedback.
    const scores = members.map(({ items, properties = {} }) =>
      Array.isArray(value)
        ? value.filter((item) => this.#fits(items, item)).length
        : Object.entries(properties).filter(([key, wire]) => this.#fits(wire, value[key])).length,
    );
    const best = scores.reduce((a, b) => Math.max(a, b));
    if (scores.indexOf(best) === scores.lastIndexOf(best)) return members[scores.indexOf(best)];
    if (this.hasEncodings) this.#refuse("Fits no alternative. Send exactly the keys of one");
    return undefined;
  }

  #object(wire: Wire, value: Container): Container {
    // A map, so that `__proto__` is a key like any other.
    const result = new Map<string, unknown>();
    const add = (key: string, item: unknown): void => {
      if (result.has(key)) this.#refuse("This key is given twice. Send it once", key);
      result.set(key, item);
    };
    for (const [key, sent] of Object.entries(value)) {
      if (sent === null && wire[NULL_IS_ABSENT]?.has(key)) continue;
      const property = propertyOf(wire, key);
      const restored = property ? this.#child(key, property, sent) : sent;
      if (property?.[ENCODING] !== "entries") add(key, restored);
      else if (!Array.isArray(restored)) this.#refuse("Expected a list of entries", key);
      else
        for (const [at, entry] of restored.entries()) {
          const isEntry = isRecord(entry) && Object.keys(entry).sort().join() === "key,value";
          if (isEntry && typeof entry.key === "string") add(entry.key, entry.value);
          else this.#refuse('Expected just a string "key" and a "value"', key, at);
        }
    }
    return Object.fromEntries(result);
  }

  #tuple(wire: Wire, { rest = [], ...positions }: Container): unknown[] {
    if (!Array.isArray(rest)) this.#refuse("Expected a list", "rest");
    const head = Object.values(positions);
    // Every position before the last item must be filled, or that item would move.
    const keys = Object.keys(wire.properties!).filter((key) => key !== "rest");
    const gap = keys.find((key) => !Object.hasOwn(positions, key));
    if (gap && Number(gap) < head.length + rest.length)
      this.#refuse("Required when a later item is sent", gap);
    return [...head, ...rest];
  }

  #json(text: unknown): unknown {
    if (typeof text !== "string") this.#refuse("Expected JSON text, in a string", "json");
    try {
      return JSON.parse(text);
    } catch (error) {
      this.#refuse(`Not JSON: ${(error as Error).message}`, "json");
    }
  }
}

export interface WayBack {
  /** Throws `Unreadable`. */
  restore(args: unknown): unknown;
  /** Lines to add to feedback. */
  readonly legend: readonly string[];
}

export function wayBackFrom(root: Wire): WayBack {
  const nodes = nodesOf(root);
  const leaves = new Map(nodes.filter(({ type }) => type).map((leaf) => [leaf, memberOf(leaf)]));
  const members = new Map(
    nodes.map((node) => [node, leavesOf(node).map((leaf) => leaves.get(leaf)!)]),
  );
  const encodings = new Set(nodes.flatMap((node) => node[ENCODING] ?? []));
  const legend = [...encodings].map((encoding) => LEGEND[encoding]);
  if (nodes.some((node) => node[NULL_IS_ABSENT]?.size))
    legend.unshift("To leave an optional key out, send null for it.");
  return {
    legend,
    restore(args) {
      const path = breaksLimits(args, MAX_SENT_DEPTH);
      if (path?.[0] === TOO_DEEP) throw new Unreadable(`Nested more than ${MAX_DEPTH} levels deep`);
      if (path) throw new Unreadable("This number is too large", path.reverse());
      return new Restoration(members, encodings.size > 0).value(root, args);
    },
  };
}

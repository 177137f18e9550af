// The way back: arguments in a strict form, into the form that the tool published.
//
// It validates nothing that the registry will. What it does not recognise goes on as it was sent,
// and what it could only guess at is refused. Each container is read once, and tried once against
// each node that could hold it, so the cost is in step with the arguments' size.

import { Refusal } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import { entryOf } from "../schema/maps.js";
import { candidatesFor, contradictedTag, isContainer, type Container } from "../schema/members.js";
import { isOptional, leavesOf, type Node, type ObjectNode } from "../schema/node.js";
import { mayTake } from "../schema/wire.js";
import { marksOf, type Encoding } from "./encoding.js";
import { nodesOf } from "./tree.js";
import { GIVEN_TWICE, Unreadable } from "./unreadable.js";

/** The registry's feedback speaks of restored values. These lines say how each is sent. */
const LEGEND: Record<Encoding, string> = {
  null: 'To set an optional key to null, send {"isNull":true}.',
  entries: "Where an object has a list of entries, its other keys go there as {key, value}.",
  tuple: 'Where a list is an object, its item [0] goes under "0", and so on, then in "rest".',
  json: 'Where any value is allowed, an object or a list goes as {"json":"<JSON text>"}.',
};

/** Whether the value has no key that the member lacks, and all that it requires. */
function hasKeysOf(member: Node, value: Container): boolean {
  if (member.kind !== "object") return true;
  for (const [key, field] of member.fields)
    if (!Object.hasOwn(value, key) && !isOptional(field)) return false;
  return Object.keys(value).every((key) => member.fields.has(key));
}

function childAt(member: Node, key: string): Node | undefined {
  if (member.kind === "list") return member.rest;
  return member.kind === "object" ? member.fields.get(key) : undefined;
}

/** The members of the value's type that no discriminator rules out. */
function membersFor(node: Node, value: Container): readonly Node[] {
  const members = candidatesFor(leavesOf(node), value);
  return members instanceof Refusal ? [] : members;
}

class Restoration {
  readonly #path: PropertyKey[] = [];
  readonly #verdicts = new Map<Node, Map<unknown, boolean>>();

  constructor(readonly hasEncodings: boolean) {}

  value(node: Node, value: unknown): unknown {
    if (!isContainer(value)) return value;
    const member = this.#choose(node, value);
    if (member?.kind === "list" && Array.isArray(value))
      return value.map((item, at) => this.#child(at, member.rest!, item));
    if (member?.kind !== "object") return value;
    const object = this.#object(member, value);
    switch (marksOf(member).encoding) {
      case "tuple":
        return this.#tuple(member, object);
      case "json":
        return this.#json(object.json);
      case "null":
        return object.isNull === true ? null : this.#refuse("Expected true", "isNull");
      case "entries":
      case undefined:
        return object;
    }
  }

  #refuse(fault: string, ...keys: PropertyKey[]): never {
    throw new Unreadable(fault, [...this.#path, ...keys]);
  }

  #child(key: PropertyKey, node: Node, value: unknown): unknown {
    this.#path.push(key);
    const restored = this.value(node, value);
    this.#path.pop();
    return restored;
  }

  /** By structure and literals alone, as ambiguity.ts assumes. */
  #fits(node: Node | undefined, value: unknown): boolean {
    if (!node) return false;
    if (!isContainer(value)) return mayTake(node, value);
    for (const member of membersFor(node, value)) if (this.#holds(member, value)) return true;
    return false;
  }

  #holds(member: Node, value: Container): boolean {
    if (contradictedTag(member, value) !== undefined || !hasKeysOf(member, value)) return false;
    const known = entryOf(this.#verdicts, member, () => new Map<unknown, boolean>());
    return entryOf(known, value, () =>
      Object.keys(value).every((key) => this.#fits(childAt(member, key), value[key])),
    );
  }

  #choose(node: Node, value: Container): Node | undefined {
    // A value without an encoding's keys is taken to be in the published form.
    const members = membersFor(node, value).filter(
      (member) => !marksOf(member).encoding || hasKeysOf(member, value),
    );
    if (members.length < 2) return members[0];
    const fit = members.find((member) => this.#holds(member, value));
    if (fit) return fit;

    // The model has left the schema. The member that comes closest gets the best feedback.
    const keys = Object.keys(value);
    const scores = members.map((member) => {
      if (contradictedTag(member, value) !== undefined) return -1;
      return keys.filter((key) => this.#fits(childAt(member, key), value[key])).length;
    });
    const best = scores.reduce((a, b) => Math.max(a, b));
    if (scores.indexOf(best) === scores.lastIndexOf(best)) return members[scores.indexOf(best)];
    if (this.hasEncodings) this.#refuse("Fits no alternative. Send exactly the keys of one");
    return undefined;
  }

  #object(member: ObjectNode, value: Container): Container {
    // A map, so that `__proto__` is a key like any other.
    const result = new Map<string, unknown>();
    const add = (key: string, item: unknown): void => {
      if (result.has(key)) this.#refuse(GIVEN_TWICE, key);
      result.set(key, item);
    };
    for (const [key, sent] of Object.entries(value)) {
      if (sent === null && marksOf(member).nullIsAbsent?.has(key)) continue;
      const field = member.fields.get(key);
      const restored = field ? this.#child(key, field, sent) : sent;
      if (field && marksOf(field).encoding === "entries")
        for (const entry of this.#entries(key, restored)) add(...entry);
      else add(key, restored);
    }
    return Object.fromEntries(result);
  }

  #entries(key: string, list: unknown): [string, unknown][] {
    if (!Array.isArray(list)) this.#refuse("Expected a list of entries", key);
    return list.map((entry: unknown, at) => {
      const isEntry = isRecord(entry) && Object.keys(entry).sort().join() === "key,value";
      if (isEntry && typeof entry.key === "string") return [entry.key, entry.value];
      return this.#refuse('Expected just a string "key" and a "value"', key, at);
    });
  }

  #tuple({ fields }: ObjectNode, { rest = [], ...positions }: Container): unknown[] {
    if (!Array.isArray(rest)) this.#refuse("Expected a list", "rest");
    const head = Object.values(positions);
    // Every position before the last item must be filled, or that item would move.
    const gap = [...fields.keys()].find((key) => key !== "rest" && !Object.hasOwn(positions, key));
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

export function wayBackFrom(root: Node): WayBack {
  const marks = nodesOf(root).map(marksOf);
  const encodings = new Set(marks.flatMap(({ encoding }) => encoding ?? []));
  const legend = [...encodings].map((encoding) => LEGEND[encoding]);
  if (marks.some(({ nullIsAbsent }) => nullIsAbsent?.size))
    legend.unshift("To leave an optional key out, send null for it.");
  return { legend, restore: (args) => new Restoration(encodings.size > 0).value(root, args) };
}

// An object's fields, each read from its JSON on first use. So an unchanged key is never read.

import type { JsonSchema } from "../base/descriptor.js";
import type { Node, ObjectNode } from "../schema/node.js";
import type { IsUnchanged } from "./unchanged.js";

export class LazyFields implements ReadonlyMap<string, Node> {
  readonly #keys: string[];
  readonly #read = new Map<string, Node>();

  constructor(
    readonly schemas: JsonSchema,
    readonly readField: (key: string) => Node,
    readonly required: ReadonlySet<string>,
  ) {
    this.#keys = Object.keys(schemas);
  }

  get size(): number {
    return this.#keys.length;
  }

  has(key: string): boolean {
    return Object.hasOwn(this.schemas, key);
  }

  get(key: string): Node | undefined {
    const field = this.#read.get(key);
    if (field || !this.has(key)) return field;
    this.#read.set(key, this.readField(key));
    return this.#read.get(key);
  }

  keys(): MapIterator<string> {
    return this.#keys.values();
  }

  values(): MapIterator<Node> {
    return this.#keys.map((key) => this.get(key)!).values();
  }

  entries(): MapIterator<[string, Node]> {
    return this.#keys.map((key): [string, Node] => [key, this.get(key)!]).values();
  }

  [Symbol.iterator](): MapIterator<[string, Node]> {
    return this.entries();
  }

  forEach(visit: (field: Node, key: string, fields: this) => void): void {
    for (const [key, field] of this) visit(field, key, this);
  }
}

/** Whether nothing but its own field bears on a named key. */
const standsAlone = ({ patterns, keys }: ObjectNode): boolean => !patterns?.length && !keys;

/** Whether it shows, with no field being read, that a key means the same in both objects. */
export function isUnchangedKey(
  sent: ObjectNode,
  taken: ObjectNode,
  key: string,
  isUnchanged: IsUnchanged,
): boolean {
  const [ours, theirs] = [sent.fields, taken.fields];
  if (!(ours instanceof LazyFields && theirs instanceof LazyFields)) return false;
  if (!standsAlone(sent) || !standsAlone(taken) || !ours.has(key) || !theirs.has(key)) return false;
  if (ours.required.has(key) !== theirs.required.has(key)) return false;
  return isUnchanged(ours.schemas[key], theirs.schemas[key]);
}

// Numbers that are equal for two things that were written alike, so that each is read once.

import type { Context } from "../context.js";
import { isPrimitive, type Leaf, type Reading, type Scope, type Written } from "./readings.js";

/** A recursive generic may wrap its arguments anew at each level, so only this much counts. */
const DEPTH = 6;

export class Keys {
  readonly #numbers = new Map<string, number>();
  /** By depth. Scopes share their parts, which would otherwise be visited exponentially often. */
  readonly #known = new WeakMap<Scope | Reading[], number[]>();

  constructor(readonly context: Context) {}

  ofLeaf(leaf: Leaf, depth = DEPTH): number {
    if (leaf.kind === "literal") return this.#number(`=${JSON.stringify(leaf.value)}`);
    const isSimple = leaf.kind === "opaque" || leaf.kind === "other" || isPrimitive(leaf);
    if (!isSimple) return this.#ofWritten(leaf, depth);
    return this.#number(leaf.kind === "template" ? `${this.context.idOf(leaf.node)}` : leaf.kind);
  }

  distinct(readings: Reading[]): Reading[] {
    const seen = new Set<string>();
    return readings.filter((reading) => seen.size < seen.add(this.#ofReading(reading, DEPTH)).size);
  }

  #ofReading({ aliases, leaves }: Reading, depth: number): string {
    const names = aliases.map((alias) => this.context.idOf(alias));
    return `${names.join()}:${leaves.map((leaf) => this.ofLeaf(leaf, depth)).join()}`;
  }

  #ofWritten({ node, scope, readings }: Written, depth: number): number {
    const id = this.context.idOf(node);
    if (depth === 0 || (!readings && scope.size === 0)) return this.#number(`${id}<>`);
    const known = this.#known.get(readings ?? scope) ?? [];
    this.#known.set(readings ?? scope, known);
    known[depth] ??= this.#number(
      readings
        ? readings.map((reading) => this.#ofReading(reading, depth - 1)).join("|")
        : `(${[...scope.values()].map((argument) => this.#ofWritten(argument, depth - 1)).join()})`,
    );
    return this.#number(`${id}<${known[depth]}>`);
  }

  #number(text: string): number {
    if (!this.#numbers.has(text)) this.#numbers.set(text, this.#numbers.size);
    return this.#numbers.get(text) as number;
  }
}

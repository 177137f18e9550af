// The terms of a comparison. One side sends values and the other takes them: for an input, the old
// schema sends and the new one takes, and for a result it is the other way round. A change breaks
// a client if something that may be sent is not taken.

import type { Direction, Node } from "../schema/node.js";
import { summaryOf } from "./summary.js";
import type { IsUnchanged } from "./unchanged.js";

export interface Pair {
  readonly sent: Node;
  readonly taken: Node;
  /** From the pair above, as in `.key` or `[]`. */
  readonly path: string;
}

export interface Finding {
  readonly path: string;
  readonly breaking: boolean;
  readonly message: string;
  /** It counts as breaking only because a list does not have the schema. */
  readonly isNotKnown?: true;
}

/** What one pair shows at its own level, and the pairs below it on which the rest depends. */
export interface Step {
  readonly findings: Finding[];
  readonly below: Pair[];
}

export interface Comparison {
  readonly direction: Direction;
  readonly isUnchanged: IsUnchanged;
  /** Whether it is proved that nothing breaks, at any depth. */
  fits(sent: Node, taken: Node): boolean;
  /** Counts work, and throws a `RangeError` once there has been too much. */
  spend(units: number): void;
}

export function wasAndIs(direction: Direction, sent: Node, taken: Node): string {
  const [was, is] = direction === "input" ? [sent, taken] : [taken, sent];
  return `was ${summaryOf(was)}; is ${summaryOf(is)}`;
}

const MAX_DETAIL = 120;

const WORDING = {
  input: {
    breaking: (what?: string) => (what ? `no longer takes ${what}` : "may refuse what it took"),
    safe: (what?: string) => (what ? `now also takes ${what}` : "takes more"),
  },
  output: {
    breaking: (what?: string) => (what ? `may now be ${what}` : "may be what it never was"),
    safe: (what?: string) => (what ? `is no longer ${what}` : "is narrower"),
  },
};

/** Says that one side has values that the other lacks: `what`, if they can be named. */
export function difference(
  direction: Direction,
  { sent, taken, path }: Pair,
  breaking: boolean,
  what?: string,
): Finding {
  const verdict = WORDING[direction][breaking ? "breaking" : "safe"](what);
  const both = wasAndIs(direction, sent, taken);
  // Two long unions would be cut short before the member in which they differ.
  const isEnough = what !== undefined && both.length > MAX_DETAIL;
  return { path, breaking, message: isEnough ? verdict : `${verdict}: ${both}` };
}

// Parses a tree that may hold schemas of the user's own, which may be async.
//
// `Parse` never waits. A verdict that is not in yet counts as a yes, and the parse is run again
// once it is. Verdicts are kept, so a user's schema runs once for each value that it is given.

import { MAX_ISSUES, Refusal } from "../base/issues.js";
import { entryOf } from "./maps.js";
import type { ForeignNode, Node } from "./node.js";
import { Parse, type ParseOptions } from "./parse.js";

/** So many verdicts are awaited at a time, since each that is pending takes much memory. */
const BATCH = 1000;

/** Past this many, a refusal is kept without its reasons, which take much memory. */
const MOST_EXPLAINED = 10_000;
const UNEXPLAINED = new Refusal([{ code: "custom", message: "Invalid input" }]);

/** In place of a result that is to be asked for once the run is over. */
const QUEUED = Symbol("queued");

type Parser = ForeignNode["parse"];

interface Log {
  /** For each verdict its parser, value and result. A flat list takes far less memory than objects. */
  readonly slots: unknown[];
  /** The first slot that this run has not yet built into its value. */
  at: number;
}

const isPending = (result: unknown): boolean => result === QUEUED || result instanceof Promise;

/** Gives the parsed value or a `Refusal`, or a promise of one. */
export function parseTree(tree: Node, value: unknown, { strays, shared }: ParseOptions): unknown {
  // Each run mostly asks what the last one did, in the same order, so one log serves. Only what a
  // trial asks, or a run has passed over, gets a log for its own parser and value.
  const inOrder: Log = { slots: [], at: 0 };
  const logs = [inOrder];
  let filed: Map<Parser, Map<unknown, Log>> | undefined;
  /** The first verdict of this run that is pending. The others queue behind it. */
  let awaited: unknown;
  let refusals = 0;

  function kept(given: unknown): unknown {
    const result = Refusal.adopt(given);
    if (!(result instanceof Refusal)) return result;
    refusals++;
    return refusals > MOST_EXPLAINED ? UNEXPLAINED : result;
  }

  function file(verdict: unknown[]): void {
    const [parse, input] = verdict;
    filed ??= new Map();
    const byInput = entryOf(filed, parse as Parser, () => new Map());
    if (byInput.has(input)) {
      byInput.get(input)!.slots.push(...verdict);
    } else {
      byInput.set(input, { slots: verdict, at: 0 });
      logs.push(byInput.get(input)!);
    }
  }

  function ask(node: ForeignNode, input: unknown, isTrial: boolean): unknown {
    const { parse } = node;
    const { slots, at } = inOrder;
    const isInOrder = !isTrial && slots[at] === parse && Object.is(slots[at + 1], input);
    const log = isInOrder ? inOrder : filed?.get(parse)?.get(input);
    if (log && log.at < log.slots.length) {
      const result = log.slots[log.at + 2];
      // A trial only looks at the result that the build will then take.
      if (!isTrial) log.at += 3;
      if (!isPending(result)) return result;
      awaited ??= result;
      return input;
    }

    if (at < slots.length) {
      // This run has gone another way than the last, whose other verdicts may yet be needed.
      for (let next = at; next < slots.length; next += 3) file(slots.slice(next, next + 3));
      slots.length = at;
    } else {
      const result = awaited ? QUEUED : kept(parse(input));
      if (isTrial) file([parse, input, result]);
      else slots.push(parse, input, result);
    }
    return ask(node, input, isTrial);
  }

  async function fill(slots: unknown[], at: number): Promise<void> {
    const [parse, input, result] = slots.slice(at, at + 3);
    slots[at + 2] = kept(await (result === QUEUED ? (parse as Parser)(input) : result));
  }

  /** Stops once the refusals have doubled, since the next run may then need no more verdicts. */
  async function settle(): Promise<unknown> {
    const enough = 2 * refusals + MAX_ISSUES;
    const batch = [awaited];
    for (const { slots } of logs) {
      for (let at = 0; at < slots.length && refusals <= enough; at += 3) {
        if (isPending(slots[at + 2])) batch.push(fill(slots, at));
        if (batch.length === BATCH) await Promise.all(batch.splice(0));
      }
    }
    return Promise.all(batch);
  }

  function run(): unknown {
    awaited = undefined;
    for (const log of logs) log.at = 0;
    const result = new Parse({ strays, shared, ask }).value(tree, value);
    return awaited ? settle().then(run) : result;
  }
  return run();
}

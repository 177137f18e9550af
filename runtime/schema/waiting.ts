// Parses a tree that may hold schemas of the user's own, which may be async.
//
// `Parse` never waits. A verdict that is not in yet counts as a yes, and the parse is run again
// once it is. Verdicts are kept, so a user's schema runs once for each value that it is given.

import { Refusal } from "../base/issues.js";
import { entryOf } from "./maps.js";
import type { ForeignNode, Node } from "./node.js";
import { Parse, type ParseOptions } from "./parse.js";

/** So many verdicts are awaited at a time, since each that is pending takes much memory. */
const BATCH = 1000;

/** What one schema made of one value, once for each place in which the value stands. */
interface Results {
  all: unknown[];
  /** How many of them this run has built into its value. */
  used: number;
}

/** Gives the parsed value or a `Refusal`, or a promise of one. */
export function parseTree(tree: Node, value: unknown, { strays, shared }: ParseOptions): unknown {
  let known: Map<ForeignNode["parse"], Map<unknown, Results>> | undefined;
  const waiting: (() => Promise<void>)[] = [];
  // The parser, the value and the result, for each verdict that was built in before the first wait.
  // Every run asks for those in the same order, and a flat list takes far less memory than a map.
  const early: unknown[] = [];
  let replayed = 0;
  let hasWaited = false;

  function ask(
    { parse }: ForeignNode,
    input: unknown,
    isTrial: boolean,
    isDefault: boolean,
  ): unknown {
    if (!isTrial && early[replayed] === parse && early[replayed + 1] === input) {
      replayed += 3;
      return early[replayed - 1];
    }
    known ??= new Map();
    const byInput = entryOf(known, parse, () => new Map());
    const results = byInput.get(input) ?? { all: [], used: 0 };
    const { all, used } = results;
    if (used === all.length) {
      const start = (): unknown => parse(isDefault ? structuredClone(input) : input);
      // Once one verdict is pending, the others queue behind it.
      const isQueued = waiting.length > 0;
      let result = isQueued ? undefined : Refusal.adopt(start());
      if (isQueued || result instanceof Promise) {
        const started = result;
        waiting.push(async () => {
          all[used] = Refusal.adopt(await (started ?? start()));
        });
        hasWaited = true;
        result = input;
      } else if (!isTrial && !hasWaited) {
        replayed = early.push(parse, input, result);
        return result;
      }
      all.push(result);
      byInput.set(input, results);
    }
    // A trial only looks at the result that the build will then take.
    if (!isTrial) results.used++;
    return all[used];
  }

  async function settle(): Promise<unknown> {
    while (waiting.length > 0) await Promise.all(waiting.splice(0, BATCH).map((wait) => wait()));
    replayed = 0;
    for (const byInput of known!.values()) for (const each of byInput.values()) each.used = 0;
    return run();
  }

  function run(): unknown {
    const result = new Parse({ strays, shared, ask }).value(tree, value);
    return waiting.length > 0 ? settle() : result;
  }
  return run();
}

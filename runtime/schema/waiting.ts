// Parses a tree that may hold schemas of the user's own, which may be async.
//
// `Parse` never waits. A verdict that is not in yet counts as a yes, and the parse is run again
// once it is. Verdicts are kept, so a user's schema runs once for each value that it is given.

import { Refusal } from "../base/issues.js";
import type { ForeignNode, Node } from "./node.js";
import { Parse, type ParseOptions } from "./parse.js";

/** So many verdicts are awaited at a time, since each that is pending takes much memory. */
const BATCH = 1000;

/** What one schema made of one value, once for each place in which the value stands. */
interface Verdicts {
  readonly results: unknown[];
  used: number;
}

/** Gives the parsed value or a `Refusal`, or a promise of one. */
export function parseTree(tree: Node, value: unknown, options: ParseOptions): unknown {
  const known = new Map<ForeignNode["parse"], Map<unknown, Verdicts>>();
  const waiting: { results: unknown[]; at: number; start(): unknown }[] = [];

  function ask({ parse }: ForeignNode, input: unknown, isTrial: boolean): unknown {
    if (!known.has(parse)) known.set(parse, new Map());
    const byInput = known.get(parse)!;
    if (!byInput.has(input)) byInput.set(input, { results: [], used: 0 });
    const verdicts = byInput.get(input)!;
    const { results, used: at } = verdicts;
    // A trial only looks at the result that the build will then take.
    if (!isTrial) verdicts.used++;
    if (at < results.length) return results[at];

    results.push(input);
    if (waiting.length > 0) {
      waiting.push({ results, at, start: () => parse(input) });
      return input;
    }
    const result = parse(input);
    if (result instanceof Promise) waiting.push({ results, at, start: () => result });
    else results[at] = Refusal.adopt(result);
    return results[at];
  }

  async function wait(): Promise<unknown> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, BATCH).map(async ({ results, at, start }) => {
        results[at] = Refusal.adopt(await start());
      });
      await Promise.all(batch);
    }
    for (const byInput of known.values()) for (const each of byInput.values()) each.used = 0;
    return run();
  }

  function run(): unknown {
    const result = new Parse({ ...options, ask }).value(tree, value);
    return waiting.length > 0 ? wait() : result;
  }
  return run();
}

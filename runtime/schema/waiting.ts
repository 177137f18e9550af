// Parses a tree that may hold schemas of the user's own, which may be async.
//
// `Parse` never waits. A verdict that is not in yet counts as a yes, and the parse is run again
// once it is. Verdicts are kept, so a user's schema runs once for each value that it is given.

import { Refusal } from "../base/issues.js";
import type { ForeignNode, Node } from "./node.js";
import { Parse, type ParseOptions } from "./parse.js";

/** So many verdicts are awaited at a time, since each that is pending takes much memory. */
const BATCH = 1000;

type Parser = ForeignNode["parse"];

/** What one schema made of one value, once for each place in which the value stands. */
interface Results {
  all: unknown[];
  used: number;
}

/** The verdicts of users' schemas on the parts of one value. */
class Verdicts {
  readonly waiting: { results: Results; at: number; start: () => unknown }[] = [];
  readonly #known = new Map<Parser, Map<unknown, Results>>();
  /**
   * The parser, the value and the result, for each verdict that was taken before the first wait.
   * Every run asks for those in the same order, and a flat list takes far less memory than a map.
   */
  readonly #early: unknown[] = [];
  #replayed = 0;
  #hasWaited = false;

  ask({ parse }: ForeignNode, input: unknown, isTrial: boolean): unknown {
    const at = this.#replayed;
    if (!isTrial && this.#early[at] === parse && this.#early[at + 1] === input) {
      this.#replayed += 3;
      return this.#early[at + 2];
    }
    let results = this.#known.get(parse)?.get(input);
    // A trial only looks at the result that the build will then take.
    if (results && results.used < results.all.length)
      return results.all[isTrial ? results.used : results.used++];

    // Once one verdict is pending, the others queue behind it.
    const isQueued = this.waiting.length > 0;
    const result = isQueued ? input : Refusal.adopt(parse(input));
    const isPending = isQueued || result instanceof Promise;
    this.#hasWaited ||= isPending;
    if (!isTrial && !this.#hasWaited) {
      this.#replayed = this.#early.push(parse, input, result);
      return result;
    }

    const answer = isPending ? input : result;
    if (results) results.all.push(answer);
    else results = this.#add(parse, input, { all: [answer], used: 0 });
    if (!isTrial) results.used++;
    const start = isQueued ? () => parse(input) : () => result;
    if (isPending) this.waiting.push({ results, at: results.all.length - 1, start });
    return answer;
  }

  #add(parse: Parser, input: unknown, results: Results): Results {
    if (!this.#known.has(parse)) this.#known.set(parse, new Map());
    this.#known.get(parse)!.set(input, results);
    return results;
  }

  /** Gets the pending verdicts, and makes ready for another run. */
  async settle(): Promise<void> {
    while (this.waiting.length > 0) {
      const batch = this.waiting.splice(0, BATCH).map(async ({ results, at, start }) => {
        results.all[at] = Refusal.adopt(await start());
      });
      await Promise.all(batch);
    }
    this.#replayed = 0;
    for (const byInput of this.#known.values()) for (const each of byInput.values()) each.used = 0;
  }
}

/** Gives the parsed value or a `Refusal`, or a promise of one. */
export function parseTree(tree: Node, value: unknown, { strays, shared }: ParseOptions): unknown {
  let verdicts: Verdicts | undefined;
  const ask: ParseOptions["ask"] = (...question) => (verdicts ??= new Verdicts()).ask(...question);
  function run(): unknown {
    const result = new Parse({ strays, shared, ask }).value(tree, value);
    return verdicts?.waiting.length ? verdicts.settle().then(run) : result;
  }
  return run();
}

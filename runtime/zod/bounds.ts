// Wrappers around Zod's parsers. Each closes a way in which their cost outgrows their input.

import { globalConfig, type $ZodType } from "zod/v4/core";
import { andThen, type Eventually } from "../base/eventually.js";
import { MAX_ISSUES, MAX_WEIGHT, weightOf, type Issue } from "../base/issues.js";
import { entryOf } from "../schema/maps.js";
import { isWorthRemembering } from "../schema/parse.js";
import {
  parsersOf,
  refuse,
  standIn,
  type Context,
  type Loop,
  type Payload,
  type Run,
} from "./run.js";

/** So many elements may wait on a refinement before the outcome of the first ones is known. */
const FIRST_BATCH = 256;

/** Makes schemas without Zod's support for cyclic values, which keeps an entry for every object. */
export function withoutMemoizer<T>(make: () => T): T {
  const { memoizer } = globalConfig;
  globalConfig.memoizer = { attach() {}, guard() {}, alloc: (_schema, _payload, empty) => empty };
  try {
    return make();
  } finally {
    globalConfig.memoizer = memoizer;
  }
}

/** If the issue is only that an object or a record does not take some keys: those keys. */
export function refusedKeys(issue: Issue): unknown[] | undefined {
  const { code, origin, keys, path = [] } = issue;
  if (issue.continue === false) return undefined;
  if (code === "unrecognized_keys" && path.length === 0) return keys as string[];
  const isOfRecord = code === "invalid_key" && origin === "record" && path.length === 1;
  return isOfRecord ? [...path] : undefined;
}

/** The other side of an intersection may yet take the keys that one side refuses. */
function isFull({ issues, isSide }: Payload): boolean {
  return issues.length > MAX_ISSUES && !(isSide && refusedKeys(issues.at(-1)!));
}

/** Only a union's issue is heavy. Nothing forgives one, or refines the value after it. */
function mayStop(payload: Payload): boolean {
  const { length } = payload.issues;
  if (length > MAX_ISSUES) return isFull(payload);
  return length > 0 && weightOf(payload.issues) > MAX_WEIGHT;
}

/** Zod spreads a child's issues into one call, which overflows the stack at about 130,000. */
function trimIssues(payload: Payload): Payload {
  if (!isFull(payload)) return payload;
  // Elements may have been skipped, so nothing may forgive the last issue, or refine the value.
  return refuse(payload, payload.issues.splice(MAX_ISSUES).at(-1)!);
}

/** For a container. Its elements are skipped once it has more issues than can be shown. */
export function stoppingEarly(parse: Run): Run {
  return (payload, context) => {
    const outer = context.loop;
    context.loop = { payload, pending: [], batchSize: FIRST_BATCH };
    const result = parse(payload, context);
    context.loop = outer!;
    return andThen(result, trimIssues);
  };
}

/** For each element of such a container. Those that wait do so in ever larger batches. */
export function asElement(schema: $ZodType): $ZodType {
  const { run } = parsersOf(schema);
  const unlessStopped = (loop: Loop, payload: Payload, context: Context): Eventually<Payload> =>
    mayStop(loop.payload) ? payload : run(payload, context);
  return standIn(schema, (payload, context) => {
    const loop = context.loop!;
    const result = loop.gate
      ? loop.gate.then(() => unlessStopped(loop, payload, context))
      : unlessStopped(loop, payload, context);
    if (result instanceof Promise && loop.pending.push(result) === loop.batchSize) {
      loop.gate = Promise.all(loop.pending.splice(0));
      loop.batchSize *= 4;
    }
    return result;
  });
}

/**
 * Keeps nested unions to linear time, where Zod would parse one object again and again. For one
 * parse, it remembers what took many steps for the memory that it holds, or has to wait.
 */
export function remembering(run: Run): Run {
  const parses = new WeakMap<object, Map<unknown, Eventually<Payload>>>();
  return (payload, context) => {
    if (typeof payload.value !== "object") return run(payload, context);
    const results = entryOf(parses, context, () => new Map());
    const before = context.steps;
    const result = results.get(payload.value) ?? run({ ...payload, issues: [] }, context);
    if (
      result instanceof Promise ||
      isWorthRemembering((context.steps - before) / (result.issues.length + 1), results.size)
    ) {
      results.set(payload.value, result);
      context.steps = before;
    }
    return andThen(result, (known) => {
      // Zod's containers extend an issue's path in place.
      const copies = known.issues.map((issue) => ({ ...issue, path: [...(issue.path ?? [])] }));
      return { ...known, ...payload, value: known.value, issues: [...payload.issues, ...copies] };
    });
  };
}

// Wrappers around Zod's parsers. Each closes a way in which their cost outgrows their input.

import { globalConfig, util } from "zod/v4/core";
import { andThen, type Eventually } from "../base/eventually.js";
import { MAX_ISSUES, MAX_WEIGHT, weightOf, type Issue } from "../base/issues.js";
import { entryOf } from "../schema/maps.js";
import { isContainer } from "../schema/members.js";
import { isWorthRemembering } from "../schema/parse.js";
import { refuse, type Context, type Payload, type Run } from "./run.js";

/** So many elements may wait on a callback before the outcome of the first ones is known. */
export const FIRST_BATCH = 256;
/** Each batch is larger, up to this, since each element that waits takes much memory. */
const LARGEST_BATCH = 4096;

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

/** Stands in a container's value for an element whose outcome is not known yet. */
class PutOff {
  constructor(
    readonly run: Run,
    readonly value: unknown,
  ) {}
}

/** Gets the outcome of each element that was put off, in batches. */
async function catchUp(payload: Payload, context: Context): Promise<Payload> {
  const output = payload.value as Record<string, unknown>;
  const batch: unknown[] = [];
  for (const key of Array.isArray(output) ? output.keys() : Object.keys(output)) {
    const element = output[key];
    if (!(element instanceof PutOff)) continue;
    output[key] = element.value;
    if (mayStop(payload)) continue;
    const result = element.run({ value: element.value, issues: [] }, context);
    const done = andThen(result, ({ value, issues }) => {
      output[key] = value;
      payload.issues.push(...(util.prefixIssues(key, issues as never) as Issue[]));
    });
    if (done) batch.push(done);
    if (Math.max(batch.length, context.waiting) < context.batchSize) continue;
    const isWhole = batch.length >= context.batchSize;
    await Promise.all(batch.splice(0));
    if (isWhole) context.batchSize = Math.min(context.batchSize * 4, LARGEST_BATCH);
  }
  await Promise.all(batch);
  return trimIssues(payload);
}

/** For a container. Its elements are skipped once it has more issues than can be shown. */
export function stoppingEarly(parse: Run): Run {
  return (payload, context) => {
    const outer = context.container;
    context.container = payload;
    const result = parse(payload, context);
    context.container = outer!;
    if (!payload.hasPutOff) return andThen(result, trimIssues);
    payload.hasPutOff = false;
    return andThen(result, (parsed) => catchUp(parsed, context));
  };
}

/** For each element of such a container. */
export function asElement(run: Run): Run {
  return (payload, context) => (mayStop(context.container!) ? payload : run(payload, context));
}

/**
 * Gives Zod no promise for an element: it would hold one for every element, and in a tuple's rest
 * it puts the value in the wrong place.
 */
export function puttingOff(run: Run, isResult: boolean): Run {
  const counted: Run = (payload, context) => {
    const result = run(payload, context);
    if (!(result instanceof Promise)) return result;
    context.waiting++;
    const release = (): number => context.waiting--;
    result.then(release, release);
    return result;
  };
  return (payload, context) => {
    const { value } = payload;
    const container = context.container!;
    // Zod has rules of its own for what is absent.
    if (value === undefined) return run(payload, context);
    // A union prefers a member that does not wait, so no container is made to. And a result may be
    // a cycle, which only the stack's limit ends.
    const mayStart = !container.hasPutOff || isResult || context.waiting < context.batchSize;
    const result = mayStart && counted(payload, context);
    if (result && !(result instanceof Promise)) return result;
    container.hasPutOff = true;
    return { value: new PutOff(result ? () => result : counted, value), issues: [] };
  };
}

/**
 * Keeps nested unions to linear time, where Zod would parse one object again and again. For one
 * parse, it remembers what took many steps for the memory that it holds, or has to wait.
 */
export function remembering(run: Run): Run {
  const parses = new WeakMap<object, Map<unknown, Eventually<Payload>>>();
  return (payload, context) => {
    if (!isContainer(payload.value)) return run(payload, context);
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

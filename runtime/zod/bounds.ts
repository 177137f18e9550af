// Wrappers around one schema's parser. Each closes a way in which Zod's cost outgrows its input.

import {
  globalConfig,
  type $ZodType,
  type ParseContextInternal,
  type ParsePayload,
} from "zod/v4/core";
import { heaviest, MAX_ISSUES, MAX_WEIGHT, weightOf, type Issue } from "../base/issues.js";
import type { Eventually } from "../base/eventually.js";
import { isRecord } from "../base/json.js";
import { isWorthRemembering } from "../schema/parse.js";

export type Run = (
  payload: ParsePayload,
  context: ParseContextInternal,
) => Eventually<ParsePayload>;

/** So many elements may wait on a refinement before the outcome of the first ones is known. */
const FIRST_BATCH = 256;

export function after(run: Run, next: (settled: ParsePayload) => ParsePayload): Run {
  return (payload, context) => {
    const result = run(payload, context);
    return result instanceof Promise ? result.then(next) : next(result);
  };
}

/** The same schema, with another parser. */
export function withRun(schema: $ZodType, run: Run): $ZodType {
  return { _zod: Object.create(schema._zod, { run: { value: run } }) } as $ZodType;
}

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

function isAboutKey({ code, path = [] }: ParsePayload["issues"][0]): boolean {
  return code === "invalid_key" ? path.length === 1 : code === "unrecognized_keys" && !path.length;
}

/** The other side of an intersection may yet take the keys that one side refuses. */
function isFull(payload: ParsePayload): boolean {
  const { issues } = payload;
  return issues.length > MAX_ISSUES && !("isSide" in payload && isAboutKey(issues.at(-1)!));
}

/** Zod spreads a child's issues into one call, which overflows the stack at about 130,000. */
export function trimIssues(payload: ParsePayload): ParsePayload {
  if (!isFull(payload)) return payload;
  const last = payload.issues.splice(MAX_ISSUES).at(-1)!;
  // Elements may have been skipped, so nothing may forgive this one, or refine the value.
  payload.issues.push({
    ...last,
    ...(isAboutKey(last) && { code: "custom" }),
    continue: false,
  } as never);
  return payload;
}

export function weighUnions(payload: ParsePayload): ParsePayload {
  for (const issue of payload.issues as unknown as Issue[])
    if (issue.code === "invalid_union")
      Object.assign(issue, { weight: heaviest(issue.errors ?? []) });
  return payload;
}

/** Only a union's issue is heavy. Nothing forgives one, or refines the value after it. */
function mayStop(payload: ParsePayload): boolean {
  const { issues } = payload;
  if (issues.length > MAX_ISSUES) return isFull(payload);
  return issues.length > 0 && weightOf(issues as never) > MAX_WEIGHT;
}

export interface Loop {
  container(run: Run): Run;
  element(schema: $ZodType, canWait: boolean): $ZodType;
}

/** Makes a container skip its remaining elements once it has more issues than can be shown. */
export function stoppingEarly(): Loop {
  let current: { payload: ParsePayload; pending: unknown[]; size: number; gate?: Promise<unknown> };
  return {
    container: (run) => (payload, context) => {
      const outer = current;
      current = { payload, pending: [], size: FIRST_BATCH };
      try {
        return run(payload, context);
      } finally {
        current = outer;
      }
    },
    element: (schema, canWait) =>
      withRun(schema, (payload, context) => {
        const loop = current;
        const run = (): Eventually<ParsePayload> =>
          mayStop(loop.payload) ? payload : schema._zod.run(payload, context);
        if (!canWait) return run();
        const result = loop.gate ? loop.gate.then(run) : run();
        if (result instanceof Promise && loop.pending.push(result) === loop.size) {
          loop.gate = Promise.all(loop.pending.splice(0));
          loop.size *= 4;
        }
        return result;
      }),
  };
}

/** Keeps nested unions to linear time, where Zod would parse one object again and again. */
export class Meter {
  #steps = 0;

  /** For a container, which reads its own fields and each part of the value. */
  counting(run: Run, fields: number): Run {
    return (payload, context) => {
      const { value } = payload;
      const parts = isRecord(value) ? Object.keys(value) : value;
      this.#steps += fields + (Array.isArray(parts) ? parts.length : 0);
      return run(payload, context);
    };
  }

  /** Remembers, for the call, what took many steps for the memory that it holds, or has to wait. */
  remembering(run: Run): Run {
    const calls = new WeakMap<object, Map<object, Eventually<ParsePayload>>>();
    return (payload, context) => {
      const { value } = payload;
      if (typeof value !== "object" || value === null) return run(payload, context);
      if (!calls.has(context)) calls.set(context, new Map());
      const results = calls.get(context)!;
      const before = this.#steps;
      const result = results.get(value) ?? run({ ...payload, issues: [] }, context);
      const steps = this.#steps - before;
      if (
        result instanceof Promise ||
        isWorthRemembering(steps / (result.issues.length + 1), results.size)
      ) {
        results.set(value, result);
        this.#steps = before + 1;
      }
      const copy = ({ issues, value, aborted }: ParsePayload): ParsePayload => {
        // Zod's containers extend an issue's path in place.
        for (const issue of issues)
          payload.issues.push({ ...issue, path: [...(issue.path ?? [])] });
        return Object.assign(payload, { value }, aborted && { aborted });
      };
      return result instanceof Promise ? result.then(copy) : copy(result);
    };
  }
}

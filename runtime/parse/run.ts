import type { $ZodRawIssue, $ZodType, ParseContextInternal, ParsePayload } from "zod/v4/core";
import type { Eventually } from "../types.js";

export type Context = ParseContextInternal;
export type Run = (payload: ParsePayload, context: Context) => Eventually<ParsePayload>;

export function after(
  result: Eventually<ParsePayload>,
  next: (settled: ParsePayload) => ParsePayload,
): Eventually<ParsePayload> {
  return result instanceof Promise ? result.then(next) : next(result);
}

/** For inferred schemas, which never wait. */
export function runSync(schema: $ZodType, value: unknown, context: Context): ParsePayload {
  return schema._zod.run({ value, issues: [] }, context) as ParsePayload;
}

/** Copies, because Zod's containers extend an issue's path in place. */
export function addIssues(
  to: $ZodRawIssue[],
  issues: readonly $ZodRawIssue[],
  ...prefix: PropertyKey[]
): void {
  for (const issue of issues) to.push({ ...issue, path: [...prefix, ...(issue.path ?? [])] });
}

/** Parses each object once per call, so that nested unions take linear and not exponential time. */
export function oncePerObject(run: Run): Run {
  const calls = new WeakMap<Context, Map<object, Eventually<ParsePayload>>>();
  return (payload, context) => {
    const { value } = payload;
    if (typeof value !== "object" || value === null) return run(payload, context);
    let results = calls.get(context);
    if (!results) calls.set(context, (results = new Map()));
    let result = results.get(value);
    if (!result) results.set(value, (result = run({ value, issues: [] }, context)));
    return after(result, (settled) => {
      addIssues(payload.issues, settled.issues);
      payload.value = settled.value;
      if (settled.aborted) payload.aborted = true;
      return payload;
    });
  };
}

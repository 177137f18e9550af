// Wrappers around Zod's parsers. Each mends something that Zod would drop, swallow or leave unsaid.

import type { $ZodType } from "zod/v4/core";
import { heaviest, TOO_LONG, type Allowance } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import { after, parsersOf, refuse, standIn, type Context, type Payload, type Run } from "./run.js";
import type { AnyDef } from "./tree.js";

/** What else each wrapper takes, for feedback to offer. */
const ALLOWANCES: Record<string, Allowance> = {
  nullable: { takesNull: true },
  optional: { takesAbsence: true },
  default: { takesAbsence: true },
  prefault: { takesAbsence: true },
  nonoptional: { takesAbsence: false },
};

/**
 * Turns what is thrown into an issue. Zod would abandon the promises that are pending, and a later
 * rejection would then be unhandled, and end the process.
 */
export function catching(work: Run, { pattern, parts }: AnyDef): Run {
  // A regular expression overflows the stack on a few megabytes.
  const fail = (payload: Payload, thrown: unknown): Payload =>
    refuse(payload, pattern || parts ? TOO_LONG : { code: "custom", thrown });
  return (payload, context) => {
    try {
      const result = work(payload, context);
      return result instanceof Promise ? result.catch((error) => fail(payload, error)) : result;
    } catch (error) {
      return fail(payload, error);
    }
  };
}

/** Adds what feedback needs to the schema's own issues, and takes note of one that was thrown. */
export function review(payload: Payload, { type }: AnyDef, context: Context): Payload {
  for (const issue of payload.issues) {
    if ("thrown" in issue) context.failure ??= issue;
    if (!issue.path?.length)
      Object.assign(issue, ALLOWANCES[type], { weight: heaviest(issue.errors ?? []) });
  }
  return payload;
}

/** Zod drops this key unchecked, even where other extra keys are kept. */
export function refusingProtoKey(parse: Run): Run {
  return (payload, context) =>
    isRecord(payload.value) && Object.hasOwn(payload.value, "__proto__")
      ? refuse(payload, { code: "custom", message: "This key is not allowed", path: ["__proto__"] })
      : parse(payload, context);
}

/** An undefined key is dropped from a result, and a client would then miss a required one. */
export function refusingUndefined(parse: Run, shape: Record<string, $ZodType>): Run {
  const required = Object.keys(shape).filter((key) => !shape[key]!._zod.optout);
  return after(parse, (payload) => {
    const value = payload.value as Record<string, unknown>;
    const key = payload.issues.length === 0 && required.find((each) => value[each] === undefined);
    return key ? refuse(payload, { code: "custom", message: "Required", path: [key] }) : payload;
  });
}

/** Where one member of a union nearly fits, Zod would report it alone, and not what the others take. */
export function asMember(schema: $ZodType): $ZodType {
  const abort = (payload: Payload): Payload =>
    payload.issues.length > 0 ? { ...payload, aborted: true } : payload;
  return standIn(schema, after(parsersOf(schema).run, abort));
}

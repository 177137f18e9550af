// Zod's internal parsers, and ways to wrap them.

import type { $ZodCheck, $ZodType, ParseContextInternal } from "zod/v4/core";
import { andThen, type Eventually } from "../base/eventually.js";
import type { Issue } from "../base/issues.js";

/** A value on its way through Zod, and what is wrong with it so far. */
export interface Payload {
  value: unknown;
  issues: Issue[];
  aborted?: boolean;
  /** It is given to one side of an intersection, whose other side may take keys that this refuses. */
  isSide?: true;
  /** Some of its elements are to be parsed later. */
  hasPutOff?: boolean;
}

/** Zod hands this to every parser, so it holds the state of one parse. */
export interface Context extends ParseContextInternal {
  /** How many schemas have run. */
  steps: number;
  /** The container whose elements are being parsed. */
  container?: Payload;
  /** How many elements wait on a callback. */
  waiting: number;
  /** How many may. */
  batchSize: number;
  /** The first issue that stands for something thrown. No schema starts after it. */
  failure?: Issue;
}

export type Run = (payload: Payload, context: Context) => Eventually<Payload>;

/** `parse` is a schema's own work, and `run` is that followed by its checks. */
export function parsersOf(schema: $ZodType): { run: Run; parse: Run } {
  return schema._zod as never;
}

export function after(run: Run, next: (settled: Payload) => Payload): Run {
  return (payload, context) => andThen(run(payload, context), next);
}

/** Looks to Zod like the schema or the check, but does other work. */
export function standIn<Part extends $ZodType | $ZodCheck>(part: Part, work: Run): Part {
  // Zod reads these two for each key of each object, which is slow through a prototype.
  const { optin, optout } = (part as $ZodType)._zod;
  return { _zod: { __proto__: part._zod, optin, optout, run: work, check: work } } as never;
}

/** Adds an issue that nothing forgives, and after which no check runs. */
export function refuse(payload: Payload, issue: Issue): Payload {
  payload.issues.push({ ...issue, continue: false });
  return payload;
}

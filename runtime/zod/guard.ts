// Parses with a copy of a user's schema, which gives the same answers and holds up against any input.

import { config, type $ZodType } from "zod/v4/core";
import { andThen } from "../base/eventually.js";
import { Refusal } from "../base/issues.js";
import { encodeAll } from "../schema/conversions.js";
import { omitting, withoutKeys, type Direction } from "../schema/node.js";
import type { Strays } from "../schema/strays.js";
import {
  asElement,
  FIRST_BATCH,
  puttingOff,
  remembering,
  stoppingEarly,
  withoutMemoizer,
} from "./bounds.js";
import { hiding } from "./hidden.js";
import { intersecting } from "./intersection.js";
import { addedChecks, byTree, markOf } from "./leaf.js";
import { asMember, catching, refusingProtoKey, refusingUndefined, review } from "./mends.js";
import { parsersOf, refuse, standIn, type Context, type Run } from "./run.js";
import { childrenOf, defOf, mapParts, schemasIn, withDef, type AnyDef } from "./tree.js";
import { errorMap } from "./wording.js";

export interface GuardOptions {
  readonly direction: Direction;
  /** For the inferred schemas in it. */
  readonly strays?: Strays;
  /** Keys of the root that are hidden. */
  readonly omit?: readonly string[];
}

const CONTAINERS = ["object", "array", "tuple", "record"];

/** Whether it may parse one object or list several times. */
function backtracks(schema: $ZodType): boolean {
  const { left, options = [], discriminator, unionFallback } = defOf(schema);
  const containers = options.filter((option) => childrenOf(option).length > 0);
  return Boolean(left || (containers.length > 1 && (!discriminator || unionFallback)));
}

function isLeftAsSent(key: $ZodType): boolean {
  const { type, checks = [] } = defOf(key);
  return /^(string|enum)$/.test(type) && checks.every((each) => defOf(each).check !== "overwrite");
}

/** Gives the parsed value or a `Refusal`, or a promise of one. */
export function createZodParser(
  root: $ZodType,
  { direction, strays = "slips", omit = [] }: GuardOptions,
): (value: unknown) => unknown {
  const isResult = direction === "output";
  const schemas = schemasIn(root, markOf);
  const mayBacktrack = schemas.some(backtracks);
  // By definition, since that is what a described copy shares with its original.
  const guards = new Map<AnyDef, $ZodType>();
  /** What is met more than once. All recursion passes through one of these. */
  const repeated = new Set<AnyDef>();

  /** The schemas that it holds, each guarded and made fit for its place. */
  function guardedParts(schema: $ZodType): Partial<AnyDef> {
    const { type, shape, catchall, keyType, error, discriminator } = defOf(schema);
    const parts = mapParts(schema, (child) => {
      const guarded = guard(child);
      // A record's keys cannot be put off, and an object's fields are few unless they recur.
      const isExempt = shape ? child !== catchall && repeated.size === 0 : child === keyType;
      if (!CONTAINERS.includes(type) || isExempt) return guarded;
      const { run } = parsersOf(guarded);
      // What is put off is found again by its key.
      const keepsKeys = !keyType || isLeftAsSent(keyType);
      return standIn(guarded, asElement(keepsKeys ? puttingOff(run, isResult) : run));
    });
    if (parts.options && !isResult && !error && !discriminator)
      parts.options = parts.options.map(asMember);
    return parts;
  }

  /** What a schema of the user's own does before its checks. */
  function guardedParse(schema: $ZodType, zods: Run, parts: Partial<AnyDef>): Run {
    const { type, shape, catchall, keyType } = defOf(schema);
    if (type === "intersection")
      return stoppingEarly(intersecting(schema, parts, isResult ? "strip" : strays));
    let parse = CONTAINERS.includes(type) ? stoppingEarly(zods) : zods;
    if (keyType || (catchall && defOf(catchall).type !== "never"))
      parse = refusingProtoKey(hiding(parse, schema));
    return shape && isResult ? refusingUndefined(parse, shape) : parse;
  }

  /** All of a schema's work, with its checks, done by a copy of it. */
  function guardedRun(schema: $ZodType): Run {
    const tree = markOf(schema)?.node;
    const parts = tree ? {} : guardedParts(schema);
    const checks = addedChecks(schema).map((check) =>
      standIn(check, catching(check._zod.check as never, defOf(check))),
    );
    const isPlainScalar = !tree && checks.length + childrenOf(schema).length === 0;
    if (isPlainScalar) return parsersOf(schema).run;
    const parsers = parsersOf(withoutMemoizer(() => withDef(schema, { ...parts, checks })));
    parsers.parse = tree
      ? byTree(schema === root ? withoutKeys(tree, omit) : tree, direction, strays)
      : guardedParse(schema, parsers.parse, parts);
    // Unless it has checks or is one, its `run` is still the `parse` that it had at first.
    return checks.length > 0 || defOf(schema).check ? parsers.run : parsers.parse;
  }

  /** Gives what stands in for the schema, wherever it is used. */
  function guard(schema: $ZodType): $ZodType {
    const def = defOf(schema);
    if (guards.has(def)) {
      repeated.add(def);
      return guards.get(def)!;
    }
    const guarded = standIn(schema, (payload, context) => {
      if (context.failure) return refuse(payload, context.failure);
      context.steps++;
      const result = (mayBacktrack && repeated.has(def) ? remembered : run)(payload, context);
      if (result instanceof Promise) return result.then((settled) => review(settled, def, context));
      return result.issues.length > 0 ? review(result, def, context) : result;
    });
    // Known before its parts are guarded, since they may lead back to it.
    guards.set(def, guarded);
    const run = catching(guardedRun(schema), def);
    const remembered = remembering(run);
    return guarded;
  }

  const { run } = parsersOf(guard(root));
  const omitted = markOf(root) ? [] : omit;
  const encodes = isResult && schemas.some(markOf);
  return (given) => {
    // In async mode Zod waits only for a callback, and `import "zod/compile"` stands aside.
    const context: Context = {
      async: true,
      error: errorMap,
      steps: 0,
      waiting: 0,
      batchSize: FIRST_BATCH,
    };
    const result = run({ value: omitting(given, omitted), issues: [] }, context);
    return andThen(result, ({ value, issues }) => {
      if (context.failure) throw context.failure.thrown;
      if (issues.length > 0) return new Refusal(issues);
      return encodes ? encodeAll(value) : value;
    });
  };
}

export function mayGenerateCode(): boolean {
  return !config().jitless;
}

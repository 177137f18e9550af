// Parses with a copy of a user's schema, which gives the same answers and holds up against any input.

import { clone, config, util, type $ZodCheck, type $ZodType, type ParsePayload } from "zod/v4/core";
import { alsoTaking, Refusal, TOO_LONG, type Allowance, type Issue } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import type { Direction } from "../schema/node.js";
import {
  after,
  mergingFirst,
  oncePerObject,
  stoppingEarly,
  trimIssues,
  weighUnions,
  withRun,
} from "./bounds.js";
import type { Loop, Run } from "./bounds.js";
import { CHILD_KEYS, childrenOf, defOf, holdsCallback, isPureCheck } from "./tree.js";
import { lazyTarget, LIST_KEYS, traitsOf, type AnyDef, type Traits } from "./tree.js";
import { errorMap } from "./wording.js";

const CONTAINERS = new Set(["object", "array", "tuple", "record", "intersection"]);
const REPEATED = ["element", "catchall", "rest", "keyType", "valueType"] as const;
const WRAPPERS: Record<string, Allowance> = {
  nullable: { takesNull: true },
  optional: { takesAbsence: true },
  default: { takesAbsence: true },
  prefault: { takesAbsence: true },
  nonoptional: { takesAbsence: false },
};

function refuse(payload: ParsePayload, issue: Issue): ParsePayload {
  payload.issues.push({ ...issue, input: payload.value } as never);
  return payload;
}

/** Zod drops this key unchecked, even where other extra keys are kept. */
function refusingProtoKey(run: Run): Run {
  return (payload, context) =>
    isRecord(payload.value) && Object.hasOwn(payload.value, "__proto__")
      ? refuse(payload, { code: "custom", message: "This key is not allowed", path: ["__proto__"] })
      : run(payload, context);
}

/** Where one member nearly fits, Zod would report it alone, and not what the others take. */
function reportingAll(member: $ZodType): $ZodType {
  const abort = (payload: ParsePayload): ParsePayload =>
    payload.issues.length > 0 ? { ...payload, aborted: true } : payload;
  return withRun(member, after(member._zod.run, abort));
}

/** A regular expression's stack overflows on a few megabytes. */
function refusingOverflow(run: Run): Run {
  return (payload, context) => {
    try {
      return run(payload, context);
    } catch (error) {
      if (error instanceof RangeError || /call stack/.test(String(error)))
        return refuse(payload, TOO_LONG);
      throw error;
    }
  };
}

/** An undefined key is dropped from a result, and a client would then miss a required one. */
function refusingUndefined(run: Run, shape: Record<string, $ZodType>): Run {
  const required = Object.keys(shape).filter((key) => !shape[key]!._zod.optout);
  return after(run, (payload) => {
    const value = payload.value as Record<string, unknown>;
    const key = payload.issues.length === 0 && required.find((each) => value[each] === undefined);
    return key ? refuse(payload, { code: "custom", message: "Required", path: [key] }) : payload;
  });
}

/**
 * Zod abandons the promises that are pending when a callback throws, and awaits a schema's checks
 * one by one. Either way a later rejection would be unhandled, and end the process.
 */
function alwaysHandled<Args extends unknown[], T>(
  work: (...args: Args) => T,
): (...args: Args) => T | Promise<never> {
  return (...args) => {
    let result: T | Promise<never>;
    try {
      result = work(...args);
    } catch (error) {
      result = Promise.reject(error);
    }
    if (result instanceof Promise) result.catch(() => {});
    return result;
  };
}

function guardCheck(check: $ZodCheck): $ZodCheck {
  if (isPureCheck(check)) return check;
  const run = alwaysHandled((payload: ParsePayload<never>) => check._zod.check(payload));
  return { _zod: Object.create(check._zod, { check: { value: run } }) as $ZodCheck["_zod"] };
}

function guard(root: $ZodType, traits: Traits, direction: Direction): $ZodType {
  const copies = new Map<AnyDef, $ZodType>();

  function copiesOfChildren(schema: $ZodType, loop: Loop | undefined): Partial<AnyDef> {
    const def = defOf(schema);
    const changes: Record<string, unknown> = {};
    if (def.type === "lazy") {
      changes.getter = () => copy(lazyTarget(schema));
      changes._cachedInner = undefined;
    }
    if (def.shape) {
      // Getters, because a shape may lead back to this object.
      changes.shape = {};
      for (const [key, field] of Object.entries(def.shape)) {
        const get = (): $ZodType => loop?.element(copy(field), false) ?? copy(field);
        Object.defineProperty(changes.shape, key, { enumerable: true, get });
      }
    }
    for (const key of CHILD_KEYS) if (def[key]) changes[key] = copy(def[key]);
    for (const key of LIST_KEYS) if (def[key]) changes[key] = def[key].map(copy);
    if (traits.hasCallbacks && def.checks) changes.checks = def.checks.map(guardCheck);
    return changes;
  }

  function copy(schema: $ZodType): $ZodType {
    const def = defOf(schema);
    const known = copies.get(def);
    if (known) return known;
    const { type, catchall, shape } = def;
    const mayThrow = traits.hasCallbacks && holdsCallback(schema);
    const mayOverflow = type === "template_literal" || (type === "string" && !mayThrow);
    if (!CONTAINERS.has(type) && !mayThrow && !mayOverflow && childrenOf(schema).length === 0)
      return schema;

    const isOpenEnded = REPEATED.some((key) => def[key]) || (shape && traits.repeats);
    const loop = isOpenEnded ? stoppingEarly() : undefined;
    const changes = copiesOfChildren(schema, loop);
    for (const key of REPEATED)
      if (changes[key]) changes[key] = loop?.element(changes[key], key !== "keyType");
    if (type === "intersection")
      Object.assign(changes, mergingFirst(changes.left!, changes.right!));
    if (type === "union" && direction === "input" && !("error" in def || "discriminator" in def))
      changes.options = changes.options!.map(reportingAll);
    const copied = clone(schema, util.mergeDefs(def, changes) as $ZodType["_zod"]["def"]);

    // Inside the schema's own checks, which must not see a value whose elements were skipped.
    const layer = def.checks?.length ? "parse" : "run";
    let parse: Run = copied._zod[layer];
    if (loop) parse = loop.container(parse);
    if (CONTAINERS.has(type)) copied._zod[layer] = after(parse, trimIssues);

    let run: Run = copied._zod.run;
    if (type === "record" || (catchall && defOf(catchall).type !== "never"))
      run = refusingProtoKey(run);
    if (shape && direction === "output") run = refusingUndefined(run, shape);
    if (type in WRAPPERS) run = after(run, (payload) => noting(WRAPPERS[type]!, payload));
    if (type === "union" && traits.repeats) run = after(run, weighUnions);
    if (mayOverflow) run = refusingOverflow(run);
    if (traits.hasCallbacks) run = alwaysHandled(run);
    if (CONTAINERS.has(type) && traits.backtracks) run = oncePerObject(run);
    copied._zod.run = run;
    copies.set(def, copied);
    return copied;
  }

  return copy(root);
}

function noting(what: Allowance, payload: ParsePayload): ParsePayload {
  if (payload.issues.length > 0)
    payload.issues = alsoTaking(what, payload.issues as never) as never;
  return payload;
}

/** Gives the parsed value or a `Refusal`, or a promise of one. */
export function createZodParser(root: $ZodType, direction: Direction): (value: unknown) => unknown {
  const traits = traitsOf(root);
  const { run } = guard(root, traits, direction)._zod;
  const outcome = ({ value, issues }: ParsePayload): unknown =>
    issues.length > 0 ? new Refusal(issues as never) : value;
  return (value) => {
    const context = { async: traits.hasCallbacks, error: errorMap, jitless: true };
    const result = run({ value, issues: [] }, context);
    return result instanceof Promise ? result.then(outcome) : outcome(result);
  };
}

export function mayGenerateCode(): boolean {
  return !config().jitless;
}

// Parses with a copy of a user's schema, which gives the same answers and holds up against any input.

import { clone, config, util, type $ZodCheck, type $ZodType, type ParsePayload } from "zod/v4/core";
import { alsoTaking, Refusal, TOO_LONG, type Allowance, type Issue } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import { encodeAll } from "../schema/conversions.js";
import { omitting, withoutKeys, type Direction } from "../schema/node.js";
import type { Strays } from "../schema/strays.js";
import { after, Meter, stoppingEarly, trimIssues, weighUnions } from "./bounds.js";
import { withoutMemoizer, withRun, type Loop, type Run } from "./bounds.js";
import { mergingFirst, mindingStrays } from "./intersection.js";
import { addedChecks, answer, createLeafParser, markOf, type Mark } from "./leaf.js";
import { traitsOf, type Traits } from "./traits.js";
import { CHILD_KEYS, childrenOf, defOf, holdsCallback, isOpen, isPureCheck } from "./tree.js";
import { lazyTarget, LIST_KEYS, type AnyDef } from "./tree.js";
import { errorMap } from "./wording.js";

export interface GuardOptions {
  readonly direction: Direction;
  /** For the inferred schemas in it. */
  readonly strays?: Strays;
  /** Keys of the root that are hidden. */
  readonly omit?: readonly string[];
}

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

/** For a string with no callback. Its regular expression overflows the stack on a few megabytes. */
function refusingOverflow(run: Run): Run {
  return (payload, context) => {
    try {
      return run(payload, context);
    } catch {
      return refuse(payload, TOO_LONG);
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

function guard(root: $ZodType, traits: Traits, options: GuardOptions): $ZodType {
  const { direction, strays = "slips", omit = [] } = options;
  const copies = new Map<AnyDef, $ZodType>();
  const repeats = traits.repeated.size > 0;
  const meter = repeats && traits.backtracks ? new Meter() : undefined;

  /** The tree parses it, and then the user's own checks run. */
  function copyOfLeaf(schema: $ZodType, mark: Mark): $ZodType {
    const tree = schema === root ? withoutKeys(mark.node, omit) : mark.node;
    const parse = createLeafParser(tree, direction, strays);
    const checks = addedChecks(schema, mark).map(guardCheck);
    const copied = clone(schema, util.mergeDefs(defOf(schema), { checks }));
    copied._zod.parse = (payload) => answer(payload, parse(payload.value, "isSide" in payload));
    copied._zod.run = alwaysHandled(checks.length > 0 ? copied._zod.run : copied._zod.parse);
    return copied;
  }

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
    const mark = markOf(schema);
    const copied = mark ? copyOfLeaf(schema, mark) : copyOfOwn(schema);
    if (meter && traits.repeated.has(def)) copied._zod.run = meter.remembering(copied._zod.run);
    copies.set(def, copied);
    return copied;
  }

  function copyOfOwn(schema: $ZodType): $ZodType {
    const def = defOf(schema);
    const { type, shape } = def;
    const mayThrow = traits.hasCallbacks && holdsCallback(schema);
    const mayOverflow = (type === "template_literal" || type === "string") && !mayThrow;
    if (!CONTAINERS.has(type) && !mayThrow && !mayOverflow && childrenOf(schema).length === 0)
      return schema;

    const isOpenEnded = REPEATED.some((key) => def[key]) || (shape && repeats);
    const loop = isOpenEnded ? stoppingEarly() : undefined;
    const changes = copiesOfChildren(schema, loop);
    for (const key of REPEATED)
      if (changes[key]) changes[key] = loop?.element(changes[key], key !== "keyType");
    if (type === "intersection")
      Object.assign(changes, mergingFirst(changes.left!, changes.right!));
    if (type === "union" && direction === "input" && !("error" in def || "discriminator" in def))
      changes.options = changes.options!.map(reportingAll);
    const copied = withoutMemoizer(() => clone(schema, util.mergeDefs(def, changes)));

    // Inside the schema's own checks, which must not see a value whose elements were skipped.
    const layer = def.checks?.length ? "parse" : "run";
    let parse: Run = copied._zod[layer];
    if (loop) parse = loop.container(parse);
    if (CONTAINERS.has(type)) copied._zod[layer] = after(parse, trimIssues);

    let run: Run = copied._zod.run;
    if (isOpen(schema)) run = refusingProtoKey(run);
    if (type === "intersection" && direction === "input") run = mindingStrays(run, schema, strays);
    if (shape && direction === "output") run = refusingUndefined(run, shape);
    if (type in WRAPPERS) run = after(run, (payload) => noting(WRAPPERS[type]!, payload));
    if (type === "union" && repeats) run = after(run, weighUnions);
    if (mayOverflow) run = refusingOverflow(run);
    if (traits.hasCallbacks) run = alwaysHandled(run);
    if (meter && CONTAINERS.has(type)) run = meter.counting(run, Object.keys(shape ?? {}).length);
    copied._zod.run = run;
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
export function createZodParser(
  root: $ZodType,
  options: GuardOptions,
): (value: unknown) => unknown {
  const traits = traitsOf(root);
  const { run } = guard(root, traits, options)._zod;
  const omit = markOf(root) ? [] : (options.omit ?? []);
  const encodes = options.direction === "output" && traits.hasLeaves;
  const outcome = ({ value, issues }: ParsePayload): unknown => {
    if (issues.length > 0) return new Refusal(issues as never);
    return encodes ? encodeAll(value) : value;
  };
  return (value) => {
    // Zod then waits only for a callback, and `import "zod/compile"` stands aside.
    const context = { async: true, error: errorMap, jitless: true };
    const result = run({ value: omitting(value, omit), issues: [] }, context);
    return result instanceof Promise ? result.then(outcome) : outcome(result);
  };
}

export function mayGenerateCode(): boolean {
  return !config().jitless;
}

import { clone, util, type $ZodCheck, type $ZodType, type ParsePayload } from "zod/v4/core";
import { MAX_ISSUES } from "../feedback.js";
import { isRecord } from "../json.js";
import { after, oncePerObject, type Run } from "./run.js";
import {
  CHILD_KEYS,
  childrenOf,
  defOf,
  holdsCallback,
  isPureCheck,
  keepsExtraKeys,
  lazyTarget,
  LIST_KEYS,
  type AnyDef,
  type Traits,
} from "./tree.js";

const CONTAINERS = new Set(["object", "array", "tuple", "record"]);

/** Zod spreads a child's issues into one call, which overflows the stack at about 130,000. */
function trimIssues(payload: ParsePayload): ParsePayload {
  // One more than is shown, so that the feedback can say that there were more.
  if (payload.issues.length > MAX_ISSUES + 1) {
    const aborted = util.aborted(payload);
    payload.issues.length = MAX_ISSUES + 1;
    if (aborted) Object.assign(payload.issues[MAX_ISSUES] ?? {}, { continue: false });
  }
  return payload;
}

/** Zod drops this key unchecked, even where other extra keys are kept. */
function refuseProtoKey(run: Run): Run {
  return (payload, context) => {
    const input = payload.value;
    if (!isRecord(input) || !Object.hasOwn(input, "__proto__")) return run(payload, context);
    payload.issues.push({
      code: "custom",
      message: "This key is not allowed",
      path: ["__proto__"],
      input,
    });
    return payload;
  };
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

/** A copy of the schema that gives the same answers, and holds up against any input. */
export function guard(root: $ZodType, traits: Traits): $ZodType {
  const copies = new Map<AnyDef, $ZodType>();

  function copyDef(schema: $ZodType): AnyDef {
    const def = defOf(schema);
    const changes: Record<string, unknown> = {};
    if (def.type === "lazy") {
      changes.getter = () => copy(lazyTarget(schema));
      changes._cachedInner = undefined;
    }
    if (def.shape) {
      // Getters, because a shape may lead back to this object.
      const fields = Object.entries(def.shape).map(([key, field]) => [
        key,
        { enumerable: true, get: () => copy(field) },
      ]);
      changes.shape = Object.defineProperties(
        {},
        Object.fromEntries(fields) as PropertyDescriptorMap,
      );
    }
    for (const key of CHILD_KEYS) if (def[key]) changes[key] = copy(def[key]);
    for (const key of LIST_KEYS) if (def[key]) changes[key] = def[key].map(copy);
    if (traits.hasCallbacks && def.checks) changes.checks = def.checks.map(guardCheck);
    return util.mergeDefs(def, changes) as AnyDef;
  }

  function copy(schema: $ZodType): $ZodType {
    const def = defOf(schema);
    const known = copies.get(def);
    if (known) return known;
    const isContainer = CONTAINERS.has(def.type);
    const mayThrow = traits.hasCallbacks && holdsCallback(schema);
    if (!isContainer && !mayThrow && childrenOf(schema).length === 0) return schema;

    const copied = clone(schema, copyDef(schema) as $ZodType["_zod"]["def"]);
    const inner: Run = copied._zod.run;
    let run: Run = isContainer
      ? (payload, context) => after(inner(payload, context), trimIssues)
      : inner;
    if (keepsExtraKeys(def)) run = refuseProtoKey(run);
    if (mayThrow) run = alwaysHandled(run);
    if (isContainer && traits.backtracks) run = oncePerObject(run);
    copied._zod.run = run;
    copies.set(def, copied);
    return copied;
  }

  return copy(root);
}

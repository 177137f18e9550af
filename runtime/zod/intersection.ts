// Wrappers around an intersection's parser.

import { util, type $ZodType, type ParsePayload } from "zod/v4/core";
import type { Eventually } from "../base/eventually.js";
import { isRecord } from "../base/json.js";
import { containersOf, declares, fieldsOf } from "../schema/members.js";
import type { Node } from "../schema/node.js";
import { strayIssues, type Strays } from "../schema/strays.js";
import { after, withRun, type Run } from "./bounds.js";
import { markOf } from "./leaf.js";
import { defOf } from "./tree.js";

/** As Zod's, which searches a list for each key. Undefined where the two sides disagree. */
function merge(left: unknown, right: unknown): { value: unknown } | undefined {
  if (left === right || (left instanceof Date && right instanceof Date && +left === +right))
    return { value: left };
  const isList = Array.isArray(left) && Array.isArray(right) && left.length === right.length;
  if (!isList && !(util.isPlainObject(left) && util.isPlainObject(right))) return undefined;
  const [a, b] = [left, right] as Record<string, unknown>[];
  const value = (isList ? [] : { ...a, ...b }) as Record<string, unknown>;
  for (const key of Object.keys(a!).filter((key) => Object.hasOwn(b!, key))) {
    const merged = merge(a![key], b![key]);
    if (!merged) return undefined;
    value[key] = merged.value;
  }
  return { value };
}

/** Gives an intersection's sides one merged value, so that Zod finds nothing left to merge. */
export function mergingFirst(left: $ZodType, right: $ZodType): Record<string, $ZodType> {
  let second: Eventually<ParsePayload>;
  function unite(both: ParsePayload[]): ParsePayload {
    const merged = merge(both[0]!.value, both[1]!.value);
    // Sides that disagree are Zod's to report, unless the value is refused anyway.
    if (merged || both.some(({ issues }) => issues.length > 0))
      for (const side of both) side.value = merged?.value ?? both[0]!.value;
    return both[0]!;
  }
  const both: Run = (payload, context) => {
    const side = { ...payload, isSide: true };
    const sides = [left, right].map(({ _zod }) => _zod.run({ ...side, issues: [] }, context));
    second = sides[1]!;
    return sides.some((result) => result instanceof Promise)
      ? Promise.all(sides).then(unite)
      : unite(sides as ParsePayload[]);
  };
  return { left: withRun(left, both), right: withRun(right, () => second) };
}

/** The trees of the inferred sides of an intersection. */
function sidesOf(schema: $ZodType): Node[] {
  const { left, right, innerType } = defOf(schema);
  const tree = markOf(schema)?.node;
  if (tree) return [tree];
  return [left, right, innerType].flatMap((side) => (side ? sidesOf(side) : []));
}

/** A key that one side strips may be the other's, so only the whole can tell which are strays. */
export function mindingStrays(run: Run, schema: $ZodType, strays: Strays): Run {
  const { object: members } = containersOf(sidesOf(schema));
  if (members.length === 0) return run;
  return (payload, context) => {
    const { value: input } = payload;
    if ("isSide" in payload || !isRecord(input)) return run(payload, context);
    const judge = (result: ParsePayload): ParsePayload => {
      if (result.issues.length > 0) return result;
      // An index signature has judged a hidden key as any other, and then dropped it.
      const isKept = (key: string): boolean =>
        Object.hasOwn(result.value as object, key) ||
        members.some((member) => !fieldsOf(member).has(key) && declares(member, key, input));
      result.issues.push(...(strayIssues(strays, members, input, isKept) as never[]));
      return result;
    };
    return after(run, judge)(payload, context);
  };
}

// Parses an intersection as Zod does, but in linear time, and minding the inferred schemas in it.

import { util, type $ZodType } from "zod/v4/core";
import { andThen } from "../base/eventually.js";
import { isRecord } from "../base/json.js";
import { containersOf, declares, fieldsOf } from "../schema/members.js";
import { omitting, type Node } from "../schema/node.js";
import { strayIssues, type Strays } from "../schema/strays.js";
import { refusedKeys } from "./bounds.js";
import { hiddenKeysOf } from "./hidden.js";
import { markOf } from "./leaf.js";
import { parsersOf, type Payload, type Run } from "./run.js";
import { defOf, schemasIn, type AnyDef } from "./tree.js";

type Fields = Record<string, unknown>;

/** The trees of the inferred sides of an intersection. */
function treesOf(schema: $ZodType | undefined): Node[] {
  if (!schema) return [];
  const { left, right, innerType } = defOf(schema);
  const tree = markOf(schema)?.node;
  return tree ? [tree] : [left, right, innerType].flatMap(treesOf);
}

/** The keys that one side hides, at any depth, and that the other may keep without naming them. */
function hiddenFrom(side: $ZodType, other: $ZodType): string[] {
  const named = schemasIn(side).flatMap((schema) => Object.keys(defOf(schema).shape ?? {}));
  return schemasIn(other)
    .flatMap(hiddenKeysOf)
    .filter((key) => !named.includes(key));
}

/** A key is refused only if both sides refuse it. Any other issue stands. */
function addIssues({ issues }: Payload, left: Payload, right: Payload): void {
  const refusedByRight = new Set(right.issues.flatMap(refusedKeys));
  for (const issue of left.issues) {
    const keys = refusedKeys(issue)?.filter((key) => refusedByRight.has(key));
    if (keys?.length !== 0) issues.push({ ...issue, ...(keys && { keys }) });
  }
  for (const issue of right.issues) if (!refusedKeys(issue)) issues.push(issue);
}

/** `guarded` holds the sides that do the parsing. */
export function intersecting(schema: $ZodType, guarded: Partial<AnyDef>, strays: Strays): Run {
  const def = defOf(schema);
  const hiddenFromLeft = hiddenFrom(def.left!, def.right!);
  const hiddenFromRight = hiddenFrom(def.right!, def.left!);
  const members = containersOf(treesOf(schema)).object;

  function merge(left: unknown, right: unknown, isRefused: boolean, at = ""): unknown {
    if (left === right || (left instanceof Date && right instanceof Date && +left === +right))
      return left;
    if (Array.isArray(left) && Array.isArray(right) && left.length === right.length)
      return left.map((item, index) => merge(item, right[index], isRefused, at));
    if (util.isPlainObject(left) && util.isPlainObject(right)) {
      const both = {
        ...(omitting(left, hiddenFromLeft) as Fields),
        ...(omitting(right, hiddenFromRight) as Fields),
      };
      for (const key of Object.keys(left))
        if (Object.hasOwn(right, key)) both[key] = merge(left[key], right[key], isRefused, key);
      return both;
    }
    if (isRefused) return left;
    throw new Error(`The sides of an intersection give different values at "${at}".`);
  }

  function unite(payload: Payload, left: Payload, right: Payload): Payload {
    const { value: input, issues } = payload;
    addIssues(payload, left, right);
    payload.value = merge(left.value, right.value, issues.length > 0);
    if (issues.length > 0 || payload.isSide || members.length === 0 || !isRecord(input))
      return payload;

    // A key that one side strips may be the other's, so only the whole can tell which are strays.
    // An index signature has judged a hidden key as any other, and then dropped it.
    const isKept = (key: string): boolean =>
      [left, right].some(({ value }) => Object.hasOwn(value as object, key)) ||
      members.some((member) => !fieldsOf(member).has(key) && declares(member, key, input));
    issues.push(...strayIssues(strays, members, input, isKept));
    return payload;
  }

  return (payload, context) => {
    const [first, second] = [guarded.left!, guarded.right!].map((side) =>
      parsersOf(side).run({ value: payload.value, issues: [], isSide: true }, context),
    );
    return andThen(first!, (left) => andThen(second!, (right) => unite(payload, left, right)));
  };
}

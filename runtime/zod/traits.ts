// What a user's schema holds, which decides the guards that it needs.

import type { $ZodType } from "zod/v4/core";
import { markOf } from "./leaf.js";
import { childrenOf, defOf, holdsCallback, type AnyDef } from "./tree.js";

export interface Traits {
  /** Every schema in it. An inferred one counts as one, whatever it holds. */
  readonly schemas: readonly $ZodType[];
  readonly hasLeaves: boolean;
  readonly hasCallbacks: boolean;
  /** Some union or intersection may parse one value several times. */
  readonly backtracks: boolean;
  /** The parts that are met again. With any, the schema may be recursive. */
  readonly repeated: ReadonlySet<AnyDef>;
}

function readsTwice(schema: $ZodType): boolean {
  const def = defOf(schema);
  const containers = def.options?.filter((option) => childrenOf(option).length > 0) ?? [];
  const picksOne = "discriminator" in def && !Reflect.get(def, "unionFallback");
  return def.type === "intersection" || (containers.length > 1 && !picksOne);
}

export function traitsOf(root: $ZodType): Traits {
  // By definition, since that is what a described copy shares with its original.
  const byDef = new Map([[defOf(root), root]]);
  const repeated = new Set<AnyDef>();
  for (const schema of byDef.values()) {
    for (const child of markOf(schema) ? [] : childrenOf(schema)) {
      if (!byDef.has(defOf(child))) byDef.set(defOf(child), child);
      else if (childrenOf(child).length > 0) repeated.add(defOf(child));
    }
  }
  const schemas = [...byDef.values()];
  const hasLeaves = schemas.some(markOf);
  const hasCallbacks = hasLeaves || schemas.some(holdsCallback);
  return { schemas, hasLeaves, hasCallbacks, backtracks: schemas.some(readsTwice), repeated };
}

// Which keys an index signature covers.

import type { Type } from "../compiler/compiler.js";
import { NUMERIC_KEY } from "../model/pattern.js";
import { faults, type Fault } from "../model/problems.js";
import type { Reader } from "./reader.js";

/** Undefined for a signature that covers every key. */
export function keyPattern({ classify }: Reader, key: Type): string | Fault | undefined {
  const view = classify(key);
  if (view.kind === "number") return NUMERIC_KEY;
  if (view.kind !== "string")
    return view.kind === "unsupported" ? view.fault : faults.noJsonForm("a key that is not text");
  const [first, ...others] = view.patterns;
  return first && others.map((pattern) => `^(?=${pattern})`).join("") + first;
}

/** In `A & Record<string, B>`, the checker gives A's properties their own type alone. This adds B. */
export function withinIndexes(
  reader: Reader,
  sides: readonly Type[],
  name: string,
  members: readonly Type[],
): readonly Type[] {
  const { compiler } = reader.context;
  let allowed = members;
  for (const side of sides.filter((each) => !compiler.propertyOf(each, name))) {
    for (const { key, value } of compiler.indexSignaturesOf(side)) {
      const pattern = keyPattern(reader, key);
      if (typeof pattern === "object" || (pattern && !new RegExp(pattern, "u").test(name)))
        continue;
      const kept = allowed.filter((member) => compiler.isAssignable(member, value));
      if (kept.length === allowed.length) continue;
      const narrower = reader
        .membersOf(value)
        .filter((each) => allowed.some((member) => compiler.isAssignable(each, member)));
      const both = [...new Set([...kept, ...narrower])];
      // With nothing in common, the property is an exception to the signature, as its author meant.
      if (both.some((each) => reader.classify(each).kind !== "undefined")) allowed = both;
    }
  }
  return allowed;
}

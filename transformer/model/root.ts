// Rules for the top of a tool's input.

import { faults, type Fault } from "./problems.js";
import { alternativesOf, mapChildren, type ObjectShape, type Shape } from "./shape.js";

/** A description of the whole would only repeat the tool's own. */
export function withoutNotes(draft: Shape): Shape {
  return draft.kind === "noted" ? draft.inner : draft;
}

export function isObjectRoot(draft: Shape): boolean {
  return alternativesOf(draft).every(({ kind }) => kind === "object" || kind === "unsupported");
}

/** Hides keys at the top alone. It copies, since drafts are shared between tools. */
export function omitKeys(draft: Shape, keys: readonly string[], found: Fault[]): Shape {
  if (keys.length === 0) return draft;
  const objects = alternativesOf(draft).filter(
    (shape): shape is ObjectShape => shape.kind === "object",
  );
  const takes = (object: ObjectShape, key: string): boolean =>
    object.rest !== undefined ||
    object.patterns.length > 0 ||
    object.fields.some(({ name }) => name === key);
  for (const key of keys) {
    if (objects.length > 0 && !objects.some((object) => takes(object, key)))
      found.push(faults.omitsUnknownKey(key));
  }
  const hide = (shape: Shape): Shape => {
    if (shape.kind !== "object")
      return shape.kind === "choice" || "inner" in shape ? mapChildren(shape, hide) : shape;
    const fields = shape.fields.map((field) =>
      keys.includes(field.name)
        ? { ...field, isHidden: true, site: undefined, shape: { kind: "never" as const } }
        : field,
    );
    return { ...shape, fields, hidden: [...keys] };
  };
  return hide(draft);
}

// Rules for the top of a tool's input.

import { faultsOn, type Doc } from "./doc.js";
import { applyNotes } from "./notes.js";
import { faults, type Fault } from "./problems.js";
import { applyRules } from "./rules.js";
import {
  alternativesOf,
  flagged,
  mapChildren,
  type Field,
  type ObjectShape,
  type Shape,
} from "./shape.js";

/** A description of the whole would only repeat the tool's own. */
export function withoutNotes(draft: Shape): Shape {
  if (draft.kind === "flagged") return { ...draft, inner: withoutNotes(draft.inner) };
  return draft.kind === "noted" ? withoutNotes(draft.inner) : draft;
}

export function isObjectRoot(draft: Shape): boolean {
  return alternativesOf(draft).every(({ kind }) =>
    ["object", "listed", "unsupported"].includes(kind),
  );
}

/** Puts the faults and remarks that stand around one draft around another. */
export function withFlagsOf(draft: Shape, shape: Shape): Shape {
  if (!("inner" in draft)) return shape;
  const inner = withFlagsOf(draft.inner, shape);
  return draft.kind === "noted" ? inner : { ...draft, inner };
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
    return { ...shape, fields, hidden: [...shape.hidden, ...keys] };
  };
  return hide(draft);
}

/** A field with what a `@param` says of it. Its own comment's prose comes first. */
export function withParameterDoc(field: Field, doc: Doc): Field {
  if (field.isHidden) return field;
  const found = faultsOn(doc, "property");
  const shape = flagged(applyRules(field.shape, doc.rules, false, found), found);
  return {
    ...field,
    isHidden: doc.isHidden,
    isDescribed: field.isDescribed || doc.description !== undefined,
    shape: applyNotes(shape, field.isDescribed ? { ...doc, description: undefined } : doc),
  };
}

/** Changes the field that these keys lead to, through unions and arrays. Undefined if there is none. */
export function changeField(
  draft: Shape,
  [key, ...below]: readonly string[],
  change: (field: Field) => Field,
): Shape | undefined {
  let isFound = false;
  function changeOwn(field: Field): Field {
    const shape = below.length > 0 ? changeField(field.shape, below, change) : field.shape;
    if (!shape) return field;
    isFound = true;
    return below.length > 0 ? { ...field, shape } : change(field);
  }
  function visit(shape: Shape, isElement: boolean): Shape {
    if (shape.kind === "object")
      return {
        ...shape,
        fields: shape.fields.map((each) => (each.name === key ? changeOwn(each) : each)),
      };
    if (shape.kind === "tuple" || (shape.kind === "array" && isElement)) return shape;
    return mapChildren(shape, (child) => visit(child, isElement || shape.kind === "array"));
  }
  const changed = visit(draft, false);
  return isFound ? changed : undefined;
}

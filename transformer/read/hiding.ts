// What hides keys: the comments as a result reads them, and the search for hidden keys in a type.

import type { Node, Property, Type } from "../compiler/compiler.js";
import { ERASED_COMMENTS, type Fault } from "../model/problems.js";
import { flagged } from "../model/shape.js";
import type { Classify } from "./classify.js";
import type { Comments } from "./comments/comments.js";
import type { Walker } from "./written/walker.js";

/** What comments say, as far as it counts in one direction. */
export type Tags = Omit<Comments, "context" | "before">;

/** A result's work is done by the time that it is written, so only hiding matters. */
export function onlyHiding(comments: Comments): Tags {
  /** What says that a key was meant to be hidden, or that this can no longer be told. */
  function faultsOn(node: Node): Fault[] {
    const { faults = [], doubts = [] } = comments.docOf(node) ?? {};
    const meant = doubts.filter((doubt) => doubt.isAboutHiding).map(({ fault }) => fault);
    return [...faults.filter(({ code }) => code === ERASED_COMMENTS), ...meant];
  }
  return {
    hides: comments.hides,
    hasTags: comments.hides,
    isCommented: comments.hides,
    constrains: () => false,
    docOf: () => undefined,
    withRules: (shape) => shape,
    withNotes: (shape) => shape,
    onProperty: (shape, nodes) => flagged(shape, nodes.flatMap(faultsOn)),
  };
}

interface Lookups {
  classify: Classify;
  walker: Walker;
}

/** An ever-expanding generic has no last type. */
export const MAX_TYPES = 2000;

/** A package's own members lead to its internals, which are never sent. */
export function usersPropertiesOf(
  { classify, walker: { context } }: Lookups,
  type: Type,
): Property[] {
  const properties = classify(type).kind === "object" ? context.compiler.propertiesOf(type) : [];
  return properties.filter(({ declarations }) =>
    declarations.some((each) => context.ownerOf(each) === "user"),
  );
}

export function holdsHidden(lookups: Lookups, root: Type): boolean {
  const { context, isHidden } = lookups.walker;
  const types = new Set(context.membersOf(root));
  for (const type of types) {
    const view = lookups.classify(type);
    const properties = usersPropertiesOf(lookups, type);
    if (properties.some(isHidden)) return true;
    if (types.size > MAX_TYPES) continue;
    const parts = view.kind === "list" ? view.list.elements : properties.map((each) => each.type());
    for (const part of parts) context.membersOf(part).forEach((each) => types.add(each));
  }
  return false;
}

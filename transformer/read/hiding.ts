import type { Node } from "../compiler/compiler.js";
import { ERASED_COMMENTS, type Fault } from "../model/problems.js";
import { flagged } from "../model/shape.js";
import type { Comments } from "./comments/comments.js";
import type { Tags } from "./position.js";

/** The comments as a result reads them: the work is done by then, so only hiding matters. */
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

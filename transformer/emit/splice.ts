import MagicString, { type SourceMap } from "magic-string";
import type { Edit } from "../model/plan.js";

export interface Spliced {
  code: string;
  /** From the edited text back to the original, column by column. */
  map(source: string): SourceMap;
}

/** Applies edits to source text, for hosts that take no transformer. */
export function splice(text: string, edits: readonly Edit[]): Spliced {
  const edited = new MagicString(text);
  for (const edit of edits)
    edited.appendLeft(edit.position, `${edit.isFirstArgument ? "" : ", "}${edit.text}`);
  return {
    code: edited.toString(),
    map: (source) => edited.generateMap({ source, hires: true, includeContent: true }),
  };
}

import type { SourceMap } from "magic-string";
import type { Edit } from "../model/plan.js";

export interface Spliced {
  code: string;
  /** From the edited text back to the original, column by column. */
  map(source: string): SourceMap;
}

const insertionOf = (edit: Edit): string => `${edit.isFirstArgument ? "" : ", "}${edit.text}`;

function mapOf(text: string, edits: readonly Edit[], source: string): SourceMap {
  // Only now, since a host that wants no map should start without it.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { default: MagicString } = require("magic-string") as typeof import("magic-string");
  const edited = new MagicString(text);
  for (const edit of edits) edited.appendLeft(edit.position, insertionOf(edit));
  return edited.generateMap({ source, hires: true, includeContent: true });
}

/** Applies edits to source text, for hosts that take no transformer. */
export function splice(text: string, edits: readonly Edit[]): Spliced {
  let [code, done] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.position - b.position)) {
    code += text.slice(done, edit.position) + insertionOf(edit);
    done = edit.position;
  }
  return { code: code + text.slice(done), map: (source) => mapOf(text, edits, source) };
}

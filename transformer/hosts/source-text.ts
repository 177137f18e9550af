// For hosts that hand a runtime or a bundler one file's whole text.

import { splice } from "../emit/splice.js";
import type { Edit } from "../model/plan.js";

/**
 * A pattern for any folder's name but this one. The patterns of esbuild and Bun have no lookahead,
 * so it lists each letter at which a name can part from the word, and then the longer names.
 */
function anyFolderBut(word: string): string {
  const unlike = [...word].map(
    (letter, index) => `${word.slice(0, index)}(?:[^${letter}\\\\/][^\\\\/]*)?`,
  );
  return `(?:${unlike.join("|")}|${word}[^\\\\/]+)`;
}

/** Sources outside node_modules. Each file that a filter lets through costs a call into JavaScript. */
export const OWN_SOURCES = new RegExp(
  `^(?:${anyFolderBut("node_modules")}[\\\\/])*[^\\\\/]*\\.[cm]?[jt]sx?$`,
);

export function loaderOf(fileName: string): "js" | "jsx" | "ts" | "tsx" {
  return /[jt]sx?$/.exec(fileName)?.[0] as ReturnType<typeof loaderOf>;
}

/** Edits add no line, so lines are right with no map. Given the source's name, it appends one. */
export function withEdits(text: string, edits: readonly Edit[], source?: string): string {
  const { code, map } = splice(text, edits);
  return source === undefined ? code : `${code}\n//# sourceMappingURL=${map(source).toUrl()}`;
}

// The ways in which a model misspells a key.

import { indexBy } from "./maps.js";

/** Keys with the same spelling differ only in case, `_` or `-`. */
export function spellingOf(key: string): string {
  return key.replace(/[_-]/g, "").toLowerCase();
}

/** Keys by their spelling. */
export function bySpelling(keys: Iterable<string>): Map<string, string[]> {
  return indexBy(keys, (key) => [spellingOf(key)]);
}

/** Whether one letter is added, dropped, replaced, or swapped with the next. */
export function isOneLetterApart(a: string, b: string): boolean {
  const added = b.length - a.length;
  if (added < 0) return isOneLetterApart(b, a);
  if (added > 1 || a === b) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  // From the first letter that differs, `b` would go on as `a` does but for that letter.
  const isSwapped = added === 0 && a[at] === b[at + 1] && a[at + 1] === b[at];
  const next = at + (isSwapped ? 2 : 1);
  return a.slice(next - added) === b.slice(next);
}

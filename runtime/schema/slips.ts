// The ways in which a model misspells a key.

/** Keys with the same spelling differ only in case, `_` or `-`. */
export function spellingOf(key: string): string {
  return key.replace(/[_-]/g, "").toLowerCase();
}

/** Keys by their spelling. */
export function bySpelling(keys: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const key of keys) {
    const spelling = spellingOf(key);
    if (!groups.has(spelling)) groups.set(spelling, []);
    groups.get(spelling)!.push(key);
  }
  return groups;
}

/** Whether one letter is added, dropped, replaced, or swapped with the next. */
export function isOneLetterApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1 || a === b) return false;
  // Leaves out what the two share at the start and at the end.
  let start = 0;
  while (a[start] === b[start]) start++;
  let [endOfA, endOfB] = [a.length, b.length];
  while (endOfA > start && endOfB > start && a[endOfA - 1] === b[endOfB - 1]) {
    endOfA--;
    endOfB--;
  }
  if (Math.max(endOfA, endOfB) === start + 1) return true;
  const isTwoEach = endOfA === start + 2 && endOfB === start + 2;
  return isTwoEach && a[start] === b[start + 1] && a[start + 1] === b[start];
}

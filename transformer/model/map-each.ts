/**
 * `items.map(change)`, for the loops that run for every property. Once V8 optimises `map`, its
 * result has another internal layout, and each function that reads it is compiled again. That costs
 * about a quarter of the analysis, in CPU time.
 */
export function mapEach<Item, Result>(
  items: readonly Item[],
  change: (item: Item) => Result,
): Result[] {
  const results: Result[] = [];
  for (let index = 0; index < items.length; index++) results.push(change(items[index] as Item));
  return results;
}

/** `items.flatMap(change)` for those loops, where the built-in is several times slower. */
export function flatMapEach<Item, Result>(
  items: readonly Item[],
  change: (item: Item) => readonly Result[],
): Result[] {
  const results: Result[] = [];
  for (const item of items) for (const result of change(item)) results.push(result);
  return results;
}

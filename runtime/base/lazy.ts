/** Defers work to first use, which is what keeps start-up fast. */
export function lazy<T extends object>(create: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= create());
}

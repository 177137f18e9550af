/** Defers work to first use, which is what keeps start-up fast. */
export function lazy<T>(create: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= create());
}

/** A stage waits only if it must, so that a call which is synchronous throughout stays cheap. */
export type Eventually<T> = T | Promise<T>;

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return (
    typeof value === "object" && typeof (value as PromiseLike<unknown> | null)?.then === "function"
  );
}

export function andThen<T, R>(
  value: T | PromiseLike<T>,
  next: (value: T) => Eventually<R>,
): Eventually<R> {
  return isThenable(value) ? Promise.resolve(value as PromiseLike<T>).then(next) : next(value);
}

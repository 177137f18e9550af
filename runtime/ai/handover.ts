// Between validation and execution, the AI SDK holds an input's JSON form. The parsed value waits here.

import { isRecord } from "../base/json.js";

/** A stored input is validated again just before it runs, so only the latest need be kept. */
const MAX_WAITING = 256;

/** The same text for equal JSON. A database may reorder keys. */
export function canonical(form: unknown): string {
  return JSON.stringify(form, (_key, value: unknown) =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

interface Waiting<Value> {
  readonly text: string;
  readonly value: Value;
}

export class Handover<Value> {
  readonly #byForm = new WeakMap<object, Waiting<Value>>();
  readonly #latest = new Set<Waiting<Value>>();

  put(form: object, value: Value): void {
    const waiting = { text: canonical(form), value };
    this.#byForm.set(form, waiting);
    this.#latest.add(waiting);
    const [oldest] = this.#latest;
    if (this.#latest.size > MAX_WAITING) this.#latest.delete(oldest!);
  }

  /** Nothing for what was not validated, or has been changed since. */
  peek(form: unknown): Value | undefined {
    return this.#find(form)?.value;
  }

  /** As `peek`, but only once. */
  take(form: unknown): Value | undefined {
    const waiting = this.#find(form);
    this.#byForm.delete(form as object);
    if (waiting) this.#latest.delete(waiting);
    return waiting?.value;
  }

  #find(form: unknown): Waiting<Value> | undefined {
    const own = this.#byForm.get(form as object);
    const candidates = own ? [own] : [...this.#latest];
    try {
      const text = candidates.length > 0 && canonical(form);
      return candidates.findLast((each) => each.text === text);
    } catch {
      // It is not JSON, so it is not a form that was put here.
      return undefined;
    }
  }
}

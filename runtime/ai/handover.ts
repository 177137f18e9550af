// Between validation and execution, the AI SDK holds an input, shows it for approval and may store
// it. So it is given the JSON form, and the parsed value waits here.

import { isRecord } from "../base/json.js";
import { toJson } from "../base/to-json.js";

/** A stored input is validated again just before it runs, so only the latest need be kept. */
const MAX_WAITING = 256;

interface Waiting {
  readonly text: string;
  readonly input: unknown;
}

/** A database may reorder keys. */
function canonical(form: unknown): string {
  return JSON.stringify(form, (_key, value: unknown) =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

/** Where a transform gave what JSON would lose, the arguments stand for it. */
function jsonFormOf(input: unknown, args: unknown, omit: readonly string[]): object {
  try {
    const form: unknown = JSON.parse(JSON.stringify(toJson(input, "input", "convert")));
    if (isRecord(form)) {
      // The model reads this in the history, and a hidden key may have a default.
      for (const key of omit) delete form[key];
      return form;
    }
  } catch {
    // Handled as a value that is no object is.
  }
  return args as object;
}

export class Handover {
  readonly #byForm = new WeakMap<object, Waiting>();
  readonly #latest = new Set<Waiting>();

  constructor(readonly omit: readonly string[] = []) {}

  /** Gives what the AI SDK is to hold. */
  put(input: unknown, args: unknown): object {
    const form = jsonFormOf(input, args, this.omit);
    const waiting = { text: canonical(form), input };
    this.#byForm.set(form, waiting);
    const [oldest] = this.#latest.add(waiting);
    if (this.#latest.size > MAX_WAITING) this.#latest.delete(oldest!);
    return form;
  }

  /** Nothing for what was not validated, or has been changed since. */
  take(form: unknown): Waiting | undefined {
    const own = this.#byForm.get(form as object);
    const candidates = own ? [own] : [...this.#latest].reverse();
    const text = candidates.length > 0 && canonical(form);
    const waiting = candidates.find((each) => each.text === text);
    this.#byForm.delete(form as object);
    if (waiting) this.#latest.delete(waiting);
    return waiting;
  }
}

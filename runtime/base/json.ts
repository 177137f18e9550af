export const MAX_DEPTH = 256;
export const TOO_DEEP = Symbol("too deep");

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** JSON's six types, in which an integer is a number. */
export function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

export function withoutUndefined<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

/** `JSON.stringify` escapes a surrogate only if it is unpaired. An escaped backslash is skipped. */
const ESCAPES = /\\(?:\\|(ud[89a-f]..))/g;

/** Python clients and model APIs refuse an unpaired surrogate, so it leaves as U+FFFD. */
export function wellFormed<T>(json: T): [json: T, text: string] {
  const text = JSON.stringify(json);
  if (!text.includes("\\ud")) return [json, text];
  const mended = text.replace(ESCAPES, (escape, surrogate) => (surrogate ? "\ufffd" : escape));
  return [JSON.parse(mended) as T, mended];
}

export function formatPath(path: readonly PropertyKey[]): string {
  if (path.length > 24) return `${formatPath(path.slice(0, 12))}…${formatPath(path.slice(-12))}`;
  const steps = path.map((key) => {
    if (typeof key === "number") return `[${key}]`;
    const name = String(key);
    if (name.length > 80) return `[${JSON.stringify(`${name.slice(0, 80)}…`)}]`;
    return /^[A-Za-z_$][\w$]*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
  });
  return steps.join("").replace(/^\./, "");
}

/**
 * The path, last key first, to what is nested deeper than `levels`, or to a number such as 1e999,
 * which `JSON.parse` reads as infinite. It stops there, so a cycle is merely too deep.
 */
export function breaksLimits(value: unknown, levels: number): PropertyKey[] | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : [];
  if (typeof value !== "object" || value === null) return undefined;
  if (levels === 0) return [TOO_DEEP];
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const path = breaksLimits(value[index], levels - 1);
      if (path) return [...path, index];
    }
  } else {
    for (const key in value) {
      const path = breaksLimits(value[key as never], levels - 1);
      if (path) return [...path, key];
    }
  }
  return undefined;
}

export function tooDeep(subject: string, cause?: unknown): RangeError {
  return new RangeError(`${subject} is nested more than ${MAX_DEPTH} levels deep.`, { cause });
}

export function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  }
  return value;
}

// Copies a value that no type describes as JSON, or throws with the path to what JSON cannot carry.

import { formatPath, isRecord, MAX_DEPTH, tooDeep } from "./json.js";

/** "strict" changes nothing, "drop" drops undefined keys, and "stringify" is as `JSON.stringify`. */
export type Mode = "strict" | "drop" | "stringify";

/** Judged by the length of the prototype chain, since Jest and `vm` have their own `Object`. */
export function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function isJsonScalar(value: unknown): boolean {
  return (
    typeof value === "string" ||
    Number.isFinite(value) ||
    typeof value === "boolean" ||
    value === null
  );
}

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** Whether it holds its content somewhere else than in its keys. */
export function holdsMoreThanKeys(value: object): boolean {
  if (Symbol.iterator in value || Symbol.asyncIterator in value) return true;
  return /^(?:Weak|Promise|RegExp|Error|Blob|File|.*Buffer|DataView)/.test(tagOf(value));
}

/** `JSON.stringify` would write any other object as `{}`, or as something else that it is not. */
function isCopiedByKeys(value: unknown, mode: Mode): boolean {
  if (!isRecord(value)) return false;
  if (isPlain(value)) return !(Symbol.iterator in value);
  return mode === "stringify" && !holdsMoreThanKeys(value) && Object.keys(value).length > 0;
}

function couldStringify(value: unknown): boolean {
  return value === undefined || isCopiedByKeys(value, "stringify") || "toJSON" in Object(value);
}

/** What `JSON.stringify` takes a value for. */
function serialized(given: unknown, key: PropertyKey | undefined): unknown {
  if (tagOf(given) === "Date" && isNaN(given as number)) return NaN;
  const toJSON: unknown = typeof given === "object" && given && Reflect.get(given, "toJSON");
  const value: unknown =
    typeof toJSON === "function" ? toJSON.call(given, String(key ?? "")) : given;
  if (/^(?:String|Number|Boolean|BigInt)$/.test(tagOf(value))) return (value as object).valueOf();
  if (value !== undefined && typeof value !== "function" && typeof value !== "symbol") return value;
  return typeof key === "number" ? null : undefined;
}

/** Sets a key, also the one that assignment would take for the prototype. */
export function put(target: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true });
}

/** One walk through a value. It knows where it is, and what it is inside of. */
export class JsonWalk {
  readonly path: PropertyKey[] = [];
  readonly #ancestors: unknown[] = [];
  readonly #readings: unknown[] = [];

  constructor(readonly subject: string) {}

  refuse(value: unknown, why: string): never {
    let what = typeof value === "number" || value === undefined ? value : `a ${typeof value}`;
    if (typeof value === "object") what = `an instance of ${value?.constructor?.name || "a class"}`;
    throw new TypeError(`${this.#place()} is ${what}, ${why}`);
  }

  #place(): string {
    return formatPath([this.subject, ...this.path]);
  }

  /** An object inside itself is a cycle only if it is read in the same way again. */
  enter(value: unknown, reading?: unknown): void {
    const ancestors = this.#ancestors;
    for (let at = 0; at < ancestors.length; at++) {
      if (ancestors[at] === value && this.#readings[at] === reading)
        throw new TypeError(`${this.#place()} is a cycle, which is not JSON.`);
    }
    if (this.path.length >= MAX_DEPTH) throw tooDeep(this.#place());
    ancestors.push(value);
    this.#readings.push(reading);
  }

  /** Passes on what was made of the object. */
  leave<T>(made: T): T {
    this.#ancestors.pop();
    this.#readings.pop();
    return made;
  }

  /** Undefined for what is left out. */
  copy(given: unknown, mode: Mode): unknown {
    if (isJsonScalar(given)) return given;
    const key = this.path.at(-1);
    const value = mode === "stringify" ? serialized(given, key) : given;
    if (isJsonScalar(value)) return value;
    if (value === undefined && mode !== "strict" && typeof key === "string") return undefined;
    const isList = Array.isArray(value);
    if (!isList && !isCopiedByKeys(value, mode)) {
      const helps = mode === "strict" && couldStringify(value);
      this.refuse(
        value,
        `which is not JSON.${helps ? ' The option results: "stringify" converts it.' : ""}`,
      );
    }

    const container = value as Record<string, unknown>;
    const copied: Record<string, unknown> = isList ? ([] as never) : {};
    this.enter(given);
    for (const key of isList ? value.keys() : Object.keys(container)) {
      this.path.push(key);
      const part = this.copy(container[key], mode);
      this.path.pop();
      if (part !== undefined) put(copied, key as string, part);
    }
    return this.leave(copied);
  }
}

export function toJson(value: unknown, subject: string, mode: Mode): unknown {
  return new JsonWalk(subject).copy(value, mode);
}

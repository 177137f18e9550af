// The last check on whatever leaves for a client.

import { formatPath, MAX_DEPTH, tooDeep } from "./json.js";

/**
 * "strict" changes nothing, and "drop" drops undefined keys. "stringify" is as `JSON.stringify`, and
 * so is "convert", which drops no function, and takes an instance only if it has `toJSON`.
 */
type Mode = "strict" | "drop" | "convert" | "stringify";

/** Judged by the length of the prototype chain, since Jest and `vm` have their own `Object`. */
function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return Array.isArray(value) || prototype === null || Object.getPrototypeOf(prototype) === null;
}

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** `JSON.stringify` would write it as `{}`, or as something else that it is not. */
function wouldBeGarbled(value: object): boolean {
  return (
    Symbol.iterator in value ||
    /^(?:Weak|Promise|RegExp|Error|Blob|.*Buffer|DataView)/.test(tagOf(value))
  );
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

/** `root` as JSON, copied only where it changes. Throws with the path to what JSON cannot carry. */
export function toJson(root: unknown, subject: string, mode: Mode): unknown {
  const path: PropertyKey[] = [];
  const ancestors: unknown[] = [];
  const converts = mode === "stringify" || mode === "convert";

  function refuse(what: string, couldStringify = false): never {
    const advice =
      couldStringify && mode === "strict" ? ' The option results: "stringify" converts it.' : "";
    throw new TypeError(
      `${formatPath([subject, ...path])} is ${what}, which is not JSON.${advice}`,
    );
  }

  function visitChildren(original: object): object {
    const isList = Array.isArray(original);
    let result = (isPlain(original) ? original : { ...original }) as Record<PropertyKey, unknown>;
    for (const key of isList ? original.keys() : Object.keys(original)) {
      const child = result[key];
      path.push(key);
      const value = visit(child, !isList && mode !== "strict");
      path.pop();
      if (value === child && value !== undefined) continue;
      if (result === original) result = (isList ? [...original] : { ...original }) as never;
      if (value === undefined) delete result[key];
      else result[key] = value;
    }
    return result;
  }

  function visit(given: unknown, mayBeAbsent: boolean): unknown {
    const isKept = !converts || (mode === "convert" && typeof given === "function");
    const value = isKept ? given : serialized(given, path.at(-1));
    if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
    if (typeof value === "number") return Number.isFinite(value) ? value : refuse(String(value));
    if (value === undefined) return mayBeAbsent ? value : refuse("undefined", true);
    if (typeof value !== "object") refuse(`a ${typeof value}`);
    if (ancestors.length >= MAX_DEPTH) {
      const repeat = ancestors.findIndex((each, index) => ancestors.indexOf(each) < index);
      if (repeat < 0) throw tooDeep(formatPath([subject, ...path]));
      path.length = repeat;
      refuse("a cycle");
    }
    if (!isPlain(value) && (mode !== "stringify" || wouldBeGarbled(value)))
      refuse(`an instance of ${value.constructor?.name || "a class"}`, !wouldBeGarbled(value));
    ancestors.push(given);
    const checked = visitChildren(value);
    ancestors.pop();
    return checked;
  }

  return visit(root, false);
}

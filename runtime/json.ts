export const MAX_DEPTH = 256;
export const TOO_DEEP = Symbol("too deep");

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Judged by the length of the prototype chain, since Jest and `vm` have their own `Object`. */
function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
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
  let path: PropertyKey[] | undefined;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++)
      if ((path = breaksLimits(value[index], levels - 1))) return (path.push(index), path);
  } else {
    for (const key in value)
      if ((path = breaksLimits(value[key as never], levels - 1))) return (path.push(key), path);
  }
  return undefined;
}

export function tooDeep(subject: string, cause?: unknown): RangeError {
  return new RangeError(`${subject} is nested more than ${MAX_DEPTH} levels deep.`, { cause });
}

/**
 * Returns `root` if JSON can carry it unchanged, and throws with the path otherwise.
 * With `undefinedKeys` set to "drop", objects that hold an undefined key are copied without it.
 */
export function checkJson(
  root: unknown,
  subject: string,
  undefinedKeys: "drop" | "refuse" = "refuse",
): unknown {
  const path: PropertyKey[] = [];
  const ancestors: object[] = [];

  function refuse(what: string): never {
    throw new TypeError(`${formatPath([subject, ...path])} is ${what}, which is not JSON.`);
  }

  function visitChild(key: PropertyKey, value: unknown): unknown {
    path.push(key);
    const checked = visit(value);
    path.pop();
    return checked;
  }

  function visitArray(items: unknown[]): unknown[] {
    let result = items;
    for (let index = 0; index < items.length; index++) {
      const item = visitChild(index, items[index]);
      if (item === items[index]) continue;
      if (result === items) result = [...items];
      result[index] = item;
    }
    return result;
  }

  function visitObject(object: Record<string, unknown>): Record<string, unknown> {
    let result = object;
    for (const key of Object.keys(object)) {
      const original = object[key];
      const dropped = original === undefined && undefinedKeys === "drop";
      const value = dropped ? undefined : visitChild(key, original);
      if (!dropped && value === original) continue;
      if (result === object) result = { ...object };
      if (dropped) delete result[key];
      else result[key] = value;
    }
    return result;
  }

  function visit(value: unknown): unknown {
    if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
    if (typeof value === "number") return Number.isFinite(value) ? value : refuse(String(value));
    if (typeof value !== "object") refuse(value === undefined ? "undefined" : `a ${typeof value}`);
    if (ancestors.length >= MAX_DEPTH) {
      const repeat = ancestors.findIndex((each, index) => ancestors.indexOf(each) < index);
      if (repeat < 0) throw tooDeep(formatPath([subject, ...path]));
      path.length = repeat;
      refuse("a cycle");
    }
    if (!Array.isArray(value) && !isPlain(value)) {
      refuse(`an instance of ${value.constructor?.name || "a class"}`);
    }
    ancestors.push(value);
    const checked = Array.isArray(value)
      ? visitArray(value)
      : visitObject(value as Record<string, unknown>);
    ancestors.pop();
    return checked;
  }

  return visit(root);
}

export function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  }
  return value;
}

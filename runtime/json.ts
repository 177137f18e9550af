export const MAX_DEPTH = 256;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Judged by the length of the prototype chain, since Jest and `vm` have their own `Object`. */
function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function formatPath(path: readonly PropertyKey[]): string {
  const steps = path.map((key) => {
    if (typeof key === "number") return `[${key}]`;
    const name = String(key);
    if (name.length > 80) return `[${JSON.stringify(`${name.slice(0, 80)}…`)}]`;
    return /^[A-Za-z_$][\w$]*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
  });
  if (steps.length > 24) steps.splice(12, steps.length - 24, "…");
  return steps.join("").replace(/^\./, "");
}

/** Whether a value is nested deeper than this. It stops there, so a cycle is merely too deep. */
export function exceeds(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) {
    for (const item of value) if (exceeds(item, levels - 1)) return true;
  } else {
    for (const key in value) if (exceeds(value[key as keyof object], levels - 1)) return true;
  }
  return false;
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
    if (ancestors.includes(value)) refuse("a cycle");
    if (ancestors.length >= MAX_DEPTH) throw tooDeep(formatPath([subject, ...path]));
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

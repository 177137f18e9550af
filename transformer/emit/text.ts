// The only ways in which users' text gets into emitted code.

import { mapEach } from "../model/map-each.js";
import type { Json } from "../model/shape.js";

function escapeSeparators(text: string): string {
  return text.replace(
    /[\u0085\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function keyText(key: string): string {
  // Only a computed `__proto__` is an ordinary key.
  if (key === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : valueText(key);
}

export function valueText(value: Json | object): string {
  if (Array.isArray(value)) return `[${mapEach(value, valueText).join(", ")}]`;
  if (typeof value !== "object" || value === null) return escapeSeparators(JSON.stringify(value));
  const entries = Object.entries(value).map(
    ([key, item]) => `${keyText(key)}: ${valueText(item as Json)}`,
  );
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

/** A literal, since the name `RegExp` may be shadowed where the code lands. */
export function patternText(source: string): string {
  return escapeSeparators(String(new RegExp(source, "u")));
}

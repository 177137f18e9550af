// A parsed input as the AI SDK holds it: JSON, since the SDK shows it to people and stores it.

import { isRecord, MAX_DEPTH, tooDeep } from "../base/json.js";
import { isPlain } from "../base/to-json.js";
import { mapKeys } from "../providers/keys.js";
import { rewrite } from "../providers/tree.js";
import type { CatalogTool } from "../registry/catalog.js";
import { conversionOf, CONVERSIONS } from "../schema/conversions.js";
import type { Container } from "../schema/members.js";
import { extrasAt, type Node } from "../schema/node.js";

const PAIRS: Node = { kind: "list", head: [], rest: undefined, tail: [] };
const OTHER: Node = { kind: "unknown" };

/** One level of a value, as JSON has it. A `Map` is written in the way that it was sent. */
function encode(value: unknown, sent: unknown): unknown {
  const name = conversionOf(value);
  if (name) {
    const hasOtherKeys =
      name === "map" &&
      [...(value as Map<unknown, unknown>).keys()].some((key) => typeof key !== "string");
    return CONVERSIONS[name].encode(
      value as never,
      hasOtherKeys || Array.isArray(sent) ? PAIRS : OTHER,
    );
  }
  const toJSON = isRecord(value) ? value.toJSON : undefined;
  return typeof toJSON === "function" ? toJSON.call(value) : value;
}

/** Throws for what JSON would lose. */
function toJsonForm(given: unknown, sent: unknown, depth: number): unknown {
  if (depth > MAX_DEPTH) throw tooDeep("The input");
  const value = encode(given, sent);
  const child = (item: unknown, key: string | number): unknown =>
    toJsonForm(item, (sent as Container | undefined)?.[key], depth + 1);
  if (Array.isArray(value)) return value.map(child);
  if (isRecord(value) && isPlain(value)) {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, child(item, key)]));
  }
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  // JSON has no -0, and a stored input must equal a new one.
  if (Number.isFinite(value)) return (value as number) + 0;
  throw new TypeError("It has no JSON form.");
}

/** The arguments, less the keys that the tool does not declare, and so will not get. */
function declaredArguments(tool: CatalogTool, args: unknown): unknown {
  const tree = rewrite(tool.input(), (node) => node);
  const keeps = (member: Node, key: string): boolean =>
    member.kind !== "object" || member.fields.has(key) || extrasAt(member, key).length > 0;
  return mapKeys(tree, args, (key, members) =>
    members.some((member) => keeps(member, key)) ? key : undefined,
  );
}

/** The model reads the form in the history, and a hidden key may have a default. */
function withoutHidden(tool: CatalogTool, object: unknown): object {
  const entries = isRecord(object) ? Object.entries(object) : [];
  return Object.fromEntries(entries.filter(([key]) => !tool.hiddenKeys.includes(key)));
}

/** Where a transform or a codec gave what JSON would lose, the arguments stand for the input. */
export function jsonFormOf(tool: CatalogTool, input: unknown, args: unknown): object {
  try {
    const form = toJsonForm(input, args, 0);
    if (isRecord(form)) return withoutHidden(tool, form);
  } catch {
    // Handled as an input that is no object is.
  }
  return withoutHidden(tool, declaredArguments(tool, args));
}

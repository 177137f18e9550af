// The built-in types that have one form in a handler and another on the wire.

import { util } from "zod";
import { isRecord } from "../base/json.js";
import { isPlain } from "../base/to-json.js";
import { toDate } from "./formats.js";
import type { ConversionName, Node } from "./node.js";

interface Conversion {
  /** The tag that `Object.prototype.toString` gives the handler's form, in any realm. */
  readonly tag: string;
  /** From a valid wire form, whose own parts are already converted. Undefined if there is none. */
  decode(wire: never): unknown;
  /** The wire form, with its own parts not yet converted. Throws for an invalid `Date`. */
  encode(value: never, wire: Pick<Node, "kind">): unknown;
}

/** A `URL` keeps some characters as they are, which the format `uri` wants escaped. */
function toUri({ href }: URL): string {
  const outsideHost = /^[^/]*\/\/[^/]*\]|([ "<>[\\\]^`{|}]|%(?![\da-f]{2})|(?<=#.*)#)/gi;
  return href.replace(outsideHost, (match, sign) => (sign ? encodeURIComponent(match) : match));
}

function fromBase64(text: string): Uint8Array {
  const bytes = util.base64ToUint8Array(text);
  // A `Buffer` is also a `Uint8Array`, so it serves both types. This one shares no pool.
  return globalThis.Buffer?.from(bytes.buffer) ?? bytes;
}

/** In chunks, since a string that grows by one character at a time takes much memory. */
function toBase64(bytes: Uint8Array): string {
  const chunk = 8192;
  let binary = "";
  for (let at = 0; at < bytes.length; at += chunk)
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + chunk)) as string;
  return btoa(binary);
}

/** The maps that were read from pairs. A map does not show the type of its keys. */
const paired = new WeakSet<object>();

function toMap(wire: [unknown, unknown][] | object): Map<unknown, unknown> {
  if (!Array.isArray(wire)) return new Map(Object.entries(wire));
  const map = new Map(wire);
  paired.add(map);
  return map;
}

export const CONVERSIONS: Record<ConversionName, Conversion> = {
  date: { tag: "Date", decode: toDate, encode: (date: Date) => date.toISOString() },
  bigint: { tag: "BigInt", decode: BigInt, encode: String },
  url: {
    tag: "URL",
    decode: (text: string) => (URL.canParse(text) ? new URL(text) : undefined),
    encode: toUri,
  },
  bytes: { tag: "Uint8Array", decode: fromBase64, encode: toBase64 },
  set: {
    tag: "Set",
    decode: (items: unknown[]) => new Set(items),
    encode: (set: Set<unknown>) => [...set],
  },
  map: {
    tag: "Map",
    decode: toMap,
    encode: (map: Map<string, unknown>, wire) =>
      wire.kind === "list" ? [...map] : Object.fromEntries(map),
  },
};

const BY_TAG = new Map(
  Object.entries(CONVERSIONS).map(([name, { tag }]) => [`[object ${tag}]`, name as ConversionName]),
);

/** Which conversion has this value as its handler's form, if any. */
export function conversionOf(value: unknown): ConversionName | undefined {
  return BY_TAG.get(Object.prototype.toString.call(value));
}

/** Turns all that `decode` made back into its wire form, wherever in the value it now stands. */
export function encodeAll(value: unknown): unknown {
  const name = conversionOf(value);
  const kind = paired.has(value as object) ? "list" : "object";
  const plain = name ? CONVERSIONS[name].encode(value as never, { kind }) : value;
  if (Array.isArray(plain)) return plain.map(encodeAll);
  if (!isRecord(plain) || !isPlain(plain)) return plain;
  return Object.fromEntries(Object.entries(plain).map(([key, part]) => [key, encodeAll(part)]));
}

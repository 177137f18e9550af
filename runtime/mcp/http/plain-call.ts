// Recognises a `tools/call` in which there is nothing for the SDK to object to or act on.
// A request that is not recognised is not refused: the SDK gets it.

import {
  classifyInboundRequest,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { isRecord } from "../../base/json.js";
import { CURRENT_REVISION } from "../revisions.js";
import type { Exchange } from "./exchange.js";

export interface PlainCall {
  readonly id: string | number;
  readonly name: string;
  readonly args: Record<string, unknown> | undefined;
  readonly isOlderClient: boolean;
}

type Meta = Record<string, unknown>;

const MESSAGE_KEYS = ["jsonrpc", "id", "method", "params"];
const PARAMS_KEYS = ["name", "arguments", "_meta"];
const ENVELOPE_KEYS = [
  PROTOCOL_VERSION_META_KEY,
  CLIENT_INFO_META_KEY,
  CLIENT_CAPABILITIES_META_KEY,
  LOG_LEVEL_META_KEY,
];
const RESERVED_PREFIX = "io.modelcontextprotocol/";

const MOST_ENVELOPES = 100;
const LONGEST_ENVELOPE = 4096;
/** Envelopes that the SDK has found valid, as JSON. A client sends the same one each time. */
const validEnvelopes = new Set<string>();

function hasOnly(value: unknown, keys: string[]): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  for (const key in value) if (!keys.includes(key)) return false;
  return true;
}

function isId(value: unknown): value is string | number {
  return typeof value === "string" || Number.isSafeInteger(value);
}

/** Keys of a client's own mean nothing to the SDK, and nor does a token if there is no progress. */
function isPlainMeta(meta: unknown, reservedKeys: string[]): meta is Meta {
  if (!isRecord(meta)) return false;
  for (const key in meta) {
    if (!reservedKeys.includes(key) && key.startsWith(RESERVED_PREFIX)) return false;
  }
  return meta.progressToken === undefined || isId(meta.progressToken);
}

function hasValidEnvelope(meta: Meta, message: unknown): boolean {
  const envelope = {
    info: meta[CLIENT_INFO_META_KEY],
    capabilities: meta[CLIENT_CAPABILITIES_META_KEY],
    level: meta[LOG_LEVEL_META_KEY],
  };
  try {
    const text = JSON.stringify(envelope);
    if (validEnvelopes.has(text)) return true;
    if (text.length > LONGEST_ENVELOPE) return false;
    const { kind } = classifyInboundRequest({ httpMethod: "POST", body: message });
    if (kind !== "modern") return false;
    if (validEnvelopes.size === MOST_ENVELOPES) validEnvelopes.clear();
    validEnvelopes.add(text);
    return true;
  } catch {
    // It is nested too deeply for the stack.
    return false;
  }
}

function isPlainAndCurrent(exchange: Exchange, name: string, meta: unknown): boolean {
  return (
    exchange.header("mcp-method") === "tools/call" &&
    exchange.header("mcp-name") === name &&
    isPlainMeta(meta, ENVELOPE_KEYS) &&
    meta[PROTOCOL_VERSION_META_KEY] === CURRENT_REVISION &&
    hasValidEnvelope(meta, exchange.message)
  );
}

function isPlainAndOlder(exchange: Exchange, version: string | undefined, meta: unknown): boolean {
  const accept = exchange.header("accept") ?? "";
  return (
    (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version)) &&
    accept.includes("application/json") &&
    accept.includes("text/event-stream") &&
    (meta === undefined || isPlainMeta(meta, []))
  );
}

/** For a POST of JSON. */
export function plainCallOf(exchange: Exchange): PlainCall | undefined {
  const { message } = exchange;
  if (!hasOnly(message, MESSAGE_KEYS)) return undefined;
  const { jsonrpc, id, method, params } = message;
  if (jsonrpc !== "2.0" || method !== "tools/call" || !isId(id)) return undefined;
  if (!hasOnly(params, PARAMS_KEYS)) return undefined;

  const { name, arguments: args, _meta: meta } = params;
  if (typeof name !== "string") return undefined;
  // The SDK drops a key named `__proto__`.
  if (args !== undefined && (!isRecord(args) || Object.hasOwn(args, "__proto__"))) return undefined;

  const version = exchange.header("mcp-protocol-version");
  const isOlderClient = version !== CURRENT_REVISION;
  const isPlain = isOlderClient
    ? isPlainAndOlder(exchange, version, meta)
    : isPlainAndCurrent(exchange, name, meta);
  return isPlain ? { id, name, args, isOlderClient } : undefined;
}

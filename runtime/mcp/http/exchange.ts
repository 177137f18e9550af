// A request and its reply, as the endpoint sees them. A web `Request` and `Response` would serve,
// but on Node they cost more to make than all the rest of a call.

import { ProtocolErrorCode } from "@modelcontextprotocol/server";
import { isRecord } from "../../base/json.js";

export interface Exchange {
  readonly method: string;
  /** With no query and no trailing slash. */
  readonly path: string;
  /** Aborts when the client has gone. Later requests on the same connection may share it. */
  readonly signal: AbortSignal;
  /** The parsed body, once it has been read, here or by a framework. */
  message: unknown;
  /** The name is in lower case. */
  header(name: string): string | undefined;
  /** Gives `undefined` for a body over the limit. */
  readBody(limit: number): Promise<Uint8Array | undefined>;
  /** Always the same one. */
  request(): Request;
  /** Gives up on the client. */
  abort(): void;
}

export interface Reply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  /** Only an event stream is not sent whole. */
  readonly body: WholeBody | ReadableStream<Uint8Array>;
}

/** What the SDK has encoded stays bytes, since a tool list can be megabytes long. */
export type WholeBody = string | Uint8Array<ArrayBuffer>;

export function isWhole(body: Reply["body"]): body is WholeBody {
  return typeof body === "string" || !("getReader" in body);
}

export const JSON_HEADERS = { "content-type": "application/json" };
export const STREAM_HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

export function isEventStream(headers: Reply["headers"]): boolean {
  return headers["content-type"] === STREAM_HEADERS["content-type"];
}

export function withoutTrailingSlash(path: string): string {
  return path.endsWith("/") ? path.slice(0, -1) : path;
}

export function emptyReply(status: number, headers: Reply["headers"] = {}): Reply {
  return { status, headers, body: "" };
}

export function withHeaders(reply: Reply, headers: Reply["headers"]): Reply {
  return { ...reply, headers: { ...reply.headers, ...headers } };
}

/** For a request that is turned away before its id is known. */
export function refusal(status: number, message: string, code = -32000): Reply {
  const body = JSON.stringify({ jsonrpc: "2.0", error: { code, message }, id: null });
  return { status, headers: JSON_HEADERS, body };
}

export async function replyOf(response: Response): Promise<Reply> {
  // What becomes of the connection is for the listener to say.
  const { connection: _, ...headers } = Object.fromEntries(response.headers);
  const { status, body } = response;
  if (!body || isEventStream(headers)) return { status, headers, body: body ?? "" };
  return { status, headers, body: new Uint8Array(await response.arrayBuffer()) };
}

export function eventOf(json: string): string {
  return `event: message\ndata: ${json}\n\n`;
}

/** The messages of a body, which may be a batch. */
export function messagesIn(body: unknown): Record<string, unknown>[] {
  return (Array.isArray(body) ? body : [body]).filter(isRecord);
}

/** Events that fail each request of a body, so that the client does not wait for its answer. */
export function failureEvents(body: unknown, message: string): string {
  const error = { code: ProtocolErrorCode.InternalError, message };
  return messagesIn(body)
    .filter(({ id }) => id !== undefined)
    .map(({ id }) => eventOf(JSON.stringify({ jsonrpc: "2.0", id, error })))
    .join("");
}

// An exchange of a web `Request` for a `Response`.

import type { McpHandlerRequestOptions } from "@modelcontextprotocol/server";
import { BodyBuffer } from "./body.js";
import type { Endpoint } from "./endpoint.js";
import { withoutTrailingSlash, type Exchange } from "./exchange.js";

/** The rest of a large body is left unread. Cancelling it would make some hosts reset the socket. */
async function readBody(request: Request, limit: number): Promise<Uint8Array | undefined> {
  if (!request.body || request.bodyUsed) return new Uint8Array();
  const reader: ReadableStreamDefaultReader<Uint8Array> = request.body.getReader();
  const buffer = new BodyBuffer(limit);
  while (!buffer.isTooLarge) {
    const { done, value } = await reader.read();
    if (done) break;
    buffer.add(value);
  }
  reader.releaseLock();
  return buffer.bytes();
}

export async function answerOnWeb(
  endpoint: Endpoint,
  request: Request,
  options: McpHandlerRequestOptions | undefined,
): Promise<Response> {
  const gone = new AbortController();
  const follow = (): void => gone.abort(request.signal.reason);
  if (request.signal.aborted) follow();
  request.signal.addEventListener("abort", follow, { once: true });

  const exchange: Exchange = {
    method: request.method,
    path: withoutTrailingSlash(new URL(request.url).pathname),
    signal: gone.signal,
    message: options?.parsedBody,
    header: (name) => request.headers.get(name) ?? undefined,
    readBody: (limit) => readBody(request, limit),
    request: () => request,
    abort: () => gone.abort(),
  };
  const { status, headers, body } = await endpoint.answer(exchange, options?.authInfo);
  return new Response(body || null, { status, headers: { ...headers } });
}

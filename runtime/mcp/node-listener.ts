// Between Node's request and response and the web's. A general adapter makes a stream of each body
// and a signal that follows another, which together cost more than the rest of a call.

import type { IncomingMessage, ServerResponse } from "node:http";
import { DEFAULT_MAX_REQUEST_BODY_SIZE } from "@modelcontextprotocol/server";
import type { Body, WebHandler } from "./handler.js";

const UTF8 = /* @__PURE__ */ new TextDecoder();

function readBody(incoming: IncomingMessage): Promise<Body> {
  return new Promise((resolve, reject) => {
    if (Number(incoming.headers["content-length"]) > DEFAULT_MAX_REQUEST_BODY_SIZE)
      return resolve({ tooLarge: true });
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on("data", (chunk: Buffer) => {
      if ((size += chunk.length) <= DEFAULT_MAX_REQUEST_BODY_SIZE) chunks.push(chunk);
      else resolve({ tooLarge: true });
    });
    incoming.on("end", () =>
      resolve({ tooLarge: false, text: UTF8.decode(Buffer.concat(chunks)) }),
    );
    incoming.on("error", reject);
  });
}

function toRequest({ headers, method, url }: IncomingMessage, signal: AbortSignal): Request {
  const request = new Request(`http://${headers.host ?? "localhost"}${url}`, { method });
  for (const name in headers) request.headers.append(name, String(headers[name]));
  return Object.defineProperty(request, "signal", { value: signal });
}

function drained(outgoing: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => (outgoing.off("drain", done).off("close", done), resolve());
    outgoing.on("drain", done).on("close", done);
  });
}

export async function send(response: Response, outgoing: ServerResponse): Promise<void> {
  // The rest of a body that is too large is not read, so the connection cannot be used again.
  if (response.status === 413) outgoing.setHeader("connection", "close");
  outgoing.statusCode = response.status;
  response.headers.forEach((value, name) => outgoing.setHeader(name, value));
  const isStream = response.headers.get("content-type") === "text/event-stream";
  const reader = response.body?.getReader();
  // What is not a stream goes out in one write, with its length.
  const chunks: Uint8Array[] = [];
  for (let next; reader && !(next = await reader.read()).done;) {
    if (outgoing.destroyed) return reader.cancel();
    if (!isStream) chunks.push(next.value);
    else if (!outgoing.write(next.value)) await drained(outgoing);
  }
  outgoing.end(chunks.length > 1 ? Buffer.concat(chunks) : chunks[0]);
}

export async function answerOnNode(
  handler: WebHandler,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const gone = new AbortController();
  outgoing.on("close", () => outgoing.writableEnded || gone.abort());
  const request = toRequest(incoming, gone.signal);
  await send(await handler.fetch(request, undefined, () => readBody(incoming)), outgoing);
}

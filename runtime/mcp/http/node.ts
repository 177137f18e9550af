// An exchange on Node's own request and response.

import type { IncomingMessage, ServerResponse } from "node:http";
import { BodyBuffer } from "./body.js";
import {
  isWhole,
  withoutTrailingSlash,
  type Exchange,
  type Reply,
  type WholeBody,
} from "./exchange.js";

/** A body up to this long fits in a socket's buffer, whatever the client does. */
const SMALL_BODY = 8192;

/** Resolves on the event, or when the stream closes without it. */
function until(event: string, stream: IncomingMessage | ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    function done(): void {
      stream.off(event, done).off("close", done);
      resolve();
    }
    if (stream.destroyed) resolve();
    else stream.on(event, done).on("close", done);
  });
}

export class NodeExchange implements Exchange {
  readonly method: string;
  readonly path: string;
  readonly signal: AbortSignal;
  message: unknown;
  readonly #incoming: IncomingMessage;
  readonly #outgoing: ServerResponse;
  #request: Request | undefined;
  #requestAbort: AbortController | undefined;
  #isCutOff = false;

  /** `signal` is the connection's, since making one for each request is a good part of its cost. */
  constructor(incoming: IncomingMessage, outgoing: ServerResponse, signal: AbortSignal) {
    const { method = "", url = "" } = incoming;
    const queryAt = url.indexOf("?");
    this.method = method;
    this.path = withoutTrailingSlash(queryAt < 0 ? url : url.slice(0, queryAt));
    this.signal = signal;
    this.#incoming = incoming;
    this.#outgoing = outgoing;
  }

  header(name: string): string | undefined {
    return this.#incoming.headers[name] as string | undefined;
  }

  readBody(limit: number): Promise<Uint8Array | undefined> {
    const incoming = this.#incoming;
    return new Promise((resolve, reject) => {
      if (incoming.destroyed) return reject(new Error("The client has gone."));
      const buffer = new BodyBuffer(limit);
      incoming.on("data", (chunk: Buffer) => {
        buffer.add(chunk);
        if (buffer.isTooLarge) resolve(undefined);
      });
      incoming.on("end", () => resolve(buffer.bytes()));
      incoming.on("error", reject);
    });
  }

  request(): Request {
    if (this.#request) return this.#request;
    const { headers, url } = this.#incoming;
    const address = `http://${headers.host ?? "localhost"}${url}`;
    const request = new Request(address, { method: this.method });
    for (const name in headers) request.headers.append(name, String(headers[name]));
    // The SDK never removes its listener, so it cannot have the connection's signal.
    this.#requestAbort = new AbortController();
    if (this.signal.aborted) this.#requestAbort.abort();
    // Given to the constructor, a signal would be followed by a second one, at a high cost.
    this.#request = Object.defineProperty(request, "signal", { value: this.#requestAbort.signal });
    return this.#request;
  }

  abort(): void {
    this.#outgoing.destroy();
  }

  /** Hears that the connection has closed. */
  onGone(): void {
    this.#requestAbort?.abort();
  }

  /** Makes this the last exchange on its connection, if it is not too late to say so. */
  makeLast(): void {
    if (!this.#outgoing.headersSent) this.#outgoing.setHeader("connection", "close");
  }

  /** Ends the exchange at once, with a reply or with the last events of its stream. */
  cutOff(reply: Reply & { body: string }): void {
    const outgoing = this.#outgoing;
    this.#isCutOff = true;
    if (!outgoing.headersSent) outgoing.writeHead(reply.status, reply.headers).end(reply.body);
    else if (outgoing.chunkedEncoding && !outgoing.writableEnded) outgoing.end(reply.body);
  }

  send({ status, headers, body }: Reply): Promise<void> | undefined {
    const outgoing = this.#outgoing;
    if (this.#isCutOff) return undefined;
    if (!isWhole(body)) {
      outgoing.writeHead(status, headers);
      return this.#sendStream(body);
    }
    if (status === 413) this.makeLast();
    if (status === 204) outgoing.writeHead(status, headers);
    else outgoing.writeHead(status, { "content-length": Buffer.byteLength(body), ...headers });
    if (body.length > SMALL_BODY || !this.#incoming.complete) return this.#sendAndLinger(body);
    outgoing.end(body);
    return undefined;
  }

  /** Node takes an ended response for a delivered one, and may then close its socket. */
  async #sendAndLinger(body: WholeBody): Promise<void> {
    const [incoming, outgoing] = [this.#incoming, this.#outgoing];
    if (!outgoing.write(body)) await until("drain", outgoing);
    // To close a socket with unread bytes resets it, and the client may lose the reply.
    if (!incoming.complete) await until("end", incoming.resume());
    outgoing.end();
  }

  async #sendStream(body: ReadableStream<Uint8Array>): Promise<void> {
    const outgoing = this.#outgoing;
    const reader = body.getReader();
    for (;;) {
      const { done, value } = await reader.read();
      if (this.signal.aborted || this.#isCutOff) return reader.cancel();
      if (done) break;
      if (!outgoing.write(value)) await until("drain", outgoing);
    }
    outgoing.end();
  }
}

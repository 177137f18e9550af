import { ProtocolErrorCode } from "@modelcontextprotocol/server";
import { refusal, type Exchange, type Reply } from "./exchange.js";

const UTF8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true });

const EMPTY =
  "is empty. If a body parser such as express.json() has read it, " +
  "the server must pass on what that parsed, as parsedBody";

/** Gathers a body up to a limit. A list of its chunks could take far more memory than its bytes. */
export class BodyBuffer {
  #room: Uint8Array | undefined;
  #size = 0;

  constructor(readonly limit: number) {}

  get isTooLarge(): boolean {
    return this.#size > this.limit;
  }

  add(chunk: Uint8Array): void {
    const start = this.#size;
    this.#size += chunk.length;
    if (this.isTooLarge) return;
    if (!this.#room) {
      // Most bodies come whole, and are never copied.
      this.#room = chunk;
      return;
    }
    if (this.#size > this.#room.length) {
      const larger = new Uint8Array(Math.min(2 * this.#size, this.limit));
      larger.set(this.#room);
      this.#room = larger;
    }
    this.#room.set(chunk, start);
  }

  /** Gives `undefined` for a body over the limit. */
  bytes(): Uint8Array | undefined {
    if (this.isTooLarge) return undefined;
    const room = this.#room ?? new Uint8Array();
    return room.length === this.#size ? room : room.subarray(0, this.#size);
  }
}

function unreadable(fault: string): Reply {
  return refusal(400, `Parse error: the request body ${fault}`, ProtocolErrorCode.ParseError);
}

function tooLarge(limit: number): Reply {
  return refusal(413, `The request body is too large: the limit is ${limit} bytes`);
}

/** Reads the body into `exchange.message` unless a framework has, or gives the reply that refuses it. */
export async function readMessage(exchange: Exchange, limit: number): Promise<Reply | undefined> {
  if (Number(exchange.header("content-length")) > limit) return tooLarge(limit);
  if (exchange.message !== undefined) return undefined;

  let bytes: Uint8Array | undefined;
  try {
    bytes = await exchange.readBody(limit);
  } catch {
    return unreadable("could not be read");
  }
  if (!bytes) return tooLarge(limit);
  if (bytes.length === 0) return unreadable(EMPTY);

  let text: string;
  try {
    text = UTF8.decode(bytes);
  } catch {
    return unreadable("is not UTF-8");
  }
  try {
    exchange.message = JSON.parse(text);
  } catch {
    return unreadable("is not valid JSON");
  }
  return undefined;
}

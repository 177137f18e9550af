// The SDK keeps a stream alive once it has begun one. This covers the time before that.

import {
  emptyReply,
  eventOf,
  failureEvents,
  isEventStream,
  isWhole,
  STREAM_HEADERS,
  type Exchange,
  type Reply,
} from "./exchange.js";

/** Where one timer hands over to the next, a gap is up to twice this. It must stay under 15 s. */
export const KEEP_ALIVE_MS = 7_000;
/** A delay that fits in what is left, and is long enough for a refusal to keep its status. */
const SLACK_MS = 500;

async function streamInto(
  writable: WritableStream<Uint8Array>,
  pending: Promise<Reply>,
  exchange: Exchange,
): Promise<void> {
  const writer = writable.getWriter();
  const write = (text: string): Promise<void> =>
    writer.write(new TextEncoder().encode(text)).catch(() => {});
  const beat = (): Promise<void> => write(": keepalive\n\n");
  const timer = setInterval(beat, KEEP_ALIVE_MS);
  void beat();

  // The writer fails when the stream's reader cancels it.
  const reply = await Promise.race([pending, writer.closed]).finally(() => clearInterval(timer));
  const { status, headers, body } = reply!;
  if (!isWhole(body)) {
    writer.releaseLock();
    return body.pipeTo(writable);
  }
  if (status === 403 || body.length === 0) {
    // Such a reply says all in its status and headers, and it is too late to send those.
    await write(failureEvents(exchange.message, `The request was refused with status ${status}`));
  } else {
    const text = typeof body === "string" ? body : new TextDecoder().decode(body);
    await write(isEventStream(headers) ? text : eventOf(text));
  }
  await writer.close();
}

function asStream(pending: Promise<Reply>, exchange: Exchange): Reply {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const reply = pending.catch(() => emptyReply(500));
  // This fails only if the reader has cancelled.
  streamInto(writable, reply, exchange).catch(() => exchange.abort());
  return { status: 200, headers: STREAM_HEADERS, body: readable };
}

/**
 * Gives the reply, or if that takes long, an event stream that sends comments until it comes.
 * `quietMs` is how long the client has already waited, as for a slow check of its token.
 */
export function keptAlive(
  pending: Promise<Reply>,
  exchange: Exchange,
  quietMs: number,
): Promise<Reply> {
  const isLate = quietMs > SLACK_MS;
  const waitMs = isLate ? Math.max(KEEP_ALIVE_MS - quietMs, SLACK_MS) : KEEP_ALIVE_MS;
  return new Promise((resolve, reject) => {
    let isStreaming = false;
    const timer = setTimeout(() => {
      isStreaming = true;
      resolve(asStream(pending, exchange));
    }, waitMs);
    function onReply(reply: Reply): void {
      clearTimeout(timer);
      if (isStreaming) return;
      // The SDK's own stream would wait a whole interval more before its first comment.
      resolve(isLate && !isWhole(reply.body) ? asStream(pending, exchange) : reply);
    }
    pending.then(onReply, (error: unknown) => {
      clearTimeout(timer);
      reject(error);
    });
  });
}

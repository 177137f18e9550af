// The SDK keeps a stream alive once it has begun one. This covers the time before that.

import {
  emptyReply,
  eventOf,
  failureEvents,
  isEventStream,
  STREAM_HEADERS,
  type Exchange,
  type Reply,
} from "./exchange.js";

/** Where one timer hands over to the next, a gap is up to twice this. It must stay under 15 s. */
export const KEEP_ALIVE_MS = 7_000;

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
  if (typeof body !== "string") {
    writer.releaseLock();
    return body.pipeTo(writable);
  }
  if (status === 403 || body === "") {
    // Such a reply says all in its status and headers, and it is too late to send those.
    await write(failureEvents(exchange.message, `The request was refused with status ${status}`));
  } else {
    await write(isEventStream(headers) ? body : eventOf(body));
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

/** Gives the reply, or if that takes long, an event stream that sends comments until it comes. */
export function keptAlive(pending: Promise<Reply>, exchange: Exchange): Promise<Reply> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(asStream(pending, exchange)), KEEP_ALIVE_MS);
    const settle = (): void => {
      clearTimeout(timer);
      resolve(pending);
    };
    pending.then(settle, settle);
  });
}

// The SDK's own transport closes when stdin ends, which loses the replies that are still owed.

import {
  ProtocolErrorCode,
  ReadBuffer,
  serializeMessage,
  type JSONRPCMessage,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/server";
import type { Output } from "./stdio-output.js";

function errorReply(id: RequestId, message: string): JSONRPCMessage {
  return { jsonrpc: "2.0", id, error: { code: ProtocolErrorCode.InternalError, message } };
}

export interface TransportEvents {
  /** Nothing more will be read. */
  onInputEnd(): void;
  /** The transport is draining, and owes no reply. */
  onDrained(): void;
}

export class StdioTransport implements Transport {
  onclose: Transport["onclose"];
  onerror: Transport["onerror"];
  onmessage: Transport["onmessage"];

  private readonly buffer = new ReadBuffer();
  /** The client's requests that have no reply yet. Counted, since a script may reuse an id. */
  private readonly owed = new Map<RequestId, number>();
  /** Our own requests, such as an elicitation, that the client has not answered. */
  private readonly asked = new Set<RequestId>();
  private isReading = false;
  private isDraining = false;
  private isClosed = false;

  constructor(
    private readonly output: Output,
    private readonly events: TransportEvents,
  ) {}

  async start(): Promise<void> {
    const { stdin, stdout } = process;
    this.isReading = true;
    stdin.on("data", this.read).on("end", this.readLastLine).on("close", this.endInput);
    stdin.on("error", this.fail).resume();
    stdout.on("error", this.endInput);
    if (stdin.readableEnded || stdin.destroyed) setTimeout(this.endInput);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.isClosed) throw new Error("The connection is closed");
    const isRequest = "method" in message && "id" in message;
    if (isRequest && !this.isReading) throw new Error("The client has gone");
    if (isRequest) this.asked.add(message.id);
    try {
      this.output.write(serializeMessage(message));
    } finally {
      if (!("method" in message)) this.settle(message.id);
    }
  }

  /** Refuses new requests. Answers and cancellations are still read, since calls may need them. */
  drain(): void {
    this.isDraining = true;
    if (this.owed.size === 0) this.events.onDrained();
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    this.stopReading();
    for (const id of this.owed.keys())
      this.refuse(id, "The server closed before this request had ended");
    this.owed.clear();
    this.drain();
    this.onclose?.();
  }

  private readonly read = (chunk: Buffer): void => {
    try {
      this.buffer.append(chunk);
    } catch (error) {
      const { message } = error as Error;
      console.error(`The MCP server is stopping, because a message was too large. ${message}`);
      process.exitCode = 1;
      return this.endInput();
    }
    for (let message = this.nextMessage(); message; message = this.nextMessage())
      this.receive(message);
  };

  /** It may have no line break. */
  private readonly readLastLine = (): void => {
    this.read(Buffer.from("\n"));
    this.endInput();
  };

  private readonly fail = (error: Error): void => {
    this.onerror?.(error);
    this.endInput();
  };

  private readonly endInput = (): void => {
    if (!this.isReading) return;
    this.stopReading();
    for (const id of this.asked) this.onmessage?.(errorReply(id, "The client has gone"));
    this.events.onInputEnd();
  };

  private stopReading(): void {
    const { stdin, stdout } = process;
    this.isReading = false;
    stdin.off("data", this.read).off("end", this.readLastLine).off("close", this.endInput);
    stdin.off("error", this.fail);
    stdout.off("error", this.endInput);
    // A stream that is being read keeps the process alive.
    if (stdin.listenerCount("data") === 0) stdin.pause();
  }

  private nextMessage(): JSONRPCMessage | null {
    while (true) {
      try {
        return this.buffer.readMessage();
      } catch (error) {
        this.onerror?.(error as Error);
      }
    }
  }

  private receive(message: JSONRPCMessage): void {
    if (!("method" in message)) {
      this.asked.delete(message.id!);
    } else if ("id" in message) {
      if (this.isDraining) return this.refuse(message.id, "The server is closing");
      // A subscription is answered only when the server closes.
      if (message.method !== "subscriptions/listen")
        this.owed.set(message.id, (this.owed.get(message.id) ?? 0) + 1);
    } else if (message.method === "notifications/cancelled") {
      this.settle(message.params?.requestId as RequestId | undefined);
    }
    this.onmessage?.(message);
  }

  private refuse(id: RequestId, reason: string): void {
    this.output.write(serializeMessage(errorReply(id, reason)));
  }

  private settle(id: RequestId | undefined): void {
    if (id === undefined) return;
    const count = this.owed.get(id) ?? 0;
    if (count > 1) this.owed.set(id, count - 1);
    else this.owed.delete(id);
    if (this.isDraining && this.owed.size === 0) this.events.onDrained();
  }
}

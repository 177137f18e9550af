// The open connections of a listener, and the exchanges on each that have no full answer yet.

import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { NodeExchange } from "./node.js";

interface Connection {
  readonly gone: AbortController;
  /** More than one only for a client that pipelines. */
  readonly exchanges: NodeExchange[];
}

/** A subscription never ends by itself, so it is not waited for. */
function willEnd(exchange: NodeExchange): boolean {
  return exchange.header("mcp-method") !== "subscriptions/listen";
}

export class Connections {
  readonly #open = new Map<Socket, Connection>();
  readonly #waiting: (() => void)[] = [];
  #busy = 0;

  begin(incoming: IncomingMessage, outgoing: ServerResponse): NodeExchange {
    const { gone, exchanges } = this.#open.get(incoming.socket) ?? this.#add(incoming.socket);
    const exchange = new NodeExchange(incoming, outgoing, gone.signal);
    exchanges.push(exchange);
    if (willEnd(exchange)) this.#busy++;
    // Responses finish in the order of their requests.
    outgoing.on("finish", () => this.#end(exchanges.shift()));
    return exchange;
  }

  inFlight(): NodeExchange[] {
    return [...this.#open.values()].flatMap(({ exchanges }) => exchanges.filter(willEnd));
  }

  whenIdle(): Promise<void> {
    if (this.#busy === 0) return Promise.resolve();
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Aborts what is in flight, without waiting for the sockets to close. */
  abortInFlight(): void {
    for (const [socket, { exchanges }] of this.#open) {
      if (exchanges.some(willEnd)) this.#drop(socket);
    }
  }

  #add(socket: Socket): Connection {
    const connection = { gone: new AbortController(), exchanges: [] };
    this.#open.set(socket, connection);
    socket.once("close", () => this.#drop(socket));
    return connection;
  }

  #drop(socket: Socket): void {
    const connection = this.#open.get(socket);
    this.#open.delete(socket);
    if (!connection?.exchanges.length) return;
    connection.gone.abort();
    for (const exchange of connection.exchanges.splice(0)) {
      exchange.onGone();
      this.#end(exchange);
    }
  }

  #end(exchange: NodeExchange | undefined): void {
    if (exchange && willEnd(exchange)) this.#busy--;
    if (this.#busy > 0 || this.#waiting.length === 0) return;
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}

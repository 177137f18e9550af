// The SDK's path, which takes any request and defines what the answer is.

import { createMcpHandler, type AuthInfo, type Server } from "@modelcontextprotocol/server";
import { onAbort } from "../../call/abort.js";
import type { CatalogTool } from "../../registry/catalog.js";
import type { Factory } from "../factory.js";
import type { Visit } from "../visit.js";
import { replyOf, type Exchange, type Reply } from "./exchange.js";
import { KEEP_ALIVE_MS } from "./keep-alive.js";

/** A request that has passed every check. */
export interface Admitted extends Visit {
  readonly exchange: Exchange;
  readonly authInfo: AuthInfo | undefined;
  /** The tool that would really run. It is another than `tool` where that only passes a call on. */
  readonly target: CatalogTool | undefined;
}

export interface SdkPath {
  answer(admitted: Admitted): Promise<Reply>;
  close(): Promise<void>;
}

export function createSdkPath(factory: Factory): SdkPath {
  // Given the parsed body, the SDK hands the factory the very request that it got, and no copy.
  const admittedBy = new Map<Request, Admitted>();
  // A web request's signal stops following its connection once the request is collected.
  const held = new Set<Exchange>();

  /** Until the server closes, it holds its exchange, and closes if the client goes. */
  function tie(server: Server, exchange: Exchange): void {
    const { connect } = server;
    server.connect = async (transport) => {
      exchange.signal.throwIfAborted();
      await connect.call(server, transport);
      held.add(exchange);
      const stopListening = onAbort(exchange.signal, () => server.close().catch(() => {}));
      const { onclose } = transport;
      transport.onclose = () => {
        held.delete(exchange);
        stopListening();
        // Closing makes an error, whose trace is costly unless the stack is short.
        void Promise.resolve().then(onclose);
      };
    };
  }

  const handler = createMcpHandler(
    async ({ requestInfo }) => {
      const admitted = admittedBy.get(requestInfo!)!;
      const product = await factory(admitted);
      tie("server" in product ? product.server : product, admitted.exchange);
      return product;
    },
    { keepAliveMs: KEEP_ALIVE_MS },
  );

  return {
    close: handler.close,
    async answer(admitted) {
      const { exchange, authInfo } = admitted;
      const request = exchange.request();
      admittedBy.set(request, admitted);
      const options = { parsedBody: exchange.message, ...(authInfo && { authInfo }) };
      try {
        return await replyOf(await handler.fetch(request, options));
      } finally {
        admittedBy.delete(request);
      }
    },
  };
}

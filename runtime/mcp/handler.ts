// The SDK's web handler, made to keep its hold on a request.

import {
  createMcpHandler,
  isJsonContentType,
  readRequestBody,
  type McpHandlerRequestOptions,
  type McpServerFactory,
} from "@modelcontextprotocol/server";
import type { Auth } from "./auth.js";

export type Body = Awaited<ReturnType<typeof readRequestBody>>;

export interface WebHandler {
  fetch(
    request: Request,
    options?: McpHandlerRequestOptions,
    readBody?: (request: Request) => Promise<Body>,
  ): Promise<Response>;
  close(): Promise<void>;
}

export function refusal(status: number, code: number, message: string): Response {
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status });
}

/**
 * A request's signal stops following the connection once the request is collected. So each is held
 * until its server closes, and its body is parsed here, since the SDK would otherwise use a copy.
 */
export function createHandler(factory: McpServerFactory, auth: Auth | undefined): WebHandler {
  const held = new Set<unknown>();
  const handler = createMcpHandler(async (context) => {
    const product = await factory(context);
    // For a 2025 client, the SDK listens only from here on.
    context.requestInfo?.signal.throwIfAborted();
    const server = "server" in product ? product.server : product;
    const { connect, onclose } = server;
    server.connect = async (transport) => {
      held.add(context);
      await connect.call(server, transport);
      // Closing makes an error, whose trace is a twelfth of a call's cost unless the stack is short.
      const close = transport.onclose;
      transport.onclose = () => void Promise.resolve().then(close);
    };
    server.onclose = () => (held.delete(context), onclose?.());
    return product;
  });
  return {
    close: handler.close,
    async fetch(request, options, readBody = readRequestBody) {
      if (auth) {
        const authInfo = await auth.admit(request);
        if (authInfo instanceof Response) return authInfo;
        options = { ...options, authInfo };
      }
      const isJson =
        request.method === "POST" && isJsonContentType(request.headers.get("content-type"));
      if (!isJson || options?.parsedBody !== undefined) return handler.fetch(request, options);
      let parsedBody: unknown;
      try {
        const body = await readBody(request);
        if (body.tooLarge) return refusal(413, -32000, "The request body is too large");
        parsedBody = JSON.parse(body.text);
      } catch {
        return refusal(400, -32700, "Parse error: the request body is not valid JSON");
      }
      return handler.fetch(request, { ...options, parsedBody });
    },
  };
}

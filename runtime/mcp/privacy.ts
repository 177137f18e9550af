// Outside a tool call, the SDK sends a client the message of whatever is thrown.

import { ProtocolError, ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";
import { ToolError } from "../base/errors.js";
import { reportFailure, type ErrorHandler } from "../call/outcome.js";
import { hasCode, hasOlderClient, screenFor } from "./revisions.js";

const METHODS_OF_EXTEND = [
  "prompts/list",
  "prompts/get",
  "resources/list",
  "resources/templates/list",
  "resources/read",
  "resources/subscribe",
  "resources/unsubscribe",
  "completion/complete",
];

/** Throws what a client may see of an error. `onError` hears of the rest, under the method's name. */
export function throwPublicly(
  error: unknown,
  server: Server,
  method: string,
  onError: ErrorHandler | undefined,
): never {
  const screened = screenFor(hasOlderClient(server))(error);
  if (error instanceof ToolError)
    throw new ProtocolError(ProtocolErrorCode.InternalError, String(error.message).toWellFormed());
  reportFailure(screened, method, undefined, onError);
  const text = method === "tools/list" ? "The tools could not be listed" : "The request failed";
  throw new ProtocolError(ProtocolErrorCode.InternalError, text);
}

export function keepErrorsPrivate(server: Server, onError: ErrorHandler | undefined): void {
  // These say what the client asked for wrongly, whether the SDK throws them or a callback does.
  const { InvalidParams, MethodNotFound, ResourceNotFound } = ProtocolErrorCode;
  for (const method of METHODS_OF_EXTEND) {
    server.use(method, async (request, context, next) => {
      try {
        return await next(request, context);
      } catch (error) {
        if (hasCode(error, InvalidParams, MethodNotFound, ResourceNotFound)) throw error;
        throwPublicly(error, server, method, onError);
      }
    });
  }
}

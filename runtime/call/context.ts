// A handler's second parameter.

import type { ToolContext } from "../define/types.js";
import type { Call } from "./call.js";
import type { Lifetime } from "./lifetime.js";

const LIFETIME = Symbol();

// An own key, so that a spread copy has it. One getter serves all contexts, which keeps them cheap.
const SIGNAL_ON_DEMAND = {
  enumerable: true,
  get(this: { [LIFETIME]: Lifetime }): AbortSignal {
    return this[LIFETIME].signal;
  },
};

export function createContext(call: Call, locals: unknown, lifetime: Lifetime): ToolContext {
  let reached = -Infinity;
  const progress: ToolContext["progress"] = (done, total, message) => {
    // Clients throw on what is not a number, and the protocol has progress only increase.
    if (lifetime.ending || !Number.isFinite(done) || done <= reached) return;
    reached = done;
    const text = typeof message === "string" ? message : undefined;
    call.progress?.(done, Number.isFinite(total) ? total : undefined, text);
  };
  const context: Record<PropertyKey, unknown> = { progress, [LIFETIME]: lifetime };
  if (locals !== undefined) context.locals = locals;
  if (call.mcp) context.mcp = call.mcp;
  return Object.defineProperty(context, "signal", SIGNAL_ON_DEMAND) as object as ToolContext;
}

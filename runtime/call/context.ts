// A handler's second parameter.

import type { ToolContext } from "../define/types.js";
import { neverAborted } from "./abort.js";
import type { Call } from "./call.js";
import type { Lifetime } from "./lifetime.js";

type Context = { -readonly [Key in keyof ToolContext]: ToolContext[Key] };

function ignore(): void {}

function progressOf({ progress }: Call, lifetime: Lifetime): ToolContext["progress"] {
  if (!progress) return ignore;
  let reached = -Infinity;
  return (done, total, message) => {
    // Clients throw on what is not a number, and the protocol has progress only increase.
    if (lifetime.state !== "running" || !Number.isFinite(done) || done <= reached) return;
    reached = done;
    const text = typeof message === "string" ? message : undefined;
    progress(done, Number.isFinite(total) ? total : undefined, text);
  };
}

const LIFETIME = Symbol("lifetime");

// An own key, so that a spread copy has it. One getter serves all contexts, which keeps them cheap.
const SIGNAL_ON_DEMAND = {
  enumerable: true,
  get(this: { [LIFETIME]: Lifetime }): AbortSignal {
    return this[LIFETIME].signal;
  },
};

function endingWith(lifetime: Lifetime, call: Call): Context {
  const context = { progress: progressOf(call, lifetime), [LIFETIME]: lifetime };
  return Object.defineProperty(context, "signal", SIGNAL_ON_DEMAND) as object as Context;
}

export function createContext(call: Call, locals: unknown, lifetime?: Lifetime): ToolContext {
  const context: Context = lifetime
    ? endingWith(lifetime, call)
    : { signal: neverAborted(), progress: ignore };
  if (locals !== undefined) context.locals = locals;
  if (call.mcp !== undefined) context.mcp = call.mcp;
  return context;
}

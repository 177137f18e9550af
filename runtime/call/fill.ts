import type { Fills } from "../define/types.js";
import type { Stage } from "./run.js";

/** Sets the keys that the application supplies, in order, over anything that a client sent. */
export function withFill(next: Stage, fills: Fills): Stage {
  const entries = Object.entries(fills);
  return async (input, run) => {
    const filled: Record<string, unknown> = { ...(input as object) };
    const { signal, locals } = run.context;
    for (const [key, supply] of entries) {
      filled[key] = await supply({ signal, locals });
      run.throwIfStopped();
    }
    return next(filled, run);
  };
}

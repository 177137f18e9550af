import type { ToolDescriptor } from "../base/descriptor.js";
import type { ToolContext } from "../define/types.js";
import type { Stage } from "./run.js";

/**
 * Runs around a handler, on valid input. `next` resolves to the handler's result, as it will be
 * sent, or rejects with what it threw. What this returns or throws counts as the handler's own.
 */
export type Middleware<Locals = unknown> = (
  call: {
    readonly name: string;
    readonly input: unknown;
    readonly context: ToolContext<Locals>;
    readonly tool: ToolDescriptor;
  },
  next: () => Promise<unknown>,
) => unknown;

export function withMiddleware(
  handle: Stage,
  layers: readonly Middleware[],
  tool: ToolDescriptor,
): Stage {
  return (input, run) => {
    const call = { name: tool.name, input, context: run.context, tool };
    async function runFrom(index: number): Promise<unknown> {
      run.throwIfStopped();
      const layer = layers[index];
      if (!layer) return handle(input, run);
      return layer(call, () => {
        const rest = runFrom(index + 1);
        // A layer that drops this promise must not end the process.
        rest.catch(() => {});
        return rest;
      });
    }
    return runFrom(0);
  };
}

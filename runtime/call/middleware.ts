import type { ToolDescriptor } from "../base/descriptor.js";
import type { Handler, ToolContext } from "../define/types.js";

/**
 * Runs around a handler, on valid input. `next` resolves to what the handler returned, or rejects
 * with what it threw, and what this returns or throws counts as the handler's own.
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
  execute: Handler,
  layers: readonly Middleware[],
  tool: ToolDescriptor,
): Handler {
  return (input, context) => {
    const call = { name: tool.name, input, context, tool };
    async function runFrom(index: number): Promise<unknown> {
      context.signal.throwIfAborted();
      const layer = layers[index];
      if (!layer) return execute(input, context);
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

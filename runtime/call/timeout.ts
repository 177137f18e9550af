import { onAbort } from "./abort.js";
import type { ToolCall } from "./context.js";
import { errorResult, type Report } from "./outcome.js";

/** Past this, a timer fires at once. */
const LONGEST_MS = 2 ** 31 - 1;

export function isTimeout(ms: unknown): boolean {
  return typeof ms === "number" && ms > 0 && (ms <= LONGEST_MS || ms === Infinity);
}

export const TIMEOUT = `a number of milliseconds above 0 and up to ${LONGEST_MS}, or Infinity`;

export function withTimeout(call: ToolCall, ms: number, report: Report): ToolCall {
  const message = `The tool timed out after ${ms} ms.`;
  return async (args, options) => {
    const controller = new AbortController();
    let timeout: DOMException | undefined;
    const timer = setTimeout(
      () => controller.abort((timeout = new DOMException(message, "TimeoutError"))),
      ms,
    );
    // A number, in a web runtime.
    timer.unref?.();
    const release = options?.signal && onAbort(options.signal, (why) => controller.abort(why));
    try {
      return await call(args, { ...options, signal: controller.signal });
    } catch (error) {
      if (!timeout || error !== timeout) throw error;
      report(error);
      return errorResult("timeout", message);
    } finally {
      clearTimeout(timer);
      release?.();
    }
  };
}

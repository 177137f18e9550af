// A handler may report for each row of a loop. A client gets a few reports a second, and the last.

import type { ServerContext } from "@modelcontextprotocol/server";
import type { ToolContext } from "../define/types.js";

/** So many go out as they come, so that a tool with a few named steps shows each of them. */
const FIRST_REPORTS = 10;
const INTERVAL_MS = 100;

export interface Progress {
  readonly report: ToolContext["progress"];
  /** Sends the report that is waiting, if there is one. */
  flush(): void;
}

/** Gives nothing for a client that did not ask for progress. */
export function progressFor({ mcpReq }: ServerContext): Progress | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let waiting: Parameters<Progress["report"]> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let sentCount = 0;
  let sentAt = 0;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (!waiting || mcpReq.signal.aborted) return;
    const [progress, total, message] = waiting;
    waiting = undefined;
    sentCount++;
    sentAt = performance.now();
    const params = { progressToken, progress, total, message };
    // A client that has gone needs no progress.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  }

  return {
    flush,
    report(...report) {
      waiting = report;
      // The clock is read too, since no timer fires during a loop that never waits.
      const delay = sentAt + INTERVAL_MS - performance.now();
      if (sentCount < FIRST_REPORTS || delay <= 0) flush();
      else timer ??= setTimeout(flush, delay);
    },
  };
}

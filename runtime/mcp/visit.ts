// What is known of a request before the SDK has a server for it.

import type { ToolResult } from "../define/mcp-result.js";
import type { Catalog, CatalogTool } from "../registry/catalog.js";
import { within } from "./within.js";

export interface Visit {
  /** Absent where the server has no locals. */
  readonly getLocals: (() => Promise<unknown>) | undefined;
  /** Over HTTP, the tool that the request names. */
  readonly tool?: CatalogTool | undefined;
  /** A call that the direct path has made, and whose outcome it leaves to the SDK to word. */
  outcome?: Promise<ToolResult> | undefined;
}

/** No keep-alive can cover this wait, since the status is not known until it ends. */
const PATIENCE_MS = 5000;

/** Whether the caller may know of a tool. Gives `undefined` if the locals are slow to come. */
export async function maySee(
  { isVisible }: Catalog,
  { getLocals }: Visit,
  name: string,
  timeoutMs: number,
): Promise<boolean | undefined> {
  if (!isVisible) return true;
  if (!getLocals) return isVisible(name, undefined);
  const answer = getLocals().then(
    (locals) => isVisible(name, locals),
    () => false,
  );
  return within(Math.min(timeoutMs, PATIENCE_MS), answer);
}

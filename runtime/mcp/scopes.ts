// A tool's own `scopes`.

import type { AuthInfo } from "@modelcontextprotocol/server";
import { ToolError } from "../base/errors.js";
import type { Call } from "../call/call.js";
import type { Catalog, CatalogTool } from "../registry/catalog.js";

/** A caller with no token, as over stdio, has no scope. */
export function lacksScopes({ scopes }: CatalogTool, authInfo: AuthInfo | undefined): boolean {
  if (scopes.length === 0) return false;
  const granted: unknown = authInfo?.scopes;
  return !Array.isArray(granted) || !scopes.every((scope) => granted.includes(scope));
}

/**
 * Makes a call end before its tool runs. The 403 that lets a client step up comes earlier, but not
 * every transport has one. A tool that is not visible is left for the catalog to call unknown.
 */
export function refusedForScopes(call: Call, catalog: Catalog, tool: CatalogTool): Call {
  async function getLocals(): Promise<unknown> {
    const locals = call.getLocals ? await call.getLocals() : call.locals;
    if (catalog.isVisible && !catalog.isVisible(tool.name, locals)) return locals;
    const scopes = tool.scopes.join(" ");
    throw new ToolError(`Insufficient scope: "${tool.name}" needs a token with "${scopes}".`);
  }
  return { ...call, getLocals };
}

import type { ToolAnnotations } from "../base/descriptor.js";
import { deepFreeze } from "../base/json.js";
import type { CatalogTool } from "../registry/catalog.js";

/** The hints that hold for a call of any of these. One that is absent has MCP's cautious default. */
function mostCautious(tools: readonly Pick<CatalogTool, "metadata">[]): ToolAnnotations {
  const all = tools.map(({ metadata }) => metadata.annotations ?? {});
  return {
    readOnlyHint: all.every((hints) => hints.readOnlyHint === true),
    destructiveHint: all.some((hints) => hints.destructiveHint ?? !hints.readOnlyHint),
    idempotentHint: all.every((hints) => hints.idempotentHint ?? hints.readOnlyHint === true),
    openWorldHint: all.some((hints) => hints.openWorldHint !== false),
  };
}

/** Gives `tool` with the hints of those behind it. Equal hints give the same object, for caches. */
export function createHinter(
  tool: CatalogTool,
): (behind: readonly Pick<CatalogTool, "metadata">[]) => CatalogTool {
  const variants = new Map<string, CatalogTool>();
  return (behind) => {
    const annotations = mostCautious(behind);
    const key = JSON.stringify(annotations);
    if (!variants.has(key)) {
      const descriptor = deepFreeze({ ...tool.descriptor(), annotations });
      const metadata = { ...tool.metadata, annotations };
      variants.set(key, { ...tool, metadata, descriptor: () => descriptor });
    }
    return variants.get(key)!;
  };
}

// A catalog for adapters that also take a user's wrapper of a registry, which has only `list` and `call`.

import type { ToolDescriptor } from "../base/descriptor.js";
import { lazy } from "../base/lazy.js";
import type { Approve } from "../call/call.js";
import { errorResult } from "../call/outcome.js";
import { fromAnySchema } from "../schema/reading/any-schema.js";
import type { Catalog, CatalogTool } from "./catalog.js";
import { catalogOf, type Registry } from "./registry.js";

function describedTool(descriptor: ToolDescriptor): CatalogTool {
  const { name, inputSchema, outputSchema } = descriptor;
  return {
    name,
    metadata: descriptor,
    descriptor: () => descriptor,
    input: lazy(() => fromAnySchema(inputSchema)),
    result: lazy(() => outputSchema && fromAnySchema(outputSchema)),
    hiddenKeys: [],
    scopes: [],
    needsContext: true,
  };
}

function wrappedCatalog(wrapper: Registry): Catalog {
  // Only a list tells which tools there are, and it may differ from user to user.
  const all = new Map<string, CatalogTool>();
  return {
    all,
    list(locals) {
      const tools = wrapper.list({ locals }).map(describedTool);
      for (const tool of tools) all.set(tool.name, tool);
      return tools;
    },
    target(name, args) {
      const tool = all.get(name);
      return tool && { tool, args };
    },
    async run({ name, args, refusal, signal, locals, approve, onParsed }) {
      if (refusal !== undefined) return errorResult("invalid", refusal);
      if (onParsed) {
        // A wrapper cannot be asked ahead of the call, so the arguments stand for the input.
        onParsed({ input: args });
        return { content: [] };
      }
      const settings = { signal, locals };
      return wrapper.call(
        name,
        args,
        approve ? { ...settings, approve: approve as Approve } : settings,
      );
    },
  };
}

export function catalogFor(registry: Registry): Catalog {
  return catalogOf(registry) ?? wrappedCatalog(registry);
}

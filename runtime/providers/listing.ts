// The tools that a request offers: under which names, and which of them wait for a tool search.

import { checkOptions } from "../base/options.js";
import type { Catalog, CatalogTool } from "../registry/catalog.js";
import type { Naming } from "./dialects.js";
import { renamings } from "./names.js";

/** `true` defers every tool, and a list every tool but those named. */
export type Defer = boolean | readonly string[];

export type IfDeferred<Deferred extends Defer, Then> = Deferred extends false ? never : Then;

export interface Listed {
  readonly tool: CatalogTool;
  /** As it is sent. */
  readonly name: string;
  readonly isDeferred: boolean;
}

export function refuseDefer(options: object | undefined, lacking: string): void {
  if (!options || !Reflect.get(options, "defer")) return;
  throw new TypeError(
    `The option "defer" cannot be honoured, since ${lacking} has no tool search. ` +
      'Give the registry `discovery: search()` from "toolshape/search" instead.',
  );
}

/** With `defer`, no tool keeps the name `searchName`, which the provider's search tool has. */
export function listTools(
  catalog: Catalog,
  options: { locals?: unknown; defer?: Defer | undefined },
  naming: Naming,
  searchName?: string,
): Listed[] {
  const isDefer = (value: unknown): boolean => typeof value === "boolean" || Array.isArray(value);
  checkOptions(options, { defer: [isDefer, "true, false or a list of tool names"] });
  const { locals, defer = false } = options;
  const tools = catalog.list(locals);
  const names = tools.map(({ name }) => name);

  const loaded = new Set(typeof defer === "boolean" ? [] : defer);
  for (const name of loaded) {
    if (!catalog.all.has(name) && !names.includes(name))
      throw new TypeError(`The option "defer" names ${JSON.stringify(name)}, which is no tool.`);
  }

  const renamed = renamings(names, naming, defer ? searchName : undefined);
  return tools.map((tool) => ({
    tool,
    name: renamed.get(tool.name) ?? tool.name,
    isDeferred: defer !== false && !loaded.has(tool.name),
  }));
}

import { checkOptions, refuseOtherOptions, STRINGS } from "../base/options.js";
import type { Discovery } from "../registry/options.js";
import { wrapCatalog } from "./catalog.js";

export interface SearchOptions {
  /** The tools that stay in the list. */
  always?: readonly string[] | undefined;
}

/** For the option `discovery`: lists three tools that find, describe and call all the others. */
export function search(options: SearchOptions = {}): Discovery {
  refuseOtherOptions(options, ["always"], "search()");
  checkOptions(options, { always: STRINGS });
  const { always = [] } = options;
  return { "~wrap": (catalog, registryOptions) => wrapCatalog(catalog, registryOptions, always) };
}

// A catalog that lists a few tools, and passes each call of `call_tool` on to the real catalog.
// It never runs a real tool itself, so there is no rule of a direct call that it could get round.

import { ToolNameError, UnknownToolError } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import type { Call } from "../call/call.js";
import { errorResult } from "../call/outcome.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { Catalog, CatalogTool } from "../registry/catalog.js";
import { catalogOf, createRegistry, type RegistryOptions } from "../registry/registry.js";
import { shorten } from "../signature/text.js";
import { createHinter } from "./hints.js";
import { CALL_TOOL, createTools, unknownText } from "./tools.js";

/** What `call_tool` was asked to call, or why that cannot be told. */
type Envelope = { name: string; args: unknown } | { refusal: string };

const FORM = 'call_tool takes { "name": a tool\'s name, "arguments": that tool\'s input }.';

/** Middleware, `visible` and `confirm` are about the real tools, so these three get none of them. */
function ownCatalog(real: Catalog, options: RegistryOptions): Catalog {
  const { onError, onCall, timeoutMs, maxResultBytes, repair, unknownKeys } = options;
  const shared = { onError, onCall, timeoutMs, maxResultBytes, repair, unknownKeys };
  return catalogOf(createRegistry({ tools: createTools(real), ...shared }))!;
}

export function wrapCatalog(
  real: Catalog,
  options: RegistryOptions,
  always: readonly string[],
): Catalog {
  const own = ownCatalog(real, options);
  const clash = [...own.all.keys()].find((name) => real.all.has(name));
  if (clash) throw new ToolNameError(clash, "search() adds a tool of that name. Rename yours.");
  const kept = [...new Set(always)].map((name) => {
    const tool = real.all.get(name);
    if (tool) return tool;
    throw new TypeError(`The option "always" names ${JSON.stringify(name)}, which is no tool.`);
  });

  const { isVisible } = real;
  const withHints = createHinter(own.all.get(CALL_TOOL)!);
  const finders = [...own.all.values()]
    .filter(({ name }) => name !== CALL_TOOL)
    .map((tool): CatalogTool => ({ ...tool, needsContext: false }));
  // For no user in particular, it has the hints of a tool about which nothing is known.
  const fixed = [...finders, withHints([{ metadata: {} }])];

  /** The one reading of it, so that scopes are checked for the very tool that then runs. */
  function open(envelope: unknown): Envelope {
    if (!isRecord(envelope)) return { refusal: FORM };
    const { name, arguments: args, ...others } = envelope;
    if (typeof name !== "string") return { refusal: `"name" must be a string. ${FORM}` };
    if (own.all.has(name)) return { refusal: `call_tool cannot call ${name}. Call it directly.` };
    // It may be an argument that was sent a level too high, and the tool would run without it.
    const [stray] = options.unknownKeys === "strip" ? [] : Object.keys(others);
    if (stray === undefined) return { name, args: args ?? {} };
    return { refusal: `Unknown key ${JSON.stringify(shorten(stray, 80))}. ${FORM}` };
  }

  function run(call: Call): Promise<ToolResult> {
    if (!own.all.has(call.name)) return real.run(call);
    if (call.name !== CALL_TOOL || call.refusal !== undefined) return own.run(call);
    const opened = open(call.args);
    if ("refusal" in opened) return own.run({ ...call, ...opened });
    return real.run({ ...call, ...opened }).catch((error: unknown) => {
      if (error instanceof UnknownToolError) return errorResult("error", unknownText(opened.name));
      throw error;
    });
  }

  const all = new Map([...real.all, ...fixed.map((tool) => [tool.name, tool] as const)]);
  return {
    all,
    isVisible: isVisible && ((name, locals) => own.all.has(name) || isVisible(name, locals)),
    list(locals) {
      const shown = kept.filter(({ name }) => isVisible?.(name, locals) ?? true);
      // Only of the tools that this user may know of.
      return [...shown, ...finders, withHints(real.list(locals))];
    },
    target(name, args) {
      const opened = name === CALL_TOOL ? open(args) : undefined;
      const behind = opened && "name" in opened && real.target(opened.name, opened.args);
      const tool = all.get(name);
      return behind || (tool && { tool, args });
    },
    run,
  };
}

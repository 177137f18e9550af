// The three tools that stand for all others.

import { ToolError, UnknownToolError } from "../base/errors.js";
import { lazy } from "../base/lazy.js";
import { defineTool } from "../define/tool.js";
import type { Handler, PlainTools, ToolContext } from "../define/types.js";
import type { Catalog, CatalogTool } from "../registry/catalog.js";
import type { Build } from "../schema/kit.js";
import { MAX_SIGNATURE, signatureOf } from "../signature/signature.js";
import { shorten } from "../signature/text.js";
import { describeTool } from "./describe.js";
import { createRanking } from "./ranking.js";

export const CALL_TOOL = "call_tool";
const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 100;

/** The same for a tool that is absent and one that is not visible. */
export function unknownText(name: string): string {
  return `${new UnknownToolError(name).message}. Find tools with search_tools.`;
}

function readOnly<Input>(
  description: string,
  input: Build,
  execute: (input: Input, context: ToolContext) => unknown,
): object {
  const annotations = { readOnlyHint: true, openWorldHint: false };
  return defineTool(
    { description, annotations, execute: execute as Handler },
    { format: 3, input },
  );
}

function hitOf(tool: CatalogTool): object {
  const description = shorten(tool.metadata.description ?? "", MAX_SIGNATURE);
  return { name: tool.name, description, signature: signatureOf(tool) };
}

export function createTools({ all, isVisible = () => true }: Catalog): PlainTools {
  const ranking = lazy(() => createRanking(all));

  function find(
    { query, limit = DEFAULT_LIMIT }: { query: string; limit?: number },
    { locals }: ToolContext,
  ): object {
    const tools = [];
    for (const name of ranking()(query)) {
      if (isVisible(name, locals)) tools.push(hitOf(all.get(name)!));
      if (tools.length === Math.min(limit, MAX_LIMIT)) break;
    }
    return { tools };
  }

  function describe(
    { name, path = "" }: { name: string; path?: string },
    { locals }: ToolContext,
  ): object {
    const tool = all.get(name);
    if (!tool || !isVisible(name, locals)) throw new ToolError(unknownText(name));
    return describeTool(tool, path);
  }

  const tools = {
    search_tools: readOnly(
      "Finds tools that are not listed, best first, each with its TypeScript signature. A type that a signature names and does not declare was too large: describe_tool has it. Run a tool with call_tool.",
      (z) =>
        z.object({
          query: z.string().describe("A few words for what you want to do, or a tool's name."),
          limit: z.number().int().min(1).meta({ default: DEFAULT_LIMIT }).optional(),
        }),
      find,
    ),
    describe_tool: readOnly(
      "Gives a tool's description and JSON Schema. A part that is left out says which path to ask for.",
      (z) =>
        z.object({
          name: z.string(),
          path: z.string().describe('One part of the input, such as "order.address".').optional(),
        }),
      describe,
    ),
    [CALL_TOOL]: defineTool(
      {
        description: "Runs a tool that search_tools found, and gives its result.",
        execute() {
          throw new Error("A call of call_tool is passed on or refused before it gets here.");
        },
      },
      {
        format: 3,
        input: ((z) =>
          z.object({
            name: z.string(),
            arguments: z.object({}).catchall(z.unknown()).describe("The tool's input.").optional(),
          })) satisfies Build,
      },
    ),
  };
  return tools as PlainTools;
}

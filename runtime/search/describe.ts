// What `describe_tool` gives.

import type { CatalogTool } from "../registry/catalog.js";
import { toDocument } from "../schema/json-schema.js";
import { normalized } from "../schema/reading/normalized.js";
import { inlined } from "../schema/root.js";
import { shorten } from "../signature/text.js";
import { bytesOf, outline } from "./outline.js";
import { nodeAt } from "./paths.js";

const MAX_BYTES = 20_000;
const MAX_DESCRIPTION = 2000;
const OUTPUT_SHARE = 0.25;

/** Gives less and less room until the answer fits. With none, a schema is one short note. */
function fitted(write: (room: number) => object): object {
  for (let room = MAX_BYTES; ; room = Math.floor(room * 0.85)) {
    const answer = write(room);
    if (room === 0 || bytesOf(answer) <= MAX_BYTES) return answer;
  }
}

/** Its icons and `_meta` are left out, since they are not for a model. */
function shortDescriptor(tool: CatalogTool, room: number): object {
  const { name, title, description, annotations, outputSchema } = tool.descriptor();
  const { title: _, ...hints } = annotations ?? {};
  const head = {
    name,
    ...(title && { title: shorten(title, MAX_DESCRIPTION / 10) }),
    ...(description && { description: shorten(description, MAX_DESCRIPTION) }),
    ...(annotations && { annotations: hints }),
    ...(outputSchema && {
      outputSchema: toDocument(outline(normalized(tool.result()!), undefined, room * OUTPUT_SHARE)),
    }),
  };
  const input = outline(inlined(normalized(tool.input())), "", room - bytesOf(head));
  return { ...head, inputSchema: { type: "object", ...toDocument(input) } };
}

export function describeTool(tool: CatalogTool, path: string): object {
  if (path !== "") {
    const node = inlined(nodeAt(normalized(tool.input()), path));
    return fitted((room) => toDocument(outline(node, path, room)));
  }
  const descriptor = tool.descriptor();
  return bytesOf(descriptor) <= MAX_BYTES
    ? descriptor
    : fitted((room) => shortDescriptor(tool, room));
}

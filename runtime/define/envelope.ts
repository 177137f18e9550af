// What MCP allows in a result, beside its structured content.

import * as z from "zod";
import { lazy } from "../base/lazy.js";
import { iconSchema } from "./metadata.js";

export const envelopeSchema = /* @__PURE__ */ lazy(() => {
  const text = z.string();
  const _meta = z.looseObject({}).optional();
  const annotations = z.object({
    audience: z.array(z.enum(["user", "assistant"])).optional(),
    priority: z.number().min(0).max(1).optional(),
    lastModified: z.iso.datetime({ offset: true }).optional(),
  });
  const annotated = { annotations: annotations.optional(), _meta };
  const located = { uri: text, mimeType: text.optional(), _meta };
  const block = z.discriminatedUnion("type", [
    z.object({ type: z.literal("text"), text, ...annotated }),
    z.object({ type: z.enum(["image", "audio"]), data: z.base64(), mimeType: text, ...annotated }),
    z.object({
      type: z.literal("resource"),
      resource: z.union([
        z.object({ ...located, text }),
        z.object({ ...located, blob: z.base64() }),
      ]),
      ...annotated,
    }),
    z.object({
      type: z.literal("resource_link"),
      ...located,
      name: text,
      title: text.optional(),
      description: text.optional(),
      size: z.number().optional(),
      icons: z.array(iconSchema()).optional(),
      ...annotated,
    }),
  ]);
  // Clients throw on a result whose reserved keys are not of their type.
  const reserved = z.looseObject({
    progressToken: z.union([text, z.int()]).optional(),
    "io.modelcontextprotocol/related-task": z.looseObject({ taskId: text }).optional(),
  });
  const isError = z.boolean().optional();
  return z.strictObject({ content: z.array(block), isError, _meta: reserved.optional() });
});

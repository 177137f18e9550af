// What tools cost a model, which is sent their names, descriptions and inputs with every request.

import type { Published } from "./publish.js";
import { counted } from "./terminal.js";

/** The usual rule of thumb. Each model has a tokenizer of its own. */
const BYTES_PER_TOKEN = 4;

export function sizeOf(tools: Published[]): string {
  let bytes = 0;
  for (const { name, description, inputSchema } of tools)
    bytes += Buffer.byteLength(JSON.stringify({ name, description, inputSchema }));
  const tokens = Math.ceil(bytes / BYTES_PER_TOKEN);
  const explicit = tools.filter(({ inputSchema }) => !inputSchema).length;
  const rest = explicit > 0 ? `, plus ${counted(explicit, "explicit input")}` : "";
  return `${bytes.toLocaleString("en")} bytes, about ${tokens.toLocaleString("en")} tokens${rest}`;
}

// Stands in for the `server.ts` of docs/deploying.md, and prints each call that starts.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { tool } from "../../runtime/index.js";
import { createServer } from "../../runtime/mcp/index.js";
import { auth, INFO, plainTool } from "./support.js";

function charge({ n }) {
  console.log(n);
  return sleep(n % 40, `charged ${n}`);
}

const tools = {
  direct: plainTool(charge),
  contextual: tool({ input: { n: z.number() }, execute: charge }),
  sure: plainTool(() => "ran", { confirm: true }),
  scoped: plainTool(() => "ran", { scopes: ["write"] }),
  size: tool({ input: { text: z.string() }, execute: ({ text }) => String(text.length) }),
};
export const server = createServer({ ...INFO, tools, auth });

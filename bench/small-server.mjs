// A server of the size that most people write, three ways: with toolshape, and in hand-written Zod on
// the SDK's `McpServer` and on tmcp. Each serves HTTP when it is given a port, and the first two
// serve stdio otherwise.
import fs from "node:fs";
import path from "node:path";

export const TOOL_COUNT = 20;
export const SMALL_ARGUMENTS = {
  id: "o-1",
  count: 3,
  status: "open",
  note: "Ring twice",
  lines: [
    { sku: "k-1", quantity: 1 },
    { sku: "k-2", quantity: 2 },
  ],
};

const each = (write) => Array.from({ length: TOOL_COUNT }, (_, n) => write(n)).join("\n");

const TYPES = each(
  (n) => `export interface Order${n} {
  /** The order's id.
   * @minLength 1 */
  id: string;
  /** How many.
   * @minimum 1
   * @maximum 100 */
  count: number;
  status: "draft" | "open" | "stage${n}";
  note?: string;
  lines: { sku: string; quantity: number }[];
}
export interface Receipt${n} {
  id: string;
  count: number;
  placed: boolean;
}`,
);

const ZOD_TYPES = `import * as z from "zod";
${each(
  (n) => `export const Order${n} = z.object({
  id: z.string().min(1).describe("The order's id."),
  count: z.number().min(1).max(100).describe("How many."),
  status: z.enum(["draft", "open", "stage${n}"]),
  note: z.string().optional(),
  lines: z.array(z.object({ sku: z.string(), quantity: z.number() })),
});`,
)}`;

const RECEIPT = "{ id: order.id, count: order.count, placed: true }";
/** What toolshape makes of a returned object. */
const REPLY = `const reply = (data: Record<string, unknown>) => ({
  content: [{ type: "text" as const, text: JSON.stringify(data) }],
  structuredContent: data,
});`;
const INFO = 'name: "orders", version: "1.0.0"';

const SOURCES = {
  toolshape: {
    "src/types.ts": TYPES,
    "src/tools.ts": `import { tool } from "toolshape";
import type * as types from "./types.js";
${each((n) => `/** Place an order. */\nexport const tool${n} = tool((order: types.Order${n}): types.Receipt${n} => (${RECEIPT}));`)}`,
    "src/server.ts": `import { createServer } from "toolshape/mcp";
import * as tools from "./tools.js";

const server = createServer({ ${INFO}, tools });
if (process.argv[2]) console.log((await server.serveHttp({ port: Number(process.argv[2]) })).url);
else server.serveStdio();`,
  },
  sdk: {
    "src/types.ts": ZOD_TYPES,
    "src/tools.ts": `import type { McpServer } from "@modelcontextprotocol/server";
import * as types from "./types.js";

${REPLY}
export function addTools(server: McpServer) {
${each((n) => `  server.registerTool("tool${n}", { description: "Place an order.", inputSchema: types.Order${n} }, (order) => reply(${RECEIPT}));`)}
  return server;
}`,
    "src/server.ts": `import type { AddressInfo } from "node:net";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { addTools } from "./tools.js";

const factory = () => addTools(new McpServer({ ${INFO} }));
if (process.argv[2]) {
  const { createServer } = await import("node:http");
  const sdk = await import("@modelcontextprotocol/node");
  const [host, origin] = [sdk.localhostHostValidation(), sdk.localhostOriginValidation()];
  const handle = sdk.toNodeHandler(createMcpHandler(factory));
  const http = createServer((request, response) => {
    if (host(request, response) && origin(request, response)) void handle(request, response);
  }).listen(Number(process.argv[2]), "127.0.0.1", () =>
    console.log(\`http://127.0.0.1:\${(http.address() as AddressInfo).port}/mcp\`),
  );
} else serveStdio(factory);`,
  },
  tmcp: {
    "src/types.ts": ZOD_TYPES,
    "src/server.ts": `import { serve } from "@hono/node-server";
import { ZodJsonSchemaAdapter } from "@tmcp/adapter-zod";
import { HttpTransport } from "@tmcp/transport-http";
import { McpServer } from "tmcp";
import * as types from "./types.js";

${REPLY}
const server = new McpServer({ ${INFO} }, { adapter: new ZodJsonSchemaAdapter(), capabilities: { tools: {} } });
${each((n) => `server.tool({ name: "tool${n}", description: "Place an order.", schema: types.Order${n} }, (order) => reply(${RECEIPT}) as never);`)}
const transport = new HttpTransport(server, { path: "/mcp" });
const fetch = async (request: Request) => (await transport.respond(request)) ?? new Response(null, { status: 404 });
serve({ fetch, port: Number(process.argv[2]), hostname: "127.0.0.1" }, ({ port }) =>
  console.log(\`http://127.0.0.1:\${port}/mcp\`),
);`,
  },
};

/** Writes the project of "toolshape", the "sdk" or "tmcp". Its entry is src/server.ts. */
export function writeSmallServer(root, style) {
  const compilerOptions = {
    strict: true,
    target: "es2022",
    module: "nodenext",
    types: ["node"],
    skipLibCheck: true,
    rootDir: "src",
    outDir: "out",
    plugins:
      style === "toolshape" ? [{ transform: "toolshape/transformer", transformProgram: true }] : [],
  };
  const files = {
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions, include: ["src"] }),
    ...SOURCES[style],
  };
  fs.mkdirSync(path.join(root, "src"), { recursive: true });
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(root, name), text);
  return root;
}

import {
  ResourceNotFoundError,
  ResourceTemplate,
  type McpServer,
} from "@modelcontextprotocol/server";
import { schemaOf, ToolError, toolsOf, type Middleware } from "toolshape";
import { createServer, type ToolServer } from "toolshape/mcp";
import { userOf, verifierFor, type Issuer } from "./auth.js";
import { TrackerError, type Tracker, type User } from "./tracker.js";

export interface Settings {
  resource: string;
  issuer: Issuer;
  timeoutMs: number;
}

/** Whatever is not mapped here stays private. */
const mapErrors: Middleware = (_call, next) =>
  next().catch((cause: unknown) => {
    if (cause instanceof TrackerError) throw new ToolError(cause.message, { cause });
    throw cause;
  });

const triageArguments = schemaOf<{
  /** What to weigh most, such as "deadlines". */
  focus: string;
}>();

/** A prompt or a resource is not written by its type, so it names what it shows. */
function summaryOf({ id, title, state }: { id: number; title: string; state: string }): string {
  return `#${id} (${state}): ${title}`;
}

function addPromptsAndResources(server: McpServer, tracker: Tracker): void {
  const triage = { description: "Rank the open issues.", argsSchema: triageArguments };
  server.registerPrompt("triage", triage, async ({ focus }) => {
    const { issues } = await tracker.list();
    const text = `Rank these issues by ${focus}:\n${issues.map(summaryOf).join("\n")}`;
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });

  const template = new ResourceTemplate("tracker://issues/{id}", { list: undefined });
  server.registerResource("issue", template, { mimeType: "text/plain" }, async (uri, { id }) => {
    try {
      return { contents: [{ uri: uri.href, text: summaryOf(await tracker.get(Number(id))) }] };
    } catch (error) {
      throw error instanceof TrackerError ? new ResourceNotFoundError(uri.href) : error;
    }
  });
}

const actor = ({ locals }: { locals: { user: User } }): User => locals.user;

export function serverFor(tracker: Tracker, { resource, issuer, timeoutMs }: Settings): ToolServer {
  return createServer({
    name: "tracker",
    version: "1.0.0",
    tools: toolsOf(tracker, { fill: { actor } }),
    timeoutMs,
    auth: {
      verifier: verifierFor(issuer, resource),
      resource,
      authorizationServers: [issuer.url],
      requiredScopes: ["issues"],
    },
    locals: ({ authInfo }) => ({ user: userOf(authInfo) }),
    visible: (name, { user }) => name !== "delete" || user.isAdmin,
    use: [mapErrors],
    onCall: ({ toolName, outcome, durationMs, locals }) =>
      console.log(JSON.stringify({ toolName, outcome, durationMs, user: locals?.user.id })),
    extend: (server) => addPromptsAndResources(server, tracker),
  });
}

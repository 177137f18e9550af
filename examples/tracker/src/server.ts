import {
  ResourceNotFoundError,
  ResourceTemplate,
  type McpServer,
} from "@modelcontextprotocol/server";
import { schemaOf, ToolError, toolsOf, type Middleware } from "toolshape";
import { createServer, type ToolServer } from "toolshape/mcp";
import { userOf, verifierFor, type Issuer } from "./auth.js";
import { TrackerError, type Tracker } from "./tracker.js";

export interface Settings {
  resource: string;
  issuer: Issuer;
  timeoutMs: number;
}

const SQLITE_CONSTRAINT_UNIQUE = 2067;

/** Whatever is not mapped here stays private. */
const mapErrors: Middleware = (_call, next) =>
  next().catch((cause: unknown) => {
    if (cause instanceof TrackerError) throw new ToolError(cause.message, { cause });
    if (cause instanceof Error && "errcode" in cause && cause.errcode === SQLITE_CONSTRAINT_UNIQUE)
      throw new ToolError("An issue already has that title.", { cause });
    throw cause;
  });

const triageArguments = schemaOf<{
  /** What to weigh most, such as "deadlines". */
  focus: string;
}>();

function addPromptsAndResources(server: McpServer, tracker: Tracker): void {
  const triage = { description: "Rank the open issues.", argsSchema: triageArguments };
  server.registerPrompt("triage", triage, ({ focus }) => {
    const text = `Rank these issues by ${focus}:\n${JSON.stringify(tracker.list().issues)}`;
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });

  const template = new ResourceTemplate("tracker://issues/{id}", { list: undefined });
  server.registerResource("issue", template, { mimeType: "application/json" }, (uri, { id }) => {
    try {
      return { contents: [{ uri: uri.href, text: JSON.stringify(tracker.get(Number(id))) }] };
    } catch (error) {
      throw error instanceof TrackerError ? new ResourceNotFoundError(uri.href) : error;
    }
  });
}

export function serverFor(tracker: Tracker, { resource, issuer, timeoutMs }: Settings): ToolServer {
  return createServer({
    name: "tracker",
    version: "1.0.0",
    tools: toolsOf(tracker),
    results: "stringify",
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
    onCall: (event) => console.log(JSON.stringify(event)),
    extend: (server) => addPromptsAndResources(server, tracker),
  });
}

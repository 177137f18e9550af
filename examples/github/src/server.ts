// Three methods of Octokit as tools, with Octokit's own parameter types.
import { Octokit } from "@octokit/core";
import {
  restEndpointMethods,
  type RestEndpointMethodTypes,
} from "@octokit/plugin-rest-endpoint-methods";
import { tool } from "toolshape";
import { createServer } from "toolshape/mcp";

type Issues = RestEndpointMethodTypes["issues"];

interface Issue {
  number: number;
  title: string;
  state: string;
}

// The credential and the address come from the environment, and never from the model.
const octokit = new Octokit({
  auth: process.env.GITHUB_TOKEN,
  baseUrl: process.env.GITHUB_API_URL,
});
const { issues } = restEndpointMethods(octokit).rest;

// Octokit takes these among any method's parameters, the last two through an index signature.
// Exposed, they would let a model send the token elsewhere, or call another endpoint with it.
const TRANSPORT = ["baseUrl", "headers", "request", "mediaType", "url", "method"] as const;
// It also declares these on every method, though only GraphQL uses them.
const OMITTED = [...TRANSPORT, "operationName", "query"] as const;

/**
 * List a repository's issues.
 * @readOnly
 */
const listIssues = tool({
  omit: OMITTED,
  execute: async (input: Issues["listForRepo"]["parameters"]): Promise<{ issues: Issue[] }> => ({
    issues: (await issues.listForRepo(input)).data,
  }),
});

/** Open an issue. */
const createIssue = tool({
  omit: OMITTED,
  execute: async (input: Issues["create"]["parameters"]): Promise<Issue> =>
    (await issues.create(input)).data,
});

// `Pick` is safer still: it names what may be sent, and leaves no index signature.
type IssueAddress = Pick<Issues["update"]["parameters"], "owner" | "repo" | "issue_number">;

/**
 * Close an issue.
 * @idempotent
 */
const closeIssue = tool(
  async (input: IssueAddress): Promise<Issue> =>
    (await issues.update({ ...input, state: "closed" })).data,
);

createServer({
  name: "github",
  version: "1.0.0",
  tools: { listIssues, createIssue, closeIssue },
}).serveStdio();

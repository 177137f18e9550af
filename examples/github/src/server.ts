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

// Octokit takes `baseUrl`, `headers` and any other key among a method's parameters. Those are
// hidden, so a model cannot send the token elsewhere. A result has only the keys of `Issue`.

/**
 * List a repository's issues.
 * @readOnly
 */
const listIssues = tool(
  async (input: Issues["listForRepo"]["parameters"]): Promise<{ issues: Issue[] }> => ({
    issues: (await issues.listForRepo(input)).data,
  }),
);

/** Open an issue. */
const createIssue = tool(
  async (input: Issues["create"]["parameters"]): Promise<Issue> =>
    (await issues.create(input)).data,
);

// `Pick` names all that may be sent, which also keeps the schema small.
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

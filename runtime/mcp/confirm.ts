// `confirm` over MCP: the client asks the person, by elicitation.

import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  isInputRequiredResult,
  type ClientCapabilities,
  type ElicitRequest,
  type ElicitResult,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Asking, Call } from "../call/call.js";
import type { ToolResult } from "../define/mcp-result.js";
import { ANSWER_WITHIN_MS, subjectOf, type Tickets } from "./tickets.js";

type RunWith = (approve: Call["approve"]) => Promise<ToolResult>;

const ANSWER_KEY = "toolshape/confirm";
/** A request state of ours: the ticket, and after a colon the handler's own state, if it has one. */
const STATE = /^toolshape\/confirm:([^:]*)(?::(.*))?$/s;

// A request is known by its signal, which each copy of its context shares.
const brought = new WeakMap<AbortSignal, { ticket: string; answer: unknown }>();
const approved = new WeakSet<AbortSignal>();

function stateOf(ticket: string, handlerState?: string): string {
  const own = `${ANSWER_KEY}:${ticket}`;
  return handlerState === undefined ? own : `${own}:${handlerState}`;
}

/** With no field to fill in, some clients accept without asking anyone. */
function elicitationOf(message: string): ElicitRequest {
  const properties = { confirm: { type: "boolean" as const, title: "Confirm" } };
  const requestedSchema = { type: "object" as const, properties, required: ["confirm"] };
  return { method: "elicitation/create", params: { mode: "form", message, requestedSchema } };
}

function isYes(answer: unknown): boolean {
  const { action, content } = answer as Partial<ElicitResult>;
  return action === "accept" && content?.confirm === true;
}

function showsForms(capabilities: ClientCapabilities | undefined): boolean {
  const modes = capabilities?.elicitation;
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

/** Takes our part out of each retry, before `requestState.verify` or a handler can see it. */
export function receiveAnswers(server: Server): void {
  server.use("tools/call", (request, context, next) => {
    const { mcpReq } = context;
    const state = mcpReq.requestState();
    const [, ticket, handlerState] = (typeof state === "string" && STATE.exec(state)) || [];
    if (ticket === undefined) return next(request, context);

    const { inputResponses, ...rest } = mcpReq;
    const { [ANSWER_KEY]: answer, ...others } = inputResponses ?? {};
    brought.set(mcpReq.signal, { ticket, answer });
    const requestState = (() => handlerState) as typeof mcpReq.requestState;
    const forHandler = Object.keys(others).length > 0 && { inputResponses: others };
    return next(request, { ...context, mcpReq: { ...rest, ...forHandler, requestState } });
  });
}

/** A 2025 client is asked within the request, on a connection that can carry its answer back. */
export function confirmInRequest(
  server: Server,
  { mcpReq }: ServerContext,
  run: RunWith,
): Promise<ToolResult> {
  const { signal } = mcpReq;
  return run(async ({ question }) => {
    // The SDK runs the call again after each round that the handler asks for.
    if (approved.has(signal)) return true;
    if (!showsForms(server.getClientCapabilities())) return undefined;
    const asking = mcpReq.send(elicitationOf(question), { signal, timeout: ANSWER_WITHIN_MS });
    const isApproved = await asking.then(isYes, () => undefined);
    if (isApproved) approved.add(signal);
    return isApproved;
  });
}

/** A 2026-07-28 client is asked in the answer, and calls again. */
export async function confirmInRounds(
  tickets: Tickets,
  { mcpReq, http }: ServerContext,
  args: unknown,
  run: RunWith,
): Promise<ToolResult> {
  const { ticket, answer } = brought.get(mcpReq.signal) ?? {};
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  let approvedSubject: string | undefined;

  const result = await run(async ({ name, question }) => {
    if (!showsForms(envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities)) return undefined;
    // Not the question, which is made anew in each round and may hold a time or a live count.
    const subject = await subjectOf([name, args ?? {}, http?.authInfo?.token]);
    const stage = ticket === undefined ? undefined : await tickets.redeem(ticket, subject);
    const isAnswered = stage === "asked" && answer !== undefined;
    if (isAnswered && !isYes(answer)) return false;
    if (isAnswered || stage === "approved") {
      approvedSubject = subject;
      return true;
    }
    const inputRequests = { [ANSWER_KEY]: elicitationOf(question) };
    const requestState = stateOf(await tickets.issue("asked", subject));
    return inputRequired({ inputRequests, requestState }) as unknown as Asking;
  });

  if (approvedSubject === undefined || !isInputRequiredResult(result)) return result;
  const approval = await tickets.issue("approved", approvedSubject);
  return Object.assign({}, result, { requestState: stateOf(approval, result.requestState) });
}

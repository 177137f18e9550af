// The AI SDK runs `execute` whether or not it asked anyone: an option can override `needsApproval`.
// So the answer is read from the conversation, which is where the SDK itself keeps it.

import type { ModelMessage } from "ai";
import { canonical } from "./handover.js";

interface ToolCall {
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: unknown;
}

type Part = Exclude<ModelMessage["content"], string>[number];

/** What a person said to this very call, or nothing if nobody was asked or it has run already. */
export function answerTo(call: ToolCall, messages: readonly ModelMessage[]): boolean | undefined {
  let answer: boolean | undefined;
  let isOpen = false;
  const requests = new Set<string>();
  const parts = messages.flatMap<Part>(({ content }) =>
    typeof content === "string" ? [] : content,
  );
  for (const part of parts) {
    if (part.type === "tool-approval-response") {
      // The first answer counts, as it does for the SDK.
      if (requests.has(part.approvalId)) answer ??= part.approved === true;
    } else if (!("toolCallId" in part) || part.toolCallId !== call.toolCallId) {
      continue;
    } else if (part.type === "tool-approval-request") {
      requests.add(part.approvalId);
    } else {
      // A result closes the call, and a model may use an id again for another.
      answer = undefined;
      requests.clear();
      isOpen = part.type === "tool-call" && isSame(part, call);
    }
  }
  return isOpen ? answer : undefined;
}

function isSame(a: ToolCall, b: ToolCall): boolean {
  return a.toolName === b.toolName && canonical(a.input) === canonical(b.input);
}

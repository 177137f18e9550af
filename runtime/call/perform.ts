// The course of every call: find the locals, parse the arguments, go on, and say how it ended.
// Each stage waits only if it must, so a call that is synchronous throughout makes one promise.

import { UnknownToolError } from "../base/errors.js";
import type { Eventually } from "../base/eventually.js";
import { Refusal } from "../base/issues.js";
import { withoutUndefined } from "../base/json.js";
import type { ToolResult } from "../define/mcp-result.js";
import { describeIssues } from "../zod/feedback.js";
import type { Call } from "./call.js";
import { errorResult, failure, outcomeOf, quietly } from "./outcome.js";
import { Run, type Course } from "./run.js";
import { withinSize } from "./size.js";

function withInput(input: unknown, run: Run): unknown {
  // A synchronous refinement may have aborted the call.
  run.throwIfStopped();
  if (input instanceof Refusal) return errorResult("invalid", describeIssues(input.issues));
  run.input = input;
  const { onParsed } = run.call;
  if (!onParsed) return run.course.answer(input, run);
  onParsed({ input });
  run.isUnreported = true;
  return { content: [] };
}

function withLocals(locals: unknown, run: Run): unknown {
  const { name, args = {}, refusal, parsed } = run.call;
  const { isVisible, parse } = run.course;
  run.locals = locals;
  if (isVisible && !isVisible(name, locals)) {
    run.isUnreported = true;
    throw new UnknownToolError(name);
  }
  run.throwIfStopped();
  if (refusal) return errorResult("invalid", refusal);
  const input = parsed ? parsed.input : parse(args);
  return input instanceof Promise ? run.proceed(input, withInput) : withInput(input, run);
}

function begin(run: Run): Eventually<ToolResult> {
  const { locals, getLocals } = run.call;
  try {
    if (!getLocals) return withLocals(locals, run) as Eventually<ToolResult>;
    run.throwIfStopped();
    return run.proceed(getLocals(), withLocals) as Eventually<ToolResult>;
  } catch (error) {
    return Promise.reject(error);
  }
}

/** Turns what was thrown into the result, or throws what the caller is to get. */
function recover(thrown: unknown, run: Run): ToolResult {
  if (run.lifetime?.ending === "timeout") {
    run.report(thrown);
    return errorResult("timeout", (thrown as Error).message);
  }
  run.throwIfStopped();
  if (run.isUnreported) throw thrown;
  const error = run.call.screen?.(thrown) ?? thrown;
  const result = failure(error, () => run.report(error));
  // The text of a `ToolError` may be of any length.
  return outcomeOf(result) === "error" ? withinSize(result, Infinity, run) : result;
}

/** Without a result, the call rejects: for an abort, or with a protocol error for the client. */
function finish(run: Run, start: number, result: ToolResult | undefined): void {
  const { call, course, lifetime, locals, input } = run;
  lifetime?.end("answered");
  if (!course.onCall || run.isUnreported) return;
  const rejection = lifetime?.ending === "aborted" ? "aborted" : "error";
  const outcome = result ? outcomeOf(result) : rejection;
  const durationMs = performance.now() - start;
  quietly(
    course.onCall,
    withoutUndefined({ toolName: call.name, outcome, durationMs, locals, input }),
  );
}

async function awaited(work: Promise<ToolResult>, run: Run, start: number): Promise<ToolResult> {
  let result: ToolResult | undefined;
  try {
    const answer = await (run.lifetime?.race(work) ?? work);
    run.throwIfStopped();
    result = answer;
  } catch (error) {
    // Before `onError` hears of it, which may abort the caller's signal.
    run.lifetime?.end("answered");
    result = recover(error, run);
  } finally {
    finish(run, start, result);
  }
  return result;
}

export function perform(call: Call, course: Course): Promise<ToolResult> {
  const start = course.onCall ? performance.now() : 0;
  const run = new Run(call, course);
  const work = begin(run);
  if (work instanceof Promise) return awaited(work, run, start);
  finish(run, start, work);
  return Promise.resolve(work);
}

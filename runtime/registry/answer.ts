// Assembles the stages between valid input and the result. A feature that is not used adds none.

import type { ToolDescriptor } from "../base/descriptor.js";
import { withConfirm, type QuestionFor } from "../call/confirm.js";
import { withFill } from "../call/fill.js";
import { withMiddleware } from "../call/middleware.js";
import { createResultStage, createWrittenStage } from "../call/result.js";
import { writersAfterMiddleware, writersOf } from "../call/result.js";
import type { Stage } from "../call/run.js";
import type { ToolParts } from "../define/parts.js";
import type { ToolContext } from "../define/types.js";
import type { RegistryOptions } from "./options.js";

/** `then` gets the result in the very turn in which the handler gives it, before it can change. */
function handlerStage({ execute, receiver, fills, ignoresContext }: ToolParts, then: Stage): Stage {
  const handler = execute.bind(receiver) as (input: unknown, context?: ToolContext) => unknown;
  const handle: Stage = ignoresContext
    ? (input, run) => run.proceed(handler(input), then)
    : (input, run) => run.proceed(handler(input, run.context), then);
  return Object.keys(fills).length > 0 ? withFill(handle, fills) : handle;
}

function createUnconfirmed(
  parts: ToolParts,
  { use, results }: RegistryOptions,
  descriptor: () => ToolDescriptor,
): Stage {
  const writers = writersOf(parts, results ?? "strict");
  if (!use?.length) return handlerStage(parts, createResultStage(writers));

  const after = writersAfterMiddleware(parts);
  const handle = handlerStage(parts, after ? createWrittenStage(writers) : (value) => value);
  const chain = withMiddleware(handle, use, descriptor());
  const toResult = createResultStage(after ?? writers);
  return (input, run) => run.proceed(chain(input, run), toResult);
}

export function createAnswer(
  parts: ToolParts,
  options: RegistryOptions,
  descriptor: () => ToolDescriptor,
  questionFor: QuestionFor | undefined,
): Stage {
  const answer = createUnconfirmed(parts, options, descriptor);
  return questionFor ? withConfirm(answer, questionFor) : answer;
}

// A person approves a call before anything runs. Whatever is not a clear yes is a no.

import { isThenable } from "../base/eventually.js";
import { isAsking } from "../define/mcp-result.js";
import type { Confirm } from "../define/types.js";
import { conversionOf, CONVERSIONS } from "../schema/conversions.js";
import { errorResult, quietly } from "./outcome.js";
import type { Stage } from "./run.js";

export type QuestionFor = (input: unknown) => string | false;

const DECLINED = "The user declined this call, so the tool did not run.";
const NOBODY =
  "This call needs a person's approval, and nobody could be asked, so the tool did not run.";

/** How much of each key's value a question shows. So no long value pushes another out of sight. */
const SHOWN_LENGTH = 1000;

/** A map is shown as pairs, whatever its keys. Bytes are read before their `toJSON` has its say. */
function readable(this: Record<string, unknown>, key: string, json: unknown): unknown {
  const name = conversionOf(this[key]);
  if (!name || name === "date") return json;
  return CONVERSIONS[name].encode(this[key] as never, { kind: "list" });
}

function shown([key, value]: [string, unknown]): string {
  const text = `${JSON.stringify(key)}:${JSON.stringify(value, readable)}`;
  const more = text.length - SHOWN_LENGTH;
  return more > 0 ? `${text.slice(0, SHOWN_LENGTH)}… (and ${more} more characters)` : text;
}

function plainQuestion(name: string, input: unknown, hiddenKeys: readonly string[]): string {
  const entries = Object.entries(input ?? {}).filter(([key]) => !hiddenKeys.includes(key));
  const given = entries.length > 0 ? ` with {${entries.map(shown).join()}}` : "";
  return `Run the tool "${name}"${given}?`;
}

export function createQuestion(
  name: string,
  confirm: Confirm<unknown>,
  hiddenKeys: readonly string[],
): QuestionFor {
  return (input) => {
    const own: unknown = typeof confirm === "function" ? confirm(input) : confirm;
    if (own === false) return false;
    // An async function cannot waive the question, and must not end the process either.
    if (isThenable(own)) quietly(() => own);
    const question = typeof own === "string" && own ? own : plainQuestion(name, input, hiddenKeys);
    return question.toWellFormed();
  };
}

export function withConfirm(next: Stage, questionFor: QuestionFor): Stage {
  return (input, run) => {
    const question = questionFor(input);
    if (question === false) return next(input, run);
    const { name, approve } = run.call;
    // The time that a person takes is not the tool's.
    run.lifetime?.stopClock();
    return run.proceed(approve?.({ name, input, question }), (answer) => {
      if (answer === true) {
        run.lifetime?.startClock();
        return next(input, run);
      }
      if (isAsking(answer)) {
        run.isUnreported = true;
        return answer;
      }
      return errorResult("declined", answer === undefined ? NOBODY : DECLINED);
    });
  };
}

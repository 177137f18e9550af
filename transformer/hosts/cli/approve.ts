// How `call` answers a server that asks a person, as a tool with `confirm` does.

import { createInterface } from "node:readline";
import type { ElicitRequest, ElicitResult } from "@modelcontextprotocol/client";

export type Answerer = (request: ElicitRequest) => Promise<ElicitResult>;

/** The name of the form's field, if it has just one and that is a yes or a no. */
function checkboxOf({ params }: ElicitRequest): string | undefined {
  const [only, ...others] =
    "requestedSchema" in params ? Object.entries(params.requestedSchema.properties) : [];
  return only?.[1].type === "boolean" && others.length === 0 ? only[0] : undefined;
}

/** On stderr, since stdout has the result. Ctrl+C and Ctrl+D count as no. */
function askAtTerminal(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.once("close", () => resolve(false));
    terminal.question("Approve? [y/N] ", (answer) => {
      resolve(/^y(?:es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}

export function createAnswerer(approvesAll: boolean): Answerer {
  return async (request) => {
    console.error(request.params.message);
    const checkbox = checkboxOf(request);
    if (checkbox === undefined) {
      console.error('toolshape: "call" can answer only a question of yes or no.');
      return { action: "cancel" };
    }
    if (!approvesAll && !process.stdin.isTTY) {
      console.error("toolshape: there is no terminal to ask at. To approve, pass --yes.");
      return { action: "cancel" };
    }
    const isApproved = approvesAll || (await askAtTerminal());
    return isApproved ? { action: "accept", content: { [checkbox]: true } } : { action: "decline" };
  };
}

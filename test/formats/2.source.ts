// The source of 2.cjs, kept for reading. Never rebuild that file: it stands for users' built output.
import { tool, toolsOf, type ToolContext } from "toolshape";

/** @format email */
type Email = string;

interface Added {
  /** @format uri-reference */
  link?: string;
  /** @format byte */
  data?: string;
  size?: `${number}px`;
  version?: `v${bigint}-${string}`;
  byEmail?: Record<Email, number>;
  prefixed?: Record<`x-${string}`, number>;
}

class Desk {
  readonly #name = "desk";
  /**
   * Move a ticket.
   * @tool
   * @title Move
   * @destructive
   * @param position Its place. @integer
   */
  move(id: string, context: ToolContext<{ user: string }>, position?: number, ...notes: string[]) {
    return [this.#name, id, context.locals.user, position ?? null, notes];
  }
  /** @tool */
  find(query: { text: string }, { signal }: ToolContext) {
    return [query.text, signal.aborted];
  }
}

export const echo = tool({ output: "infer", execute: (input: Added): Added => input });
export const say = tool({ output: "infer", input: {}, execute: () => "text" });
export const desk = toolsOf(new Desk());
export const named = toolsOf({ add: (a: number, b: number) => a + b }, ["add"]);

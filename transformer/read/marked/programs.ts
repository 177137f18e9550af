// The marked programs, each built when it is first asked, and never if nothing has tags.

import type { Direction } from "../../model/shape.js";
import type { Classify } from "../classify.js";
import { lazily, memoize, type Context } from "../context.js";
import { STYLES, type Style } from "./markers.js";
import { MarkedProgram } from "./program.js";
import { markTagged, type MarkedText, type Tagged } from "./text.js";

/** A set of tagged declarations, and the program's text with markers on them. */
export interface Marking {
  context: Context;
  tagged(): readonly Tagged[];
  textIn(style: Style): MarkedText;
}

export function createMarking(context: Context, find: () => readonly Tagged[]): Marking {
  const tagged = lazily(find);
  return { context, tagged, textIn: memoize((style) => markTagged(context, tagged(), style)) };
}

/** Gives the first answer that a program has. Undefined if nothing has tags, so that none can be lost. */
export type AskMarked = <Item>(
  question: (program: MarkedProgram) => readonly Item[],
) => readonly Item[] | undefined;

export function createAskMarked(
  { context, tagged, textIn }: Marking,
  direction: Direction,
  classify: Classify,
): AskMarked {
  const programIn = memoize(
    (style: Style) => new MarkedProgram(context, classify, direction, textIn(style)),
  );
  return (question) => {
    if (tagged().length === 0) return undefined;
    for (const style of STYLES) {
      const answer = question(programIn(style));
      if (answer.length > 0) return answer;
    }
    return [];
  };
}

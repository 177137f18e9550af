import type { Direction } from "../../model/shape.js";
import type { Lens } from "../classify.js";
import { lazily, memoize } from "../context.js";
import type { Walker } from "../written/walker.js";
import { STYLES, type Style } from "./markers.js";
import { MarkedProgram } from "./program.js";
import { markTagged, type Tagged } from "./text.js";

/** A set of tagged declarations. Its programs are built when first asked, and never if it is empty. */
export class Marking {
  constructor(
    readonly walker: Walker,
    readonly lensFor: (direction: Direction) => Lens,
    readonly tagged: () => readonly Tagged[],
  ) {}

  /** The first answer that a style has. Undefined if nothing has tags, so that none can be lost. */
  ask<Item>(
    direction: Direction,
    question: (program: MarkedProgram) => readonly Item[],
  ): readonly Item[] | undefined {
    if (this.tagged().length === 0) return undefined;
    for (const style of STYLES) {
      const answer = question(this.#programsIn(style)(direction));
      if (answer.length > 0) return answer;
    }
    return [];
  }

  /** Whether markers may stand on any type, and not only on those that can have rules. */
  readonly marksAnyType = lazily(() => {
    const { comments, derivations } = this.walker;
    return this.tagged().some(
      ({ declaration }) => comments.hides(declaration) || derivations.at(declaration),
    );
  });

  readonly #programsIn = memoize((style: Style) => {
    const text = markTagged(this.walker.context, this.tagged(), style);
    return memoize(
      (direction: Direction) =>
        new MarkedProgram(this.lensFor(direction), text, this.tagged(), style),
    );
  });
}

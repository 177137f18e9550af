// The marked programs, each built when it is first asked, and never if nothing has tags.

import type { Compiler, Node, SourceFile } from "../../compiler/compiler.js";
import type { Direction } from "../../model/shape.js";
import type { Classify } from "../classify.js";
import { memoize, type Context } from "../context.js";
import { STYLES, type Style } from "./markers.js";
import { MarkedProgram, type MarkedText } from "./program.js";
import { insertionsFor, type Insertion, type Tagged } from "./tagged.js";

function withInsertions({ text }: SourceFile, insertions: readonly Insertion[]): string {
  const pieces = insertions.map(
    (each, index) => text.slice(insertions[index - 1]?.position ?? 0, each.position) + each.text,
  );
  return pieces.join("") + text.slice(insertions.at(-1)?.position);
}

/** A set of tagged declarations, and the program's text with markers on them. */
export class Marking {
  #tagged: readonly Tagged[] | undefined;

  constructor(
    readonly context: Context,
    readonly find: () => readonly Tagged[],
  ) {}

  get tagged(): readonly Tagged[] {
    return (this.#tagged ??= this.find());
  }

  readonly textIn = memoize((style: Style): MarkedText => {
    const { context, tagged } = this;
    const [insertions, markers] = insertionsFor(context, tagged, style);
    const root = context.compiler.root.replaceAll("\\", "/");
    const texts = new Map([[`${root}/~toolshape-markers.d.ts`, markers]]);
    for (const [file, own] of insertions) texts.set(file.fileName, withInsertions(file, own));
    const compiler: Compiler = context.compiler.withTexts(texts);
    return { compiler, insertions, tagged, style };
  });
}

export class MarkedPrograms {
  readonly #programIn: (style: Style) => MarkedProgram;
  #anyHides: boolean | undefined;

  constructor(
    readonly marking: Marking,
    direction: Direction,
    classify: Classify,
    readonly hides: (declaration: Node) => boolean,
  ) {
    this.#programIn = memoize(
      (style) => new MarkedProgram(marking.context, classify, direction, marking.textIn(style)),
    );
  }

  /** The first answer that a program has. Undefined if nothing has tags, so that none can be lost. */
  ask<Item>(question: (program: MarkedProgram) => readonly Item[]): readonly Item[] | undefined {
    if (this.marking.tagged.length === 0) return undefined;
    for (const style of STYLES) {
      const answer = question(this.#programIn(style));
      if (answer.length > 0) return answer;
    }
    return [];
  }

  get anyHides(): boolean {
    return (this.#anyHides ??= this.marking.tagged.some((each) => this.hides(each.declaration)));
  }
}

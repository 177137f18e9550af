import type { Node, Type } from "../compiler/compiler.js";
import type { Finding } from "../model/finish.js";
import { orNull, type Direction, type Shape } from "../model/shape.js";
import { withoutClientSettings } from "../model/client-settings.js";
import { createClassifier, type Classify } from "./classify.js";
import { Comments } from "./comments/comments.js";
import { memoize, type Context } from "./context.js";
import { onlyHiding } from "./hiding.js";
import { MarkedPrograms, Marking } from "./marked/programs.js";
import { findHiding, findTagged } from "./marked/tagged.js";
import { Namesakes } from "./namesakes.js";
import type { Position, Reading, Tools } from "./position.js";
import { ListedSchemas } from "./schemas.js";
import { ShapeReader } from "./shapes.js";
import { Walker } from "./written/walker.js";

/** Reads the types of one program into drafts, for all its tools. */
export class TypeReader {
  /** As for an input. */
  readonly classify: Classify;
  readonly comments: Comments;
  readonly walker: Walker;
  readonly #namesakes: Namesakes;
  readonly #allTags: Marking;
  readonly #readers = new Map<string, ShapeReader>();

  constructor(readonly context: Context) {
    this.classify = createClassifier(context, "input");
    this.comments = new Comments(context);
    this.walker = new Walker(context, this.comments, this.classify);
    this.#namesakes = new Namesakes(context, this.comments);
    this.#allTags = new Marking(context, () => findTagged(this.walker, this.#namesakes));
  }

  /** The draft of a whole input, output or result, unless it has no end. */
  root(position: Position, reading: Reading = { direction: "input" }): Shape | Finding {
    const { direction, schemas = [], supplied } = reading;
    const draft = this.#readerFor(direction, schemas).root({ ...position, withheld: supplied });
    if (!("kind" in draft)) return draft;
    if (direction !== "input") return this.#withAbsence(draft, position.members);
    return position.role === "root" || position.isParameter ? withoutClientSettings(draft) : draft;
  }

  /** `void`, and `undefined` alone, leave as empty content. Beside data, `undefined` leaves as null. */
  #withAbsence(draft: Shape, members: readonly Type[]): Shape {
    const { Void, Undefined } = this.context.compiler.TypeFlags;
    const has = (flag: number): boolean => members.some(({ flags }) => flags & flag);
    if (has(Void) || (has(Undefined) && draft.kind === "never"))
      return { kind: "optional", inner: draft };
    return has(Undefined) ? orNull(draft) : draft;
  }

  #readerFor(direction: Direction, schemas: readonly Node[]): ShapeReader {
    const key = [direction, ...schemas.map((each) => this.context.idOf(each))].join();
    const reader =
      this.#readers.get(key) ??
      new ShapeReader(
        this.#toolsFor(direction),
        new ListedSchemas(this.context, this.classify, schemas),
      );
    this.#readers.set(key, reader);
    return reader;
  }

  /** A result heeds no tags but those that hide, and is never held to basic types. */
  readonly #toolsFor = memoize((direction: Direction): Tools => {
    const { walker } = this;
    const namesakes = this.#namesakes;
    const isResult = direction === "result";
    const context = isResult ? this.context.withFullTypes() : this.context;
    const comments = isResult ? onlyHiding(this.comments) : this.comments;
    const classify = direction === "input" ? this.classify : createClassifier(context, direction);
    const marking = isResult
      ? new Marking(context, () => findHiding(walker, namesakes))
      : this.#allTags;
    const marked = new MarkedPrograms(marking, direction, classify, comments.hides);
    return { direction, context, classify, comments, walker, namesakes, marked };
  });
}

import type { Type } from "../compiler/compiler.js";
import { withoutClientSettings } from "../model/client-settings.js";
import type { Finding } from "../model/finish.js";
import { orNull, PRIMITIVES, type Direction, type Shape } from "../model/shape.js";
import { createClassifier, type Classify, type Lens } from "./classify.js";
import { Comments } from "./comments/comments.js";
import { lazily, memoize, type Context } from "./context.js";
import { onlyHiding } from "./hiding.js";
import { Marking } from "./marked/marking.js";
import { findHiding, findHidingAndCodecs, findTagged } from "./marked/tagged.js";
import { Merges, traitsOf } from "./merges.js";
import { Namesakes } from "./namesakes.js";
import type { Position, Reading } from "./position.js";
import { listedAt } from "./schemas.js";
import { createShapeReader, type ReadRoot } from "./shapes.js";
import { Derivations } from "./written/derivations.js";
import { createIsUntagged, type IsUntagged } from "./written/untagged.js";
import { Walker } from "./written/walker.js";

/** Compilers differ on whether `() => "done"` returns that literal or `string`. It is sent alike. */
function widened(draft: Shape): Shape {
  if (draft.kind !== "literal" || draft.values.length !== 1) return draft;
  return PRIMITIVES[typeof draft.values[0] as keyof typeof PRIMITIVES];
}

/** Reads the types of one program into drafts, for all its tools. */
export class TypeReader {
  /** As for an input. */
  readonly classify: Classify;
  readonly comments: Comments;
  readonly walker: Walker;
  readonly isUntagged: IsUntagged;
  readonly #namesakes: Namesakes;
  readonly #readers = new Map<string, ReadRoot>();

  constructor(readonly context: Context) {
    this.classify = this.#lensFor("input").classify;
    this.comments = new Comments(context);
    this.walker = new Walker(context, this.comments, this.classify, new Derivations(context));
    this.isUntagged = createIsUntagged(this.walker);
    this.#namesakes = new Namesakes(context, this.comments, this.#lensFor);
  }

  /** The draft of a whole input, output or result, unless it has no end. */
  root(position: Position, reading: Reading = { direction: "input" }): Shape | Finding {
    const draft = this.#readerFor(reading)({ ...position, withheld: reading.supplied });
    if (!("kind" in draft)) return draft;
    if (reading.direction === "result") return this.#withAbsence(widened(draft), position.members);
    if (reading.direction === "output") return this.#withAbsence(draft, position.members);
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

  /** Tools that agree in all of this share what is read. */
  #readerFor({ direction, schemas = [], inferredFrom }: Reading): ReadRoot {
    const { context, walker } = this;
    const listed = schemas.map((expression) => listedAt(walker, expression));
    const merges = inferredFrom ? this.#merges().behind(inferredFrom) : [];
    const key = context.keyOf([
      direction,
      ...listed.flatMap(({ instance, declarations }) => [instance, ...declarations]),
      ...merges.flatMap(traitsOf),
    ]);
    let read = this.#readers.get(key);
    if (!read) {
      const isResult = direction === "result";
      // A result heeds only what hides a key or encodes a value.
      const findForResult = listed.length > 0 ? findHidingAndCodecs : findHiding;
      read = createShapeReader({
        ...this.#lensFor(direction),
        comments: isResult ? onlyHiding(this.comments) : this.comments,
        marking: this.#markingBy(isResult ? findForResult : findTagged),
        isUntagged: this.isUntagged,
        namesakes: this.#namesakes,
        walker,
        listed,
        merges,
        mergesAround: (node) => this.#merges().around(node),
      });
      this.#readers.set(key, read);
    }
    return read;
  }

  /** A result is never held to basic types. */
  readonly #lensFor = memoize((direction: Direction): Lens => {
    const context = direction === "result" ? this.context.withFullTypes() : this.context;
    return { direction, context, classify: createClassifier(context, direction) };
  });

  readonly #markingBy = memoize((find: typeof findTagged) => {
    const tagged = lazily(() => find(this.walker, this.#namesakes));
    return new Marking(this.walker, this.#lensFor, tagged);
  });

  readonly #merges = lazily(() => {
    const { context, classify } = this.#lensFor("result");
    return new Merges(context, classify, this.walker, this.#namesakes);
  });
}

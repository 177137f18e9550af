import type { Node, Type } from "../compiler/compiler.js";
import type { Finding } from "../model/finish.js";
import { orNull, PRIMITIVES, type Direction, type Shape } from "../model/shape.js";
import { withoutClientSettings } from "../model/client-settings.js";
import { createClassifier, type Classify } from "./classify.js";
import { Comments } from "./comments/comments.js";
import { lazily, memoize, type Context } from "./context.js";
import { onlyHiding } from "./hiding.js";
import { returnedBy } from "./inferred.js";
import { createAskMarked, createMarking, type Marking } from "./marked/programs.js";
import { findEncoded, findHiding, findTagged } from "./marked/tagged.js";
import { Namesakes } from "./namesakes.js";
import type { Position, Reading, Environment } from "./position.js";
import { ListedSchemas } from "./schemas.js";
import { ShapeReader } from "./shapes.js";
import { Derivations } from "./written/derivations.js";
import { Walker } from "./written/walker.js";

/** Compilers differ on whether `() => "done"` returns that literal or `string`. It is sent alike. */
function widened(draft: Shape): Shape {
  const [only, ...others] = draft.kind === "literal" ? draft.values : [];
  return only === undefined || others.length > 0
    ? draft
    : PRIMITIVES[typeof only as keyof typeof PRIMITIVES];
}

/** Reads the types of one program into drafts, for all its tools. */
export class TypeReader {
  /** As for an input. */
  readonly classify: Classify;
  readonly comments: Comments;
  readonly walker: Walker;
  readonly #namesakes: Namesakes;
  readonly #allTags: Marking;
  readonly #hiding: Marking;
  readonly #hidingAndCodecs: Marking;
  readonly #readers = new Map<string, ShapeReader>();

  constructor(readonly context: Context) {
    this.classify = this.#classifierFor("input");
    this.comments = new Comments(context);
    this.walker = new Walker(context, this.comments, this.classify, new Derivations(context));
    this.#namesakes = new Namesakes(context, this.comments, this.#classifierFor);
    this.#allTags = createMarking(context, () => findTagged(this.walker, this.#namesakes));
    const full = this.#contextFor("result");
    this.#hiding = createMarking(full, () => findHiding(this.walker, this.#namesakes));
    this.#hidingAndCodecs = createMarking(full, () => [
      ...this.#hiding.tagged(),
      ...findEncoded(this.walker),
    ]);
  }

  /** The draft of a whole input, output or result, unless it has no end. */
  root(position: Position, reading: Reading = { direction: "input" }): Shape | Finding {
    const { direction, schemas = [], supplied } = reading;
    const draft = this.#readerFor(direction, schemas).root({ ...position, withheld: supplied });
    if (!("kind" in draft)) return draft;
    if (direction === "result") return this.#withAbsence(widened(draft), position.members);
    if (direction === "output") return this.#withAbsence(draft, position.members);
    return position.role === "root" || position.isParameter ? withoutClientSettings(draft) : draft;
  }

  /**
   * The compiler may merge `flag ? user : row` into the type that hides nothing. These are the keys
   * hidden by what a function with no annotation returns, where that is not among its `members`.
   */
  keysHiddenByReturns(declaration: Node, members: readonly Type[]): string[] {
    const { context, comments, walker } = this;
    const { typeAt, awaited, propertiesOf, TypeFlags } = context.compiler;
    const returned = returnedBy(context, declaration);
    if (returned.length < 2) return [];
    const hidden = returned
      .flatMap((node) => context.membersOf(awaited(typeAt(node))))
      .filter(
        (type) =>
          type.flags & (TypeFlags.Object | TypeFlags.Intersection) && !members.includes(type),
      )
      .flatMap((type) => propertiesOf(type))
      .filter((property) => walker.commentsOf(property).some(comments.hides));
    return [...new Set(hidden.map(({ name }) => name))];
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
    // Tools that list the same schemas share what is read.
    const listed = new ListedSchemas(this.walker, direction, schemas);
    const key = schemas.length > 0 ? `${direction} ${listed.key}` : direction;
    const reader =
      this.#readers.get(key) ??
      new ShapeReader(
        this.#environmentFor(direction, this.#markingFor(direction, schemas.length > 0)),
        listed,
      );
    this.#readers.set(key, reader);
    return reader;
  }

  /** A result is never held to basic types. */
  readonly #contextFor = memoize((direction: Direction) =>
    direction === "result" ? this.context.withFullTypes() : this.context,
  );

  readonly #classifierFor = memoize((direction: Direction) =>
    createClassifier(this.#contextFor(direction), direction),
  );

  /** A result heeds only what hides a key or encodes a value. */
  #markingFor(direction: Direction, hasSchemas: boolean): Marking {
    if (direction !== "result") return this.#allTags;
    return hasSchemas ? this.#hidingAndCodecs : this.#hiding;
  }

  #environmentFor(direction: Direction, marking: Marking): Environment {
    const { walker } = this;
    const namesakes = this.#namesakes;
    const context = this.#contextFor(direction);
    const classify = this.#classifierFor(direction);
    const comments = direction === "result" ? onlyHiding(this.comments) : this.comments;
    const askMarked = createAskMarked(marking, direction, classify);
    const marksAnyType = lazily(() =>
      marking
        .tagged()
        .some(
          ({ declaration }) => comments.hides(declaration) || walker.derivations.at(declaration),
        ),
    );
    return { direction, context, classify, comments, walker, namesakes, askMarked, marksAnyType };
  }
}

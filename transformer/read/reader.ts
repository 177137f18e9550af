import type { Node, Type } from "../compiler/compiler.js";
import { MAX_DEPTH } from "../model/depth.js";
import type { Finding } from "../model/finish.js";
import { mapEach } from "../model/map-each.js";
import { ELEMENT, faults } from "../model/problems.js";
import { emptyObject, WIDE_UNION, type Field, type Shape } from "../model/shape.js";
import { createClassifier, type Classify, type View } from "./classify.js";
import { Comments } from "./comments/comments.js";
import { memoize, type Context } from "./context.js";
import { readList } from "./lists.js";
import { STYLES, type Style } from "./marked/markers.js";
import { MarkedProgram } from "./marked/program.js";
import { findTagged, type Tagged } from "./marked/tagged.js";
import { Namesakes } from "./namesakes.js";
import { ObjectReader } from "./objects.js";
import type { Member, Position, Reader, Reading } from "./position.js";
import { readValue } from "./values.js";
import { isComputed } from "./written/constituent.js";
import { Walker } from "./written/walker.js";

/** A container that is known and not yet read, with the way by which it was found. */
interface Pending {
  fill(): void;
  field: Field | undefined;
  outer: Pending | undefined;
  depth: number;
}

// An ever-expanding generic never repeats a type, so only a limit ends it. These are generous,
// since a walk through mutually recursive types goes much deeper than they nest.
const MAX_WALK_DEPTH = 3 * MAX_DEPTH;
const MAX_CONTAINERS = 100_000;

/** Reads types into drafts. Each object and list is read once per program, for all its tools. */
export class TypeReader implements Reader {
  readonly classify: Classify;
  readonly comments: Comments;
  readonly walker: Walker;
  readonly namesakes: Namesakes;
  /** By all else that bears on what is read, and then by type. */
  readonly #known = memoize((_: string) => new Map<Type | readonly Type[], Shape>());
  #generation = 0;
  #found: Pending[] = [];
  #current: Pending | undefined;
  #field: Field | undefined;
  #tagged: Tagged[] | undefined;
  #anyHides: boolean | undefined;
  readonly #marked = memoize(
    (style: Style) => new MarkedProgram(this.context, this.classify, this.#allTagged(), style),
  );

  constructor(readonly context: Context) {
    this.classify = createClassifier(context);
    this.comments = new Comments(context);
    this.walker = new Walker(context, this.comments, this.classify);
    this.namesakes = new Namesakes(context, this.comments);
  }

  /** The draft of a whole input or output, unless it has no end. */
  root(position: Position, _reading: Reading = { direction: "input" }): Shape | Finding {
    this.#current = undefined;
    const shape = this.value(position);
    // Depth first, which finds an endless type soonest. All that one container holds is found
    // before any of it is read, so the members of a wide recursive union stay side by side.
    const pending: Pending[] = [];
    for (let count = 0; ; count++) {
      while (this.#found.length > 0) pending.push(this.#found.pop() as Pending);
      const next = pending.pop();
      if (!next) return shape;
      if (next.depth > MAX_WALK_DEPTH || count > MAX_CONTAINERS) return this.#endless(next);
      this.#current = next;
      next.fill();
    }
  }

  askMarked<Item>(ask: (program: MarkedProgram) => readonly Item[]): readonly Item[] | undefined {
    if (this.#allTagged().length === 0) return undefined;
    for (const style of STYLES) {
      const answer = ask(this.#marked(style));
      if (answer.length > 0) return answer;
    }
    return [];
  }

  anyHides(): boolean {
    return (this.#anyHides ??= this.#allTagged().some(({ declaration }) =>
      this.comments.hides(declaration),
    ));
  }

  readonly isClosed = memoize(({ kind, declarations = [] }: View): boolean => {
    const { InterfaceDeclaration, ClassDeclaration, TypeLiteral, JSDocTypeLiteral } =
      this.context.compiler.SyntaxKind;
    const kinds = [InterfaceDeclaration, ClassDeclaration, TypeLiteral, JSDocTypeLiteral];
    const isClosed = (node: Node): boolean =>
      kinds.includes(node.kind) && !this.context.isGeneric(node);
    return kind === "object" && declarations.length > 0 && declarations.every(isClosed);
  });

  value(position: Position): Shape {
    this.#field = position.field;
    const { members, written, role, field, inLibrary, anchor } = position;
    if (
      members.length < WIDE_UNION ||
      members.every((each) => this.classify(each).kind !== "object")
    )
      return readValue(this, position);

    // Each member of a syntax tree's union may refer to the whole of it.
    const mayDiffer = position.isUnbound || written.some(isComputed);
    const counterpart = mayDiffer
      ? this.askMarked((program) => position.counterpart(program) ?? [])
      : [];
    const spelling = written.flatMap(({ aliases, operands }) => [
      ...aliases,
      ...operands.flatMap((each) => (each.kind === "computed" ? [] : [each.node, each.mapper])),
    ]);
    const isClosed = members.every(
      (each) =>
        this.classify(each).kind !== "list" &&
        (this.classify(each).kind !== "object" || this.isClosed(this.classify(each))),
    );
    const known = this.#keyed(
      role,
      field?.isOptional,
      inLibrary,
      isClosed || anchor,
      ...spelling,
      ...(counterpart ?? []),
    );
    if (!known.has(members)) known.set(members, readValue(this, position));
    return known.get(members) as Shape;
  }

  container(member: Member): Shape {
    const { type, view } = member;
    const known = this.isClosed(view)
      ? this.#known(`${this.#generation} ${member.inLibrary}`)
      : this.#keyed(...this.#traitsOf(member));
    let shape = known.get(type);
    if (shape) return shape;

    // Until it is filled in, only its kind is known. A cycle can point at it all the same.
    const own = (shape =
      view.kind === "list"
        ? ({ kind: view.list.flags ? "tuple" : "array" } as Shape)
        : emptyObject());
    const fill = (): void => {
      if (view.kind === "list") Object.assign(own, readList(this, member, view.list));
      else if (view.kind === "object" && own.kind === "object")
        new ObjectReader(this, member, view).readInto(own);
    };
    known.set(type, shape);
    this.#found.push({
      fill,
      field: this.#field,
      outer: this.#current,
      depth: (this.#current?.depth ?? 0) + 1,
    });
    return shape;
  }

  /** All that, beside its type, decides what a container that is not closed reads as. */
  #traitsOf(member: Member): unknown[] {
    const { view, operands, isComputed, isUnbound, inLibrary, anchor } = member;
    const ask = (program: MarkedProgram): Type[] => [member.counterpart(program) ?? []].flat();
    const traits: unknown[] = [
      inLibrary,
      isComputed,
      anchor,
      (isComputed || isUnbound) && this.askMarked(ask)?.[0],
    ];
    if (view.kind === "list" || !isComputed)
      for (const { node, mapper } of operands) traits.push(node, mapper);
    return traits;
  }

  #keyed(...traits: unknown[]): Map<Type | readonly Type[], Shape> {
    return this.#known(
      `${this.#generation}:${mapEach(traits, (trait) => this.context.idOf(trait)).join()}`,
    );
  }

  #allTagged(): Tagged[] {
    return (this.#tagged ??= findTagged(this.walker, this.namesakes));
  }

  #endless(last: Pending): Finding {
    // What is known so far is half read.
    this.#generation++;
    const fields: (Field | undefined)[] = [];
    for (let each: Pending | undefined = last; each?.outer; each = each.outer)
      fields.unshift(each.field);
    const steps = fields.slice(0, MAX_DEPTH);
    return {
      fault: faults.tooDeep(MAX_DEPTH),
      path: steps.map((field) => field?.name ?? ELEMENT),
      site: steps.findLast((field) => field?.site)?.site,
    };
  }
}

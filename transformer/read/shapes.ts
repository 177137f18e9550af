import type { Node, Type } from "../compiler/compiler.js";
import { MAX_DEPTH } from "../model/depth.js";
import type { Finding } from "../model/finish.js";
import { mapEach } from "../model/map-each.js";
import { ELEMENT, faults } from "../model/problems.js";
import { emptyObject, WIDE_UNION, type Field, type Shape } from "../model/shape.js";
import type { View } from "./classify.js";
import { memoize } from "./context.js";
import { emptyList, readList } from "./lists.js";
import { ObjectReader } from "./objects.js";
import type { Member, Position, Surroundings, ValueReader, Environment } from "./position.js";
import type { ListedSchemas } from "./schemas.js";
import { readValue } from "./values.js";
import { operandsOf, type Operand } from "./written/constituent.js";

/** A container that is known and not yet read, with the way by which it was found. */
interface Pending {
  fill(): void;
  field: Field | undefined;
  outer: Pending | undefined;
  /** Counted from the last closed type, since there are only so many of those. */
  depth: number;
}

// An ever-expanding generic never repeats a type, so only a limit ends it. These are generous,
// since a walk through mutually recursive types goes much deeper than they nest.
const MAX_WALK_DEPTH = 3 * MAX_DEPTH;
const MAX_CONTAINERS = 100_000;

/** Reads types in one direction. Each object and list is read once, for all the tools that use it. */
export class ShapeReader implements ValueReader {
  readonly direction;
  readonly context;
  readonly classify;
  readonly comments;
  readonly walker;
  readonly namesakes;
  readonly askMarked;
  readonly marksAnyType;
  readonly schemaUses;
  /** By all else that bears on what is read, and then by type. */
  readonly #known = new Map<string, Map<Type | readonly Type[], Shape>>();
  /** Those that are the same everywhere: as the user's own, and as a package's. */
  readonly #closed = [new Map<Type, Shape>(), new Map<Type, Shape>()];
  #found: Pending[] = [];
  #current: Pending | undefined;
  #field: Field | undefined;

  constructor(environment: Environment, listed: ListedSchemas) {
    this.direction = environment.direction;
    this.context = environment.context;
    this.classify = environment.classify;
    this.comments = environment.comments;
    this.walker = environment.walker;
    this.namesakes = environment.namesakes;
    this.askMarked = environment.askMarked;
    this.marksAnyType = environment.marksAnyType;
    this.schemaUses = listed.usesAmong.bind(listed);
  }

  root(position: Position): Shape | Finding {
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

  readonly isClosed = memoize(({ kind, isOpen, declarations = [] }: View): boolean => {
    const { InterfaceDeclaration, ClassDeclaration, TypeLiteral, JSDocTypeLiteral } =
      this.context.compiler.SyntaxKind;
    const kinds = [InterfaceDeclaration, ClassDeclaration, TypeLiteral, JSDocTypeLiteral];
    const isClosed = (node: Node): boolean =>
      kinds.includes(node.kind) && !this.context.isGeneric(node);
    return kind === "object" && !isOpen && declarations.length > 0 && declarations.every(isClosed);
  });

  value(position: Position): Shape {
    this.#field = position.field;
    const { members, written } = position;
    const isWide =
      members.length >= WIDE_UNION && members.some((each) => this.classify(each).kind === "object");
    if (!isWide) return readValue(this, position);

    // Each member of a syntax tree's union may refer to the whole of it.
    const operands = operandsOf(written);
    const counterpart =
      operands.some(this.#dependsOnUse) &&
      this.askMarked((program) => position.counterpart(program) ?? []);
    const known = this.#keyed(
      position,
      position.role,
      position.field?.isOptional,
      position.isSerialized,
      ...written.flatMap(({ aliases, typeArguments }) => [...aliases, ...typeArguments]),
      ...operands.map(({ node }) => node),
      ...(counterpart || []),
    );
    if (!known.has(members)) known.set(members, readValue(this, position));
    return known.get(members) as Shape;
  }

  container(member: Member, field = this.#field): Shape {
    const { type, view } = member;
    const isClosed = this.isClosed(view);
    const known =
      isClosed && !member.withheld?.length
        ? this.#closed[Number(member.inLibrary)]!
        : this.#keyed(member, ...this.#traitsOf(member));
    const earlier = known.get(type);
    if (earlier) return earlier;

    // Until it is filled in, only its kind is known. A cycle can point at it all the same.
    const shape = view.kind === "list" ? emptyList(this, view) : emptyObject();
    const fill = (): void => {
      if (view.kind === "list") Object.assign(shape, readList(this, member, view));
      else if (view.kind === "object" && shape.kind === "object")
        new ObjectReader(this, member, view).readInto(shape);
    };
    known.set(type, shape);
    this.#found.push({
      fill,
      field,
      outer: this.#current,
      depth: isClosed ? 0 : (this.#current?.depth ?? 0) + 1,
    });
    return shape;
  }

  readonly #dependsOnUse = ({ kind, node }: Operand): boolean =>
    kind === "computed" || this.context.isGeneric(node);

  /** All that, beside its type and surroundings, decides what a container that is not closed reads as. */
  #traitsOf(member: Member): unknown[] {
    const { view, operands, isComputed } = member;
    const counterpart =
      (isComputed || operands.some(this.#dependsOnUse)) &&
      this.askMarked((program) => [member.counterpart(program) ?? []].flat());
    const written = view.kind === "list" ? operands.map(({ node }) => node) : [];
    return [isComputed, view.isOpen, counterpart && counterpart[0], ...written];
  }

  #keyed(
    { inLibrary, typeArguments = [], withheld = [] }: Surroundings,
    ...traits: unknown[]
  ): Map<Type | readonly Type[], Shape> {
    const ids = mapEach([...traits, ...typeArguments, ...withheld], (each) =>
      this.context.idOf(each),
    );
    const key = `${inLibrary} ${ids.join()}`;
    const known = this.#known.get(key) ?? new Map();
    this.#known.set(key, known);
    return known;
  }

  #endless(last: Pending): Finding {
    // What is known so far is half read.
    for (const known of [this.#known, ...this.#closed]) known.clear();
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

import type { Type } from "../compiler/compiler.js";
import { MAX_DEPTH } from "../model/depth.js";
import type { Finding } from "../model/finish.js";
import { mapEach } from "../model/map-each.js";
import { ELEMENT, faults } from "../model/problems.js";
import { emptyObject, type Field, type Shape } from "../model/shape.js";
import { createClassifier, membersOf, type View } from "./classify.js";
import type { Context } from "./context.js";
import { readList } from "./lists.js";
import { ObjectReader } from "./objects.js";
import { Tagger } from "./tagging.js";
import { readValue, type Position } from "./values.js";
import { NO_SCOPE, type Leaf } from "./written/readings.js";
import { Syntax } from "./written/syntax.js";

type Step = Pick<Field, "name" | "site"> | undefined;

// An ever-expanding generic never repeats a type, so only a limit ends it. These are generous,
// since a walk through mutually recursive types goes much deeper than they nest.
const MAX_WALK_DEPTH = 3 * MAX_DEPTH;
const MAX_CONTAINERS = 100_000;

// Every branch of a conditional type is followed, so a recursive helper offers ever more ways in
// which one type may have been written. Past these, its properties' own declarations are read.
const MAX_CANDIDATES = 8;
const MAX_INNER_VARIANTS = 8;

class Endless extends Error {}

/** Reads types into drafts. Each object and list is read once per program, for all its tools. */
export class Reader {
  readonly syntax: Syntax;
  readonly tagger: Tagger;
  readonly classify: (type: Type) => View;
  /** By how they were written, which is the same for all plain objects, and then by type. */
  readonly #containers = new Map<string, Map<Type, Shape>>();
  /** For each object that is being read, the variants of it that were begun inside it. */
  readonly #innerVariants = new Map<Type, number>();
  #trail: Step[] = [];
  #count = 0;

  constructor(readonly context: Context) {
    this.tagger = new Tagger(context);
    this.syntax = new Syntax(context, this.tagger);
    this.classify = createClassifier(context);
  }

  membersOf(type: Type): readonly Type[] {
    return membersOf(this.context, type);
  }

  readRoot(position: Position): Shape | Finding {
    this.#trail = [];
    this.#count = 0;
    try {
      return readValue(this, position);
    } catch (error) {
      if (!(error instanceof Endless)) throw error;
      // Some of them are half read.
      this.#containers.clear();
      this.#innerVariants.clear();
      const steps = this.#trail.slice(0, MAX_DEPTH);
      const site = steps.findLast((step) => step?.site)?.site;
      return {
        fault: faults.tooDeep(MAX_DEPTH),
        path: steps.map((step) => step?.name ?? ELEMENT),
        site,
      };
    }
  }

  inside(step: Step, position: Position): Shape {
    if (this.#trail.push(step) > MAX_WALK_DEPTH) throw new Endless();
    const shape = readValue(this, position);
    this.#trail.pop();
    return shape;
  }

  container(
    type: Type,
    view: Extract<View, { kind: "list" | "object" }>,
    written: readonly Leaf[],
    inLibrary: boolean,
  ): Shape {
    const leaves =
      view.kind === "list" ? this.#listLeaves(type, written) : this.#objectLeaves(view, written);
    const isPlain = view.kind === "object" && leaves.every(({ scope }) => scope.size === 0);
    const key = `${Number(inLibrary)} ${isPlain ? "" : mapEach(leaves, (leaf) => this.syntax.keys.ofLeaf(leaf)).join()}`;
    const alike = this.#containers.get(key) ?? new Map<Type, Shape>();
    const known = alike.get(type);
    if (known) return known;
    const inner = this.#innerVariants.get(type);
    if (view.kind === "object" && !isPlain && inner !== undefined && inner >= MAX_INNER_VARIANTS)
      return this.container(type, view, [], inLibrary);
    if (++this.#count > MAX_CONTAINERS) throw new Endless();

    // Filled in afterwards, so that a cycle can point at it. Until then only its kind is known.
    const shape =
      view.kind === "object"
        ? emptyObject()
        : ({ kind: view.list.flags ? "tuple" : "array" } as Shape);
    this.#containers.set(key, alike.set(type, shape));
    if (view.kind === "list") Object.assign(shape, readList(this, view.list, leaves, inLibrary));
    else if (shape.kind === "object") {
      this.#innerVariants.set(type, (inner ?? -1) + 1);
      new ObjectReader(this, { type, view, leaves, inLibrary }).readInto(shape);
      if (inner === undefined) this.#innerVariants.delete(type);
    }
    return shape;
  }

  /** For an interface that extends `Array`, the element was written in its base. */
  #listLeaves(type: Type, written: readonly Leaf[]): Leaf[] {
    const lists = written.filter((leaf) => leaf.kind === "list");
    const { compiler } = this.context;
    if (lists.length > 0 || compiler.listOf(type)) return lists;
    const own = this.#objectLeaves(
      { declarations: compiler.symbolOf(type)?.declarations ?? [] },
      written,
    );
    return this.syntax.members.lendersOf(own).filter((leaf) => leaf.kind === "list");
  }

  /** The same wherever a plain interface is used, so that it is read once. */
  #objectLeaves(
    { declarations }: { declarations: readonly Leaf["node"][] },
    written: readonly Leaf[],
  ): Leaf[] {
    const plain = (node: Leaf["node"]): Leaf => ({
      node,
      scope: NO_SCOPE,
      kind: "object",
      declarations: [node],
    });
    if (written.every(({ scope }) => scope.size === 0)) return mapEach(declarations, plain);
    return declarations.flatMap((node): Leaf[] => {
      const generic = written.filter(
        (leaf) => leaf.kind === "object" && leaf.scope.size > 0 && leaf.declarations.includes(node),
      );
      const distinct = new Map(generic.map((leaf) => [this.syntax.keys.ofLeaf(leaf), leaf]));
      const isMapped = node.kind === this.context.compiler.SyntaxKind.MappedType;
      const isTooMany = isMapped && distinct.size > MAX_CANDIDATES + declarations.length;
      return distinct.size === 0 || isTooMany ? [plain(node)] : [...distinct.values()];
    });
  }
}

// A second program, in which every tagged declaration's type has a marker. Where a type is computed,
// its counterpart there shows which tags the checker carried into it.

import type { Compiler, Node, Type } from "../../compiler/compiler.js";
import { flatMapEach, mapEach } from "../../model/map-each.js";
import { createClassifier, isTemplate, type Classify, type Lens, type View } from "../classify.js";
import { Context, memoize } from "../context.js";
import { MARKERS_FILE, markersOn, type Marker, type Style } from "./markers.js";
import { createPrinter } from "./print.js";
import type { MarkedText, Tagged } from "./text.js";

/** One member of a counterpart, and the tagged declarations that it came through, innermost first. */
export interface Variant {
  program: MarkedProgram;
  type: Type;
  view: View;
  aliases: Node[];
}

/** How far into objects to look, to tell a union's members apart. */
const MAX_PRINT_DEPTH = 6;

export class MarkedProgram {
  readonly compiler: Compiler;
  readonly classify: Classify;
  readonly context: Context;
  readonly #print: ReturnType<typeof createPrinter>;
  readonly #printOriginal: ReturnType<typeof createPrinter>;
  readonly #markersOn = memoize((type: Type): Marker[] => markersOn(this.context, type));

  constructor(
    original: Lens,
    readonly text: MarkedText,
    readonly tagged: readonly Tagged[] = [],
    readonly style?: Style,
  ) {
    const { context, direction } = original;
    this.compiler = text.compiler;
    this.context = new Context(this.compiler, { ...context.options, types: "full" }, context);
    this.classify = createClassifier(this.context, direction, (type) => this.#unmarked(type));
    this.#print = createPrinter({ direction, context: this.context, classify: this.classify });
    this.#printOriginal = createPrinter(original);
  }

  membersOf(type: Type | undefined): readonly Type[] | undefined {
    return type && this.context.membersOf(type);
  }

  /** The members of what a mapped type takes its keys from, where it has no other source for them. */
  keysOf(type: Type): readonly Type[] | undefined {
    const [node] = this.classify(type).declarations ?? [];
    const isMapped =
      type.flags & this.compiler.TypeFlags.Object &&
      this.context.is(node, "MappedType") &&
      !node.nameType;
    return isMapped ? this.membersOf(this.compiler.keysOf(type)) : undefined;
  }

  readonly membersAt = memoize((node: Node): readonly Type[] | undefined => {
    const own = this.text.nodeFor(node);
    return this.membersOf(own && this.compiler.typeAt(own));
  });

  awaitedAt(node: Node): Type[] | undefined {
    return this.membersAt(node)?.flatMap((each) =>
      this.context.membersOf(this.compiler.awaited(each)),
    );
  }

  /**
   * What one member of a union has become. It may be several, as `Small | Large` is one `number`.
   * None means that a marker changed what was computed.
   */
  variantsOf(
    type: Type,
    view: View,
    siblings: readonly Type[],
    counterpart: readonly Type[],
  ): Variant[] {
    let types = counterpart.filter((each) =>
      this.#viewsOf(each).some((own) => this.#isLike(own, view)),
    );
    if (view.kind === "list") types = types.filter((each) => !this.#hasSpreadList(each));
    if (view.kind === "list" || view.kind === "object") {
      let rivals = siblings;
      for (let depth = 0; depth <= MAX_PRINT_DEPTH; depth++) {
        const print = this.#printOriginal(type, depth);
        types = types.filter((each) => this.#print(each, depth) === print);
        rivals = rivals.filter((each) => this.#printOriginal(each, depth) === print);
        if (types.length === 0 || (types.length === 1 && rivals.length === 1)) break;
      }
    }
    const hasStandIn = ["literal", "bigint", "unsupported"].includes(view.kind);
    const markers = hasStandIn ? counterpart.flatMap(this.#markersOn) : [];
    const own = markers.filter((each) => this.#standsFor(each, view));
    const standIns = this.#declarations(own, "is");
    return flatMapEach(types, (each) => this.#variants(each, this.classify(each), standIns));
  }

  #variants(own: Type, view: View, outer: readonly Node[] = []): Variant[] {
    const type = view.standsFor ?? own;
    const chains = mapEach(this.#chainsOf(own), (inner) => [...inner, ...outer]);
    return mapEach(chains, (aliases) => ({ program: this, type, view, aliases }));
  }

  /** The members that the checker merged into a plain `string` or `number`, as it does `Email | ""`. */
  narrowMembersOf(counterpart: readonly Type[]): Variant[] {
    const isNarrow = (view: View): boolean => view.kind === "literal" || isTemplate(view);
    return counterpart.flatMap((type) =>
      this.#viewsOf(type)
        .filter(isNarrow)
        .flatMap((view) => this.#variants(type, view)),
    );
  }

  /** The tagged lists of which this type is an element, and so carries the marker. */
  listsBehind(node: Node): Node[] {
    return this.#listsOf(this.membersAt(node) ?? []);
  }

  #listsOf(members: readonly Type[]): Node[] {
    return this.#declarations(members.flatMap(this.#markersOn), "in");
  }

  /** Whether a tagged type is only a part of this string, as in `${Slug}/edit`. */
  isInText(type: Type): boolean {
    const { TypeFlags } = this.compiler;
    if (type.flags & TypeFlags.Intersection)
      return this.compiler.partsOf(type).some((part) => this.isInText(part));
    const isText = type.flags & (TypeFlags.TemplateLiteral | TypeFlags.StringMapping);
    if (!isText || this.#unmarked(type)) return false;
    return this.#markersOn(type).some(({ role }) => role === "as");
  }

  /** A string's marker took the place of whatever templates its declaration has. */
  readonly #viewsOf: (type: Type) => View[] = memoize((type) => {
    const isText = type.flags & this.compiler.TypeFlags.TemplateLiteral && this.#unmarked(type);
    const replaced = isText
      ? this.#markersOn(type).flatMap((marker) => this.#replacedBy(marker, "string"))
      : [];
    return replaced.length > 0 ? replaced.flatMap(this.#viewsOf) : [this.classify(type)];
  });

  #isLike(marked: View, view: View): boolean {
    if (view.kind === "literal") return marked.kind === "literal" && marked.value === view.value;
    if (view.kind === "any") return marked.kind === "any" || marked.kind === "unknown";
    if (marked.kind !== view.kind) return false;
    // A mapping keeps a brand, as a property, and loses any other marker.
    if (marked.isMappedOver && marked.kind !== "date" && this.style !== "brands") return false;
    if (marked.kind !== "string" || view.kind !== "string") return true;

    return JSON.stringify(marked.templates) === JSON.stringify(view.templates);
  }

  /** What a marker stands for, if this type is one and nothing else. */
  #unmarked(type: Type): View | undefined {
    const { compiler } = this;
    const { TypeFlags } = compiler;
    if (type.flags & TypeFlags.Object) {
      const file = compiler.symbolOf(type)?.declarations[0]?.getSourceFile();
      const isBrand = file?.fileName.endsWith(MARKERS_FILE) && this.#markersOn(type).length > 0;
      return isBrand && compiler.propertiesOf(type).length === 1 ? { kind: "unknown" } : undefined;
    }
    const mayBe =
      type.flags & (TypeFlags.Enum | TypeFlags.StringLiteral | TypeFlags.TemplateLiteral);
    const [marker] = mayBe ? this.#markersOn(type) : [];
    if (!marker) return undefined;
    if (type.flags & TypeFlags.TemplateLiteral) {
      const [part, ...others] = compiler.partsOf(type);
      const isAlone = others.length === 0 && compiler.textsOf(type).join("") === "";
      const isWhole = isAlone && (part as Type).flags & TypeFlags.Intersection;
      return isWhole ? { kind: "string", templates: [] } : undefined;
    }
    return marker.role === "as" ? { kind: "number", templates: [] } : { kind: "never" };
  }

  /** In `[...Names, number]`, a tagged list is only a part of this one, to which its bounds do not apply. */
  #hasSpreadList(type: Type): boolean {
    const view = this.classify(type);
    const elements = view.kind === "list" ? view.list.elements : [];
    const lists = mapEach(elements, (each) => this.#listsOf(this.context.membersOf(each)));
    return lists.flat().some((list) => !lists.every((own) => own.includes(list)));
  }

  /** A stand-in is beside all of a union's literals, and stands only for its own declaration's. */
  #standsFor({ index, role }: Marker, literal: View): boolean {
    if (role !== "is") return false;
    const { target, isValue } = this.tagged[index] as Tagged;
    if (isValue || this.context.isGeneric(target)) return true;
    return (this.membersAt(target) ?? []).some((each) =>
      this.#isLike(this.classify(each), literal),
    );
  }

  #replacedBy({ index, role }: Marker, kind: View["kind"]): Type[] {
    const { target, isGeneric } = this.tagged[index] as Tagged;
    if (role !== "as" || isGeneric) return [];
    return (this.membersAt(target) ?? []).filter((each) => this.classify(each).kind === kind);
  }

  #declarations(markers: readonly Marker[], role: Marker["role"]): Node[] {
    const own = markers.filter((marker) => marker.role === role);
    return [...new Set(mapEach(own, ({ index }) => (this.tagged[index] as Tagged).declaration))];
  }

  /** A primitive's marker replaced those of its declaration's own type, which may be a union. */
  readonly #chainsOf: (type: Type) => Node[][] = memoize((type) => {
    const { TypeFlags } = this.compiler;
    const view = this.classify(type);
    const own = this.#declarations(this.#markersOn(type), "as");
    if (view.kind === "list") {
      const elements = view.list.elements.flatMap((each) => this.context.membersOf(each));
      return [[...this.#listsOf(elements), ...own]];
    }
    const parts = type.flags & TypeFlags.Intersection ? this.compiler.partsOf(type) : [type];
    const primitives = parts.filter(
      ({ flags }) => flags & (TypeFlags.Enum | TypeFlags.TemplateLiteral),
    );
    let chains = [own];
    for (const marker of primitives.flatMap(this.#markersOn)) {
      const inner = this.#replacedBy(marker, view.kind).flatMap(this.#chainsOf);
      if (inner[0])
        chains = inner.flatMap((before) => chains.map((after) => [...before, ...after]));
    }
    return chains;
  });
}

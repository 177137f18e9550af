// A second program, in which every tagged declaration's type has a marker. Where a type is computed,
// its counterpart there shows which tags the checker carried into it.

import type ts from "typescript";
import type { Compiler, Node, SourceFile, Type } from "../../compiler/compiler.js";
import { forEachDescendant } from "../../compiler/syntax.js";
import type { Direction } from "../../model/shape.js";
import { createClassifier, type Classify, type View } from "../classify.js";
import { Context, memoize } from "../context.js";
import { markerNamed, MARKERS_FILE, markersOn, type Marker, type Style } from "./markers.js";
import { startOf, type Insertion, type MarkedText, type Tagged } from "./text.js";

/** One member of a counterpart, and the tagged declarations that it came through, innermost first. */
export interface Variant {
  program: MarkedProgram;
  type: Type;
  view: View;
  aliases: Node[];
}

/** How far into objects to look, to tell a union's members apart. */
const MAX_PRINT_DEPTH = 6;

/** A type's structure to some depth, without markers and what they change. */
function createPrinter(
  context: Context,
  classify: Classify,
): (type: Type, depth: number) => string {
  const { compiler } = context;
  const printsOf = memoize((_: Type): string[] => []);

  function printUnion(type: Type, depth: number): string {
    const members = context.membersOf(type).map((member) => ({ member, view: classify(member) }));
    const kinds = new Set<string>(members.map(({ view }) => view.kind));
    const kept = members.filter(
      ({ view }) =>
        view.kind !== "undefined" &&
        view.kind !== "never" &&
        !(view.kind === "literal" && kinds.has(typeof view.value)),
    );
    return [...new Set(kept.map(({ member }) => print(member, depth)))].sort().join("|");
  }

  function printOwn(given: Type, depth: number): string {
    const view = classify(given);
    const type = view.standsFor ?? given;
    const inside = (child: () => Type): string => (depth > 0 ? printUnion(child(), depth - 1) : "");
    if (view.kind === "literal") return JSON.stringify(view.value);
    if (view.kind === "list")
      return `[${view.list.elements.map((each) => inside(() => each)).join()}]`;
    if (view.kind !== "object") return view.kind === "any" ? "unknown" : view.kind;
    const members = compiler
      .propertiesOf(type)
      .filter(({ name }) => !markerNamed(name))
      .map((property) => `${property.hasSymbolKey ? "" : property.name}:${inside(property.type)}`);
    const indexes = compiler.indexSignaturesOf(type).map(({ value }) => inside(() => value));
    // A marker on keys can turn their literals into properties, so a record is known by its values.
    return `{${[...new Set(indexes.length > 0 && depth === 0 ? ["*"] : [...members, ...indexes])].sort().join()}}`;
  }

  function print(type: Type, depth: number): string {
    return (printsOf(type)[depth] ??= String(context.idOf(printOwn(type, depth))));
  }
  return print;
}

export class MarkedProgram {
  readonly compiler: Compiler;
  readonly classify: Classify;
  readonly context: Context;
  readonly #insertions: ReadonlyMap<SourceFile, Insertion[]>;
  readonly #tagged: readonly Tagged[];
  readonly #style: Style | undefined;
  readonly #print: ReturnType<typeof createPrinter>;
  readonly #printOriginal: ReturnType<typeof createPrinter>;
  readonly #markersOn = memoize((type: Type): Marker[] => markersOn(this.compiler, type));

  constructor(
    original: Context,
    classifyOriginal: Classify,
    direction: Direction,
    { compiler, insertions, tagged, style }: MarkedText,
  ) {
    this.compiler = compiler;
    this.#insertions = insertions;
    this.#tagged = tagged;
    this.#style = style;
    this.context = new Context(this.compiler, { ...original.options, types: "full" }, original);
    this.classify = createClassifier(this.context, direction, (type) => this.#unmarked(type));
    this.#print = createPrinter(this.context, this.classify);
    this.#printOriginal = createPrinter(original, classifyOriginal);
  }

  membersOf(type: Type | undefined): readonly Type[] | undefined {
    return type && this.context.membersOf(type);
  }

  /** The members of what a mapped type takes its keys from, where it has no other source for them. */
  keysOf(type: Type): readonly Type[] | undefined {
    const { compiler } = this;
    const node = compiler.symbolOf(type)?.declarations[0] as ts.MappedTypeNode | undefined;
    const isMapped =
      type.flags & compiler.TypeFlags.Object &&
      node?.kind === compiler.SyntaxKind.MappedType &&
      !node.nameType;
    return isMapped ? this.membersOf(compiler.keysOf(type)) : undefined;
  }

  /** The same node in the marked text. */
  nodeFor(node: Node): Node | undefined {
    const file = node.getSourceFile();
    const insertions = this.#insertions.get(file) ?? [];
    const moved = (offset: number): number =>
      insertions.reduce(
        (sum, { position, text }) => sum + (position <= offset ? text.length : 0),
        offset,
      );
    const [first, last] = [moved(startOf(node)), moved(node.end - 1)];
    let found: Node | undefined;
    forEachDescendant(this.compiler.sourceFile(file.fileName) as Node, (each) => {
      const covers = each.pos <= first && last < each.end;
      if (covers && each.kind === node.kind) found = each;
      return covers;
    });
    return found;
  }

  readonly membersAt = memoize((node: Node): readonly Type[] | undefined => {
    const own = this.nodeFor(node);
    return this.membersOf(own && this.compiler.typeAt(own));
  });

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
    const standIns =
      view.kind === "literal" || view.kind === "bigint" || view.kind === "unsupported"
        ? this.#declarations(
            counterpart.flatMap(this.#markersOn).filter((marker) => this.#standsFor(marker, view)),
            "is",
          )
        : [];
    return types.flatMap((each) =>
      this.#chainsOf(each).map((aliases) => ({
        program: this,
        type: this.classify(each).standsFor ?? each,
        view: this.classify(each),
        aliases: [...aliases, ...standIns],
      })),
    );
  }

  /** The members that the checker merged into a plain `string` or `number`, as it does `Email | ""`. */
  narrowMembersOf(counterpart: readonly Type[]): Variant[] {
    return counterpart.flatMap((type) => {
      const views = this.#viewsOf(type).filter(
        (view) => view.kind === "literal" || (view.kind === "string" && view.templates.length > 0),
      );
      return views.flatMap((view) =>
        this.#chainsOf(type).map((aliases) => ({ program: this, type, view, aliases })),
      );
    });
  }

  /** The tagged lists of which this type is an element, and so carries the marker. */
  listsBehind(node: Node): Node[] {
    return this.#declarations((this.membersAt(node) ?? []).flatMap(this.#markersOn), "in");
  }

  /** Whether a tagged type is only a part of this string, as in `${Slug}/edit`. */
  hasTaggedPlaceholder(type: Type): boolean {
    const { TypeFlags } = this.compiler;
    if (type.flags & TypeFlags.Intersection)
      return this.compiler.partsOf(type).some((part) => this.hasTaggedPlaceholder(part));
    const isTemplate = type.flags & (TypeFlags.TemplateLiteral | TypeFlags.StringMapping);
    return (
      Boolean(isTemplate) &&
      !this.#unmarked(type) &&
      this.#markersOn(type).some(({ role }) => role === "as")
    );
  }

  /** A string's marker took the place of whatever templates its declaration has. */
  readonly #viewsOf: (type: Type) => View[] = memoize((type) => {
    const isText = type.flags & this.compiler.TypeFlags.TemplateLiteral && this.#unmarked(type);
    const replaced = isText
      ? this.#markersOn(type).flatMap((marker) => this.#replacedBy(marker, "string"))
      : [];
    return replaced.length > 0
      ? replaced.flatMap((each) => this.#viewsOf(each))
      : [this.classify(type)];
  });

  #isLike(marked: View, view: View): boolean {
    if (view.kind === "literal") return marked.kind === "literal" && marked.value === view.value;
    if (view.kind === "any") return marked.kind === "any" || marked.kind === "unknown";
    if (marked.kind !== view.kind) return false;
    // A mapping keeps a brand, as a property, and loses any other marker.
    if (marked.isMappedOver && marked.kind !== "date" && this.#style !== "brands") return false;
    if (marked.kind !== "string" || view.kind !== "string") return true;
    return JSON.stringify(marked.templates) === JSON.stringify(view.templates);
  }

  /** What a marker stands for, if this type is one and nothing else. */
  #unmarked(type: Type): View | undefined {
    const { compiler } = this;
    const { TypeFlags } = compiler;
    if (type.flags & TypeFlags.Object) {
      const isBrand = compiler
        .symbolOf(type)
        ?.declarations[0]?.getSourceFile()
        .fileName.endsWith(MARKERS_FILE);
      return isBrand && this.#markersOn(type).length > 0 && compiler.propertiesOf(type).length === 1
        ? { kind: "unknown" }
        : undefined;
    }
    const mayBe =
      type.flags & (TypeFlags.Enum | TypeFlags.StringLiteral | TypeFlags.TemplateLiteral);
    const [marker] = mayBe ? this.#markersOn(type) : [];
    if (!marker) return undefined;
    if (type.flags & TypeFlags.TemplateLiteral) {
      const [part, ...others] = compiler.partsOf(type);
      const isWhole =
        others.length === 0 &&
        compiler.textsOf(type).join("") === "" &&
        (part as Type).flags & TypeFlags.Intersection;
      return isWhole ? { kind: "string", templates: [] } : undefined;
    }
    return marker.role === "as" ? { kind: "number", templates: [] } : { kind: "never" };
  }

  /** In `[...Names, number]`, a tagged list is only a part of this one, to which its bounds do not apply. */
  #hasSpreadList(type: Type): boolean {
    const view = this.classify(type);
    const lists = (view.kind === "list" ? view.list.elements : []).map((element) =>
      this.#declarations(this.context.membersOf(element).flatMap(this.#markersOn), "in"),
    );
    return lists.flat().some((list) => !lists.every((own) => own.includes(list)));
  }

  /** A stand-in is beside all of a union's literals, and stands only for its own declaration's. */
  #standsFor({ index, role }: Marker, literal: View): boolean {
    if (role !== "is") return false;
    const { target, isValue } = this.#tagged[index] as Tagged;
    if (isValue || this.context.isGeneric(target)) return true;
    return (this.membersAt(target) ?? []).some((each) =>
      this.#isLike(this.classify(each), literal),
    );
  }

  #replacedBy({ index, role }: Marker, kind: View["kind"]): Type[] {
    const { target, isGeneric } = this.#tagged[index] as Tagged;
    if (role !== "as" || isGeneric) return [];
    return (this.membersAt(target) ?? []).filter((each) => this.classify(each).kind === kind);
  }

  #declarations(markers: readonly Marker[], role: Marker["role"]): Node[] {
    const own = markers.filter((marker) => marker.role === role);
    return [...new Set(own.map(({ index }) => (this.#tagged[index] as Tagged).declaration))];
  }

  /** A primitive's marker replaced those of its declaration's own type, which may be a union. */
  readonly #chainsOf: (type: Type) => Node[][] = memoize((type) => {
    const { TypeFlags } = this.compiler;
    const view = this.classify(type);
    const markers = this.#markersOn(type);
    const own = this.#declarations(markers, "as");
    if (view.kind === "list") {
      const elements = view.list.elements.flatMap((each) => this.context.membersOf(each));
      return [[...this.#declarations(elements.flatMap(this.#markersOn), "in"), ...own]];
    }
    const primitives = (
      type.flags & TypeFlags.Intersection ? this.compiler.partsOf(type) : [type]
    ).filter((part) => part.flags & (TypeFlags.Enum | TypeFlags.TemplateLiteral));
    return primitives.flatMap(this.#markersOn).reduce(
      (chains, marker) => {
        const inner = this.#replacedBy(marker, view.kind).flatMap(this.#chainsOf);
        return inner.length > 0
          ? inner.flatMap((before) => chains.map((after) => [...before, ...after]))
          : chains;
      },
      [own],
    );
  });
}

// Finds out how each member of a type came to its position, and so which comments apply to it.
// Every way out of here has the tags from plain syntax, has them from the marked program, has
// shown that there are none, or gives a fault.

import type { Node, Type } from "../compiler/compiler.js";
import { flatMapEach, mapEach } from "../model/map-each.js";
import { UNRANKED } from "../model/members.js";
import { faults, type Fault } from "../model/problems.js";
import { isTemplate, type View } from "./classify.js";
import type { MarkedProgram, Variant } from "./marked/program.js";
import type { Member, Position, ValueReader } from "./position.js";
import {
  fits,
  isComputed,
  operandsOf,
  sharedAliases,
  through,
  type Constituent,
} from "./written/constituent.js";

export class Provenance {
  /** Whether the marked program, and not the syntax, says which tags reach the position. */
  readonly isComputed: boolean;
  /** Where it is computed, the type arguments that went into it join its hints. */
  readonly written: readonly Constituent[];
  readonly #typeArguments: readonly Node[];
  readonly #isForeign: boolean;

  constructor(
    readonly reader: ValueReader,
    readonly position: Position,
  ) {
    const { context, walker } = reader;
    const unknowns = position.written.filter(isComputed);
    this.isComputed = unknowns.length > 0;
    this.written = position.written;
    this.#typeArguments = position.typeArguments ?? [];
    this.#isForeign = position.inLibrary || position.isMadeByPackage === true;
    if (!this.isComputed) return;

    if (unknowns.some(({ typeArguments }) => typeArguments.length > 0))
      this.#typeArguments = [...new Set(unknowns.flatMap((each) => each.typeArguments))];
    this.#isForeign ||= unknowns.some(({ aliases }) => aliases.some(context.isInPackage));
    const exact = mapEach(unknowns, ({ operands }) =>
      walker.argumentFor(operands[0]?.node, this.#typeArguments),
    );
    const hints = walker.hintsFrom(exact.every(Boolean) ? (exact as Node[]) : this.#typeArguments);
    // An alias of the computed type, as in `type Open = Exclude<State, "done">`, is around its hints too.
    const around = through(hints, sharedAliases(unknowns));
    this.written = this.written.toSpliced(this.written.findIndex(isComputed), 0, ...around);
  }

  /** One member of the checker's union may stand for several: `Small | Large` is `number`. */
  membersFor(type: Type, view: View): Member[] | Fault {
    let fitting = this.written.filter((each) => fits(each, type, view));
    let isExact = fitting.length > 0;
    if (fitting.length > 1 && view.kind === "literal") {
      const spelledOut = fitting.filter(({ operands }) =>
        operands.some(({ kind }) => kind === "literal"),
      );
      if (spelledOut.length > 0) fitting = spelledOut;
    } else if (
      fitting.length > 1 &&
      (view.kind === "list" || view.kind === "object" || isTemplate(view))
    ) {
      // Where several fit and none is known to be its own, they are no more than hints.
      const own = fitting.filter(({ member }) => member && this.#isTypeOf(member, type, view));
      isExact = own.length > 0;
      if (isExact) fitting = own;
    }
    if (this.isComputed || !isExact) return this.#computedMembers(type, view, fitting);
    return mapEach(fitting, (each) => this.#member(type, view, each, each.aliases));
  }

  /** The literals and templates that the checker may have merged away, as it reduces `Email | ""` to `string`. */
  narrowMembers(): Member[] {
    const { context, classify, marking, direction } = this.reader;
    const { position, written } = this;
    const isThere = (each: MarkedProgram): MarkedProgram[] =>
      position.counterpart(each)?.length ? [each] : [];
    const program = this.isComputed && marking.ask(direction, isThere)?.[0];
    if (program)
      return program.narrowMembersOf(position.counterpart(program) ?? []).map((variant) => {
        const hints = written.filter((each) => fits(each, variant.type, variant.view));
        return this.#fromVariant(variant.type, variant.view, hints, variant);
      });
    return written.flatMap((own) => {
      const [operand, ...brands] = own.operands;
      if (brands.some(({ kind }) => kind !== "object")) return [];
      if (operand?.kind === "literal")
        return this.#member(position.members[0] as Type, operand, own, []);
      if (operand?.kind !== "template") return [];
      const types = context.membersOf(context.compiler.typeAt(operand.node));
      return types.map((each) => this.#member(each, classify(each), own, own.aliases));
    });
  }

  #isTypeOf(node: Node, type: Type, view: View): boolean {
    const { context } = this.reader;
    const parts = view.kind === "object" ? [type, ...view.parts] : [type];
    return context.membersOf(context.compiler.typeAt(node)).some((each) => parts.includes(each));
  }

  #computedMembers(type: Type, view: View, hints: readonly Constituent[]): Member[] | Fault {
    const { reader, position } = this;
    const { direction, marking } = reader;
    const { kind } = view;
    // Only the declaration can tell that it was no template or literal.
    const isUnclear = view.isMappedOver && kind !== "date" && direction === "input";
    if (isUnclear && !operandsOf(hints).some((each) => each.kind === kind))
      return faults.inexpressible(`a branded ${kind} that a mapped type has taken apart`);

    const canHaveRules =
      kind === "string" ||
      kind === "number" ||
      kind === "list" ||
      (kind === "object" && !reader.isClosed(view));
    const canBeHidden =
      kind !== "null" && (position.role !== "root" || position.members.length > 1);
    const variants =
      !position.isUntagged &&
      (canHaveRules || (canBeHidden && marking.marksAnyType())) &&
      marking.ask(direction, (program) => this.#variantsIn(program, type, view));

    // What has no JSON form is reported as such, or left out.
    if (!variants || (variants.length === 0 && kind === "unsupported")) {
      const member = this.#member(type, view, hints[0], this.#proseOf(hints));
      member.isComputed = true;
      return [member];
    }
    if (variants.length === 0) return faults.untraceableTag("in a way that cannot be followed");
    if (direction !== "result" && variants.some((each) => each.program.isInText(each.type)))
      return faults.untraceableTag("that is only a part of its text");
    return mapEach(variants, (each) => this.#fromVariant(type, view, hints, each));
  }

  #variantsIn(program: MarkedProgram, type: Type, view: View): Variant[] {
    const { members, counterpart } = this.position;
    return program.variantsOf(type, view, members, counterpart(program) ?? []);
  }

  #fromVariant(type: Type, view: View, hints: readonly Constituent[], variant: Variant): Member {
    const lists = this.#listsTakenApart(hints, variant);
    const tagged = variant.aliases.filter(
      (alias) => !this.position.own?.includes(alias) && !lists.includes(alias),
    );
    // A hint that agrees on the tags also knows the aliases that have only prose.
    const agreeing = hints.filter(({ aliases }) => {
      const own = aliases.filter((alias) => this.#isCarried(alias));
      return own.length === tagged.length && own.every((alias) => tagged.includes(alias));
    });
    const aliases = agreeing[0] ? sharedAliases(agreeing) : [...tagged, ...this.#proseOf([])];
    return this.#member(type, view, agreeing[0] ?? hints[0], aliases, variant);
  }

  /**
   * A list's marker is on its elements, so `Names[number][]` has that of `Names`, though it is a new
   * list. This gives the tagged lists whose elements are written here on their own.
   */
  #listsTakenApart(hints: readonly Constituent[], { program, view, aliases }: Variant): Node[] {
    if (view.kind !== "list" || aliases.length === 0) return [];
    const { context } = this.reader;
    const elements = operandsOf(hints).flatMap((each) =>
      each.kind === "list" ? each.elements : [],
    );
    const lists = elements.some(({ indexType }) => context.is(indexType, "NumberKeyword"))
      ? aliases
      : [...elements, ...this.#typeArguments]
          .filter((node) => !context.isGeneric(node))
          .flatMap((node) => program.listsBehind(node));
    return lists.filter((list) => !hints.some((hint) => hint.aliases.includes(list)));
  }

  /** Whether a marker follows it, so that a hint is no evidence of it. */
  #isCarried(alias: Node): boolean {
    const { context, comments, walker } = this.reader;
    if (comments.hasTags(alias)) return true;
    return walker.derivations.at(alias) !== undefined && context.ownerOf(alias) === "user";
  }

  /** Prose is taken from hints as far as they all have it, or else from the computed type's own aliases. */
  #proseOf(hints: readonly Constituent[]): Node[] {
    const shared = sharedAliases(hints.length > 0 ? hints : this.written.filter(isComputed));
    return shared.filter((alias) => !this.#isCarried(alias));
  }

  /** The interface, class or alias that declares an object type. The checker keeps these itself. */
  #declaringAliases(view: View): Node[] {
    const { context, comments } = this.reader;
    const isSole =
      view.kind === "object" && view.parts.length === 1 && context.options.types === "full";
    const counts = isSole ? comments.isCommented : comments.hasTags;
    return flatMapEach(view.declarations ?? [], (declaration) => {
      const node = context.declaringNameOf(declaration);
      return node && counts(node) && !context.isStandard(node) ? [node] : [];
    });
  }

  /** Its own, or else those from around it, if it can depend on them. They never pile up along a path. */
  #typeArgumentsFor(written: Constituent | undefined): readonly Node[] | undefined {
    if (written?.typeArguments.length) return written.typeArguments;
    if (this.#typeArguments.length === 0) return undefined;
    const isConcrete = written?.operands.every(
      ({ kind, node }) => kind !== "computed" && !this.reader.context.isGeneric(node),
    );
    return isConcrete ? undefined : this.#typeArguments;
  }

  #member(
    type: Type,
    view: View,
    written: Constituent | undefined,
    aliases: readonly Node[],
    variant?: Variant,
  ): Member {
    const { context } = this.reader;
    const { inLibrary, field, isUntagged, withheld } = this.position;
    const operands = written?.operands ?? [];
    const [first] = operands;
    const isContainer = view.kind === "object" || view.kind === "list";
    const known = operands.filter(({ kind }) => kind !== "computed");
    const places = written ? mapEach(known, ({ node }) => node) : (view.declarations ?? []);
    const isInPackage = places.length > 0 && places.every(context.isInPackage);
    // A package's helper does not make the user's own `bigint` the package's.
    const isOwnFault =
      (view.kind === "unsupported" || view.kind === "bigint") &&
      first?.kind === "other" &&
      !context.isTolerated(first.node);
    const isInForeignUnion = written
      ? written.member !== undefined &&
        (context.isInPackage(written.member) || context.isGenerated(written.member))
      : isInPackage;
    return {
      type: view.standsFor ?? type,
      view,
      aliases: isContainer ? [...new Set([...this.#declaringAliases(view), ...aliases])] : aliases,
      operands,
      rank: written && view.kind !== "null" ? this.written.indexOf(written) : UNRANKED,
      isDispensable: !isOwnFault && (this.#isForeign || isInForeignUnion),
      isComputed: variant !== undefined || first?.kind === "derived",
      inLibrary: inLibrary || isInPackage,
      field,
      isUntagged,
      typeArguments: isContainer ? this.#typeArgumentsFor(written) : undefined,
      withheld,
      counterpart: (program) => {
        if (program === variant?.program) return variant.type;
        const variants = this.#variantsIn(program, type, view);
        return variants.length === 1 ? variants[0]?.type : undefined;
      },
    };
  }
}

// Finds out how each member of a type came to its position, and so which comments apply to it.
// Every way out of here has the tags from plain syntax, has them from the marked program, has
// shown that there are none, or gives a fault.

import type ts from "typescript";
import type { Node, Type } from "../compiler/compiler.js";
import { mapEach } from "../model/map-each.js";
import { UNRANKED } from "../model/members.js";
import { faults, type Fault } from "../model/problems.js";
import type { View } from "./classify.js";
import type { Variant } from "./marked/program.js";
import type { Member, Position, ValueReader } from "./position.js";
import { fits, isComputed, operandsOf, type Constituent } from "./written/constituent.js";

/** The interface, class or alias that declares an object type. The checker keeps these itself. */
function declaringAliases({ context, comments }: ValueReader, view: View): Node[] {
  const aliases: Node[] = [];
  const isSole =
    view.kind === "object" && view.parts.length === 1 && context.options.types === "full";
  for (const declaration of view.kind === "object" || view.kind === "list"
    ? (view.declarations ?? [])
    : []) {
    const node = context.declaringNameOf(declaration);
    if (
      node &&
      (isSole ? comments.isCommented(node) : comments.hasTags(node)) &&
      context.ownerOf(node) !== "standard library"
    )
      aliases.push(node);
  }
  return aliases;
}

/** Its own, or else those from around it, if it can depend on them. They never pile up along a path. */
function typeArgumentsFor(
  { context }: ValueReader,
  position: Position,
  written: Constituent | undefined,
): readonly Node[] | undefined {
  if (written?.typeArguments.length) return written.typeArguments;
  if (!position.typeArguments?.length) return undefined;
  const isConcrete = written?.operands.every(
    ({ kind, node }) => kind !== "computed" && !context.isGeneric(node),
  );
  return isConcrete ? undefined : position.typeArguments;
}

function memberOf(
  reader: ValueReader,
  position: Position,
  type: Type,
  view: View,
  written: Constituent | undefined,
  aliases: readonly Node[],
): Member {
  const { context } = reader;
  const operands = written?.operands ?? [];
  const places = written
    ? operands.flatMap(({ kind, node }) => (kind === "computed" ? [] : node))
    : (view.declarations ?? []);
  const isForeign = places.length > 0 && places.every((node) => context.isInPackage(node));
  // A package's helper does not make the user's own `bigint` the package's.
  const isOwnFault =
    (view.kind === "unsupported" || view.kind === "bigint") &&
    operands[0]?.kind === "other" &&
    !context.isTolerated(operands[0].node);
  const isInForeignUnion = written
    ? written.member !== undefined &&
      (context.isInPackage(written.member) || context.isGenerated(written.member))
    : isForeign;
  const declaring = declaringAliases(reader, view);
  return {
    type: view.standsFor ?? type,
    view,
    aliases: declaring.length > 0 ? [...new Set([...declaring, ...aliases])] : aliases,
    operands,
    rank: written && view.kind !== "null" ? position.written.indexOf(written) : UNRANKED,
    isDispensable:
      !isOwnFault && (position.inLibrary || position.isMadeByPackage === true || isInForeignUnion),
    isComputed: operands[0]?.kind === "derived",
    inLibrary: position.inLibrary || isForeign,
    typeArguments: typeArgumentsFor(reader, position, written),
    withheld: position.withheld,
    isSerialized: position.isSerialized,
    counterpart(program) {
      const variants = program.variantsOf(
        type,
        view,
        position.members,
        position.counterpart(program) ?? [],
      );
      return variants.length === 1 ? variants[0]?.type : undefined;
    },
  };
}

/** What was written for this member. Where several fit and none is known to be its own, that is no more than a hint. */
function writtenFor(
  { context }: ValueReader,
  type: Type,
  view: View,
  all: readonly Constituent[],
): [Constituent[], isExact: boolean] {
  let fitting = all.filter((each) => fits(each, type, view));
  if (view.kind === "literal") {
    const spelledOut = fitting.filter(({ operands }) =>
      operands.some(({ kind }) => kind === "literal"),
    );
    if (spelledOut.length > 0) fitting = spelledOut;
  }
  const needsTelling =
    view.kind === "list" ||
    view.kind === "object" ||
    (view.kind === "string" && view.templates.length > 0);
  if (!needsTelling || fitting.length < 2) return [fitting, fitting.length > 0];

  const parts = view.kind === "object" ? [type, ...view.parts] : [type];
  const own = fitting.filter(
    ({ member }) =>
      member &&
      context.membersOf(context.compiler.typeAt(member)).some((each) => parts.includes(each)),
  );
  return own.length > 0 ? [own, true] : [fitting, false];
}

/**
 * A list's marker is on its elements, so `Names[number][]` has that of `Names`, though it is a new
 * list. This gives the tagged lists whose elements are written here on their own.
 */
function listsTakenApart(
  { context }: ValueReader,
  position: Position,
  hints: readonly Constituent[],
  { program, view, aliases }: Variant,
): Node[] {
  if (view.kind !== "list") return [];
  const elements = operandsOf(hints).flatMap((each) => (each.kind === "list" ? each.elements : []));
  const isPicked = (node: Node): boolean =>
    (node as ts.IndexedAccessTypeNode).indexType?.kind ===
    context.compiler.SyntaxKind.NumberKeyword;
  const lists = elements.some(isPicked)
    ? aliases
    : [...elements, ...(position.typeArguments ?? [])]
        .filter((node) => !context.isGeneric(node))
        .flatMap((node) => program.listsBehind(node));
  return lists.filter((list) => !hints.some((hint) => hint.aliases.includes(list)));
}

function fromVariant(
  reader: ValueReader,
  position: Position,
  type: Type,
  view: View,
  hints: readonly Constituent[],
  variant: Variant,
): Member {
  const elsewhere = [...(position.own ?? []), ...listsTakenApart(reader, position, hints, variant)];
  const tagged = variant.aliases.filter((alias) => !elsewhere.includes(alias));
  // A hint that agrees on the tags also knows the aliases that have only prose.
  const agreeing = hints.filter(({ aliases }) => {
    const own = aliases.filter((alias) => isCarried(reader, alias));
    return own.length === tagged.length && own.every((alias) => tagged.includes(alias));
  });
  const aliases =
    agreeing.length > 0 ? sharedAliases(agreeing) : [...tagged, ...proseOf(reader, position, [])];
  const member = memberOf(reader, position, type, view, agreeing[0] ?? hints[0], aliases);
  return {
    ...member,
    isComputed: true,
    counterpart: (program) =>
      program === variant.program ? variant.type : member.counterpart(program),
  };
}

/** Whether a marker follows it, so that a hint is no evidence of it. */
function isCarried({ context, comments, walker }: ValueReader, alias: Node): boolean {
  const isDerived = walker.derivations.at(alias) !== undefined;
  return comments.hasTags(alias) || (isDerived && context.ownerOf(alias) === "user");
}

/** Prose is taken from hints only as far as they all have it. */
function sharedAliases(hints: readonly Constituent[]): Node[] {
  const aliases = hints[0]?.aliases ?? [];
  return aliases.filter((alias) => hints.every((each) => each.aliases.includes(alias)));
}

/** With no hint, it is that of the aliases of the computed type itself. */
function proseOf(
  reader: ValueReader,
  { written }: Position,
  hints: readonly Constituent[],
): Node[] {
  const shared = sharedAliases(hints.length > 0 ? hints : written.filter(isComputed));
  return shared.filter((alias) => !isCarried(reader, alias));
}

function computedMembers(
  reader: ValueReader,
  position: Position,
  type: Type,
  view: View,
  hints: readonly Constituent[],
): Member[] | Fault {
  const { kind } = view;
  if (view.isMappedOver && kind !== "date" && reader.direction === "input") {
    // Only the declaration can tell that it was no template or literal.
    const isDeclared = hints.some(({ operands }) => operands.some((each) => each.kind === kind));
    if (!isDeclared)
      return faults.inexpressible(`a branded ${kind} that a mapped type has taken apart`);
  }
  const canHaveRules =
    kind === "string" ||
    kind === "number" ||
    kind === "list" ||
    (kind === "object" && !reader.isClosed(view));
  const canBeHidden = kind !== "null" && (position.role !== "root" || position.members.length > 1);
  const variants =
    (canHaveRules || (canBeHidden && reader.marksAnyType())) &&
    reader.askMarked((program) =>
      program.variantsOf(type, view, position.members, position.counterpart(program) ?? []),
    );

  // What has no JSON form is reported as such, or left out.
  if (!variants || (variants.length === 0 && kind === "unsupported")) {
    const prose = proseOf(reader, position, hints);
    return [{ ...memberOf(reader, position, type, view, hints[0], prose), isComputed: true }];
  }
  if (variants.length === 0) return faults.untraceableTag("in a way that cannot be followed");
  if (
    reader.direction !== "result" &&
    variants.some((each) => each.program.hasTaggedPlaceholder(each.type))
  )
    return faults.untraceableTag("that is only a part of its text");
  return variants.map((each) => fromVariant(reader, position, type, view, hints, each));
}

/**
 * Settles, once for a position, whether its syntax or the marked program says which tags reach it.
 * Where it is computed, the type arguments that went into it join its hints.
 */
export function withProvenance({ context, walker }: ValueReader, position: Position): Position {
  const unknowns = position.written.filter(isComputed);
  if (unknowns.length === 0) return position;
  const own = [...new Set(unknowns.flatMap((each) => each.typeArguments))];
  const typeArguments = own.length > 0 ? own : (position.typeArguments ?? []);
  const written = [...position.written];
  const exact = unknowns.map(({ operands }) =>
    walker.argumentFor(operands[0]?.node, typeArguments),
  );
  const hints = walker.hintsFrom(exact.every(Boolean) ? (exact as Node[]) : typeArguments);
  // An alias of the computed type, as in `type Open = Exclude<State, "done">`, is around its hints too.
  const around = sharedAliases(unknowns);
  const within = (each: Constituent): Constituent => ({
    ...each,
    aliases: [...each.aliases, ...around],
  });
  written.splice(written.findIndex(isComputed), 0, ...hints.map(within));
  const isMadeByPackage =
    position.isMadeByPackage ||
    unknowns.some(({ aliases }) => aliases.some((alias) => context.isInPackage(alias)));
  return { ...position, isComputed: true, written, typeArguments, isMadeByPackage };
}

/** One member of the checker's union may stand for several: `Small | Large` is `number`. */
export function membersFor(
  reader: ValueReader,
  position: Position,
  type: Type,
  view: View,
): Member[] | Fault {
  const [fitting, isExact] = writtenFor(reader, type, view, position.written);
  if (position.isComputed || !isExact)
    return computedMembers(reader, position, type, view, fitting);
  return mapEach(fitting, (each) => memberOf(reader, position, type, view, each, each.aliases));
}

/** The literals and templates that the checker may have merged away, as it reduces `Email | ""` to `string`. */
export function narrowMembers(reader: ValueReader, position: Position): Member[] {
  const { context, classify } = reader;
  const [program] =
    (position.isComputed &&
      reader.askMarked((each) => (position.counterpart(each)?.length ? [each] : []))) ||
    [];
  if (program)
    return program.narrowMembersOf(position.counterpart(program) ?? []).map((variant) => {
      const hints = position.written.filter((each) => fits(each, variant.type, variant.view));
      return fromVariant(reader, position, variant.type, variant.view, hints, variant);
    });
  return position.written.flatMap((written) => {
    const [operand, ...brands] = written.operands;
    if (brands.some(({ kind }) => kind !== "object")) return [];
    const type = position.members[0] as Type;
    if (operand?.kind === "literal")
      return memberOf(
        reader,
        position,
        type,
        { kind: "literal", value: operand.value },
        written,
        [],
      );
    if (operand?.kind !== "template") return [];
    return context
      .membersOf(context.compiler.typeAt(operand.node))
      .map((each) => memberOf(reader, position, each, classify(each), written, written.aliases));
  });
}

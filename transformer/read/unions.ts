// Joins the members at one position into one shape, less those that an alias hides.

import type { Node, Type } from "../compiler/compiler.js";
import { mapEach } from "../model/map-each.js";
import { areDistinct, gatherLiterals, isOpen } from "../model/members.js";
import { faults } from "../model/problems.js";
import { flagged, type Choice, type Shape } from "../model/shape.js";
import { choicesOf, shapesOf, type Flags, type MemberChoice } from "./choices.js";
import { nameOf } from "./context.js";
import { withEnumProse } from "./legends.js";
import { narrowMembers } from "./members.js";
import type { Member, Position, ValueReader } from "./position.js";

/** What a property reads as when an alias hides it. */
export const HIDDEN: Shape = { kind: "never" };

/**
 * One member of the checker's union may have come in several ways. A primitive without tags then
 * takes all that those with tags do. Containers may differ inside.
 */
function widest({ comments }: ValueReader, members: readonly Member[]): readonly Member[] {
  const isPrimitive = ({ view, shape }: Member): boolean =>
    view.kind !== "list" && view.kind !== "object" && !shape;
  const untagged = new Map<Type, Member>();
  for (const member of members)
    if (
      isPrimitive(member) &&
      !untagged.has(member.type) &&
      !member.aliases.some(comments.constrains)
    )
      untagged.set(member.type, member);
  return members.filter((each) => !isPrimitive(each) || (untagged.get(each.type) ?? each) === each);
}

/** The aliases that stand for all of a position but its null, innermost first. */
function aliasesOfWhole(members: readonly Member[]): readonly Node[] {
  const solid = members.filter(({ view }) => view.kind !== "null");
  const aliases = solid[0]?.aliases ?? [];
  return aliases.length === 0
    ? aliases
    : aliases.filter((alias) => solid.every((each) => each.aliases.includes(alias)));
}

/** In a package, `@hidden` counts only where it can be obeyed, and on an interface it is meant for a documentation generator. */
function hides({ context, comments }: ValueReader, alias: Node, { field }: Position): boolean {
  if (!comments.hides(alias)) return false;
  return (
    !context.isTolerated(alias) ||
    (field?.isOptional === true && !("members" in alias && alias.members))
  );
}

export function readMembers(
  reader: ValueReader,
  position: Position,
  all: readonly Member[],
): Shape {
  const hasAliases = all.some(({ aliases }) => aliases.length > 0);
  const [sole] = all;
  const isContainer = sole?.view.kind === "list" || sole?.view.kind === "object";
  if (isContainer && all.length === 1 && !hasAliases && !sole.view.typiaTags)
    return plainly(shapesOf(reader, sole).map((shape) => ({ shape, rank: 0, inLibrary: false })));

  const isHidden = (alias: Node): boolean => hides(reader, alias, position);
  const whole = hasAliases ? aliasesOfWhole(all) : [];
  if (position.role !== "root" && whole.some(isHidden))
    return position.role === "property"
      ? HIDDEN
      : flagged({ kind: "unknown" }, [faults.hiddenElsewhere()]);

  const flags: Flags = [];
  const choices: MemberChoice[] = [];
  // A hidden member of a union is one that the model may not choose.
  const isOffered = ({ aliases }: Member): boolean =>
    !aliases.some((alias) => !whole.includes(alias) && isHidden(alias));
  for (const member of widest(reader, hasAliases ? all.filter(isOffered) : all))
    choices.push(...choicesOf(reader, member, flags));

  const absorbed = hasAliases ? absorbedBy(reader, position, all, choices).filter(isOffered) : [];
  for (const member of absorbed) choices.push(...choicesOf(reader, member, flags));

  const shape =
    hasAliases || !areDistinct(choices) || choices.length === 0
      ? joined(reader, position, choices, [...all, ...absorbed], whole)
      : plainly(choices);
  return flags.reduceRight((inner, flag) => flag(inner), shape);
}

/** The literals and templates that the checker merged into a primitive which has turned out to have tags. */
function absorbedBy(
  reader: ValueReader,
  position: Position,
  members: readonly Member[],
  choices: readonly Choice[],
): Member[] {
  const isNarrowed = ({ view }: Member): boolean =>
    "templates" in view &&
    view.templates.length === 0 &&
    !view.typiaTags?.length &&
    !choices.some((each) => isOpen(each, view.kind));
  const kinds: string[] = members.filter(isNarrowed).map(({ view }) => view.kind);
  if (kinds.length === 0) return [];
  return narrowMembers(reader, position).filter(({ view }) =>
    kinds.includes(view.kind === "literal" ? typeof view.value : view.kind),
  );
}

function plainly(choices: readonly Choice[], name?: string): Shape {
  if (choices.length < 2) return choices[0]?.shape ?? { kind: "never" };
  return {
    kind: "choice",
    choices: mapEach(choices, ({ shape, rank, inLibrary }) => ({ shape, rank, inLibrary })),
    name,
  };
}

/** One shape for all the choices, with each alias's prose on as much as that alias stands for. */
function joined(
  reader: ValueReader,
  position: Position,
  choices: MemberChoice[],
  members: readonly Member[],
  shared: readonly Node[],
): Shape {
  const { comments } = reader;
  // A literal that the checker merged away was reached through fewer aliases than what took it in.
  const literals = position.isComputed
    ? []
    : position.written.filter(({ operands }) => operands[0]?.kind === "literal");
  const isWide = members.some(({ view }) => "templates" in view);
  const whole = shared.filter(
    (alias) => !isWide || literals.every(({ aliases }) => aliases.includes(alias)),
  );
  const name = whole[0] && nameOf(whole[0]);

  const uses = new Map<Node, number>();
  for (const { aliases, view } of members)
    for (const alias of view.kind === "null" ? [] : aliases)
      uses.set(alias, (uses.get(alias) ?? 0) + 1);
  const gathered: MemberChoice[] =
    choices.length > 1 || choices[0]?.shape.kind === "literal"
      ? gatherLiterals(choices, name)
      : choices;
  const noted = mapEach(gathered, ({ shape, rank, inLibrary, member }): Choice => {
    const own =
      member?.aliases.filter((alias) => !whole.includes(alias) && uses.get(alias) === 1) ?? [];
    return {
      shape: shape.kind === "null" ? shape : comments.withNotes(shape, own),
      rank,
      inLibrary,
    };
  });
  return comments.withNotes(withEnumProse(reader, plainly(noted, name), members), whole);
}

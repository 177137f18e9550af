// Joins the members at one position into one shape, less those that an alias hides.

import type { Node } from "../compiler/compiler.js";
import { flatMapEach, mapEach } from "../model/map-each.js";
import { gatherLiterals, isOpen } from "../model/members.js";
import { faults } from "../model/problems.js";
import { flagged, type Choice, type Shape } from "../model/shape.js";
import { choicesOf, shapesOf, type Flags, type MemberChoice } from "./choices.js";
import { nameOf } from "./context.js";
import { withEnumProse } from "./legends.js";
import type { Member } from "./position.js";
import type { Provenance } from "./provenance.js";
import { sharedAliases } from "./written/constituent.js";

/** What a property reads as when an alias hides it. */
export const HIDDEN: Shape = { kind: "never" };

/**
 * One member of the checker's union may have come in several ways. A primitive without tags then
 * takes all that those with tags do. Containers may differ inside.
 */
function widest({ reader }: Provenance, members: readonly Member[]): readonly Member[] {
  if (members.length < 2) return members;
  const isPrimitive = ({ view, shape }: Member): boolean =>
    view.kind !== "list" && view.kind !== "object" && !shape;
  const untagged = members.filter(
    (each) => isPrimitive(each) && !each.aliases.some(reader.comments.constrains),
  );
  const firsts = new Map(untagged.reverse().map((each) => [each.type, each]));
  return members.filter((each) => !isPrimitive(each) || (firsts.get(each.type) ?? each) === each);
}

/** In a package, `@hidden` counts only where it can be obeyed, and on an interface it is meant for a documentation generator. */
function hides({ reader, position }: Provenance, alias: Node): boolean {
  if (!reader.comments.hides(alias)) return false;
  return (
    !reader.context.isTolerated(alias) || (position.field?.isOptional === true && !alias.members)
  );
}

export function readMembers(provenance: Provenance, all: readonly Member[]): Shape {
  const { role } = provenance.position;
  const sole = all.length === 1 ? all[0] : undefined;
  if (sole?.view.kind === "object" && sole.aliases.length === 0 && !sole.view.typiaTags) {
    const shapes = shapesOf(provenance, sole);
    if (shapes.length === 1) return shapes[0] as Shape;
  }

  const isHidden = (alias: Node): boolean => hides(provenance, alias);
  // These stand for all of the position but its null.
  const whole = sharedAliases(all.filter(({ view }) => view.kind !== "null"));
  if (role !== "root" && whole.some(isHidden))
    return role === "property" ? HIDDEN : flagged({ kind: "unknown" }, [faults.hiddenElsewhere()]);

  // A hidden member of a union is one that the model may not choose.
  const isOffered = ({ aliases }: Member): boolean =>
    !aliases.some((alias) => !whole.includes(alias) && isHidden(alias));
  const flags: Flags = [];
  const read = (member: Member): MemberChoice[] => choicesOf(provenance, member, flags);
  const choices = flatMapEach(widest(provenance, all.filter(isOffered)), read);
  const absorbed = absorbedBy(provenance, all, choices).filter(isOffered);
  choices.push(...flatMapEach(absorbed, read));

  const shape = joined(provenance, choices, [...all, ...absorbed], whole);
  return flags.reduceRight((inner, flag) => flag(inner), shape);
}

/** The literals and templates that the checker merged into a primitive which has turned out to have tags. */
function absorbedBy(provenance: Provenance, all: readonly Member[], choices: Choice[]): Member[] {
  if (!all.some(({ aliases }) => aliases.length > 0)) return [];
  const isNarrowed = ({ view }: Member): boolean =>
    "templates" in view &&
    view.templates.length === 0 &&
    !view.typiaTags?.length &&
    !choices.some((each) => isOpen(each, view.kind));
  const kinds: string[] = mapEach(all.filter(isNarrowed), ({ view }) => view.kind);
  if (kinds.length === 0) return [];
  return provenance
    .narrowMembers()
    .filter(({ view }) => kinds.includes(view.kind === "literal" ? typeof view.value : view.kind));
}

/** One shape for all the choices, with each alias's prose on as much as that alias stands for. */
function joined(
  { reader, written, isComputed }: Provenance,
  choices: MemberChoice[],
  members: readonly Member[],
  shared: readonly Node[],
): Shape {
  const { comments } = reader;
  const [sole] = choices;
  const isAlone = sole && choices.length === 1 && sole.shape.kind !== "literal";
  if (isAlone && members.every(({ aliases }) => aliases.length === 0)) return sole.shape;

  // A literal that the checker merged away was reached through fewer aliases than what took it in.
  const tookLiterals = !isComputed && members.some(({ view }) => "templates" in view);
  const literals = written.filter(
    ({ operands }) => tookLiterals && operands[0]?.kind === "literal",
  );
  const whole = shared.filter((alias) => literals.every(({ aliases }) => aliases.includes(alias)));
  const name = whole[0] && nameOf(whole[0]);

  const uses = new Map<Node, number>();
  for (const { aliases, view } of members)
    for (const alias of view.kind === "null" ? [] : aliases)
      uses.set(alias, (uses.get(alias) ?? 0) + 1);
  const gathered: MemberChoice[] = isAlone ? choices : gatherLiterals(choices, name);
  const noted = mapEach(gathered, ({ shape, rank, inLibrary, aliases = [] }): Choice => {
    const own = aliases.filter((alias) => !whole.includes(alias) && uses.get(alias) === 1);
    return {
      shape: shape.kind === "null" ? shape : comments.withNotes(shape, own),
      rank,
      inLibrary,
    };
  });
  const union: Shape =
    noted.length > 1
      ? { kind: "choice", choices: noted, name }
      : (noted[0]?.shape ?? { kind: "never" });
  return comments.withNotes(withEnumProse(reader, union, members), whole);
}

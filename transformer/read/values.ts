// Reads the type at one position into a draft shape.

import type { Node, Type } from "../compiler/compiler.js";
import { interpret } from "../model/doc.js";
import { mapEach } from "../model/map-each.js";
import { areDistinct, gatherLiterals, isOpen } from "../model/members.js";
import { addNotes } from "../model/notes.js";
import { faults, type Fault } from "../model/problems.js";
import { applyRules } from "../model/rules.js";
import {
  emptyObject,
  flagged,
  PRIMITIVES,
  unsupported,
  type Choice,
  type Literal,
  type Shape,
} from "../model/shape.js";
import { fromTypia } from "../model/spellings.js";
import { TYPIA_KEY } from "./classify.js";
import { nameOf } from "./context.js";
import { labelsOf, withEnumProse } from "./legends.js";
import { membersFor, narrowMembers, withProvenance } from "./members.js";
import type { Member, Position, SchemaUse, ValueReader } from "./position.js";
import { readToJson } from "./to-json.js";

/** What a property reads as when an alias hides it. */
export const HIDDEN: Shape = { kind: "never" };

type Flags = ((whole: Shape) => Shape)[];

interface MemberChoice extends Choice {
  member?: Member;
}

const VAGUE = ["unknown", "any", "any object", "not null"];

function anyObjectOrArray(): Shape[] {
  return [
    { ...emptyObject(), rest: { kind: "unknown" } },
    { kind: "array", element: { kind: "unknown" } },
  ];
}

/** A member's shapes, apart from any comment. */
function shapesOf(reader: ValueReader, member: Member): Shape[] {
  if (member.shape) return [member.shape];
  const { view } = member;
  const { direction } = reader;
  // Even a value of no known type must not give away the keys that are withheld from it.
  if (member.isSerialized && member.withheld?.length && VAGUE.includes(view.kind))
    return [{ ...emptyObject(), rest: { kind: "unknown" }, hidden: [...member.withheld] }];
  if (direction === "result" && VAGUE.includes(view.kind)) return [{ kind: "unknown" }];
  const isBasic = reader.context.options.types === "basic";
  if (view.beyondBasic && view.kind !== "unsupported" && isBasic)
    return [unsupported(faults.needsFullTypes(view.beyondBasic))];
  switch (view.kind) {
    case "string":
    case "number":
      return [
        view.templates.length > 0
          ? { kind: view.kind, rules: {}, templates: view.templates }
          : PRIMITIVES[view.kind],
      ];
    case "literal":
      return [{ kind: "literal", values: [view.value] }];
    case "null":
    case "date":
    case "bigint":
    case "url":
    case "bytes":
    case "unknown":
      return [{ kind: view.kind }];
    case "any":
      return [
        member.inLibrary || direction === "output"
          ? { kind: "unknown" }
          : unsupported(faults.anyType()),
      ];
    case "any object":
      return anyObjectOrArray();
    case "not null":
      return [...anyObjectOrArray(), PRIMITIVES.string, PRIMITIVES.number, PRIMITIVES.boolean];
    case "list":
      if (view.collection) return [{ kind: view.collection, inner: reader.container(member) }];
      return [addNotes(reader.container(member), labelsOf(view.list))];
    case "object":
      return [readToJson(reader, member) ?? reader.container(member)];
    case "unsupported":
      return [unsupported(view.fault)];
    default:
      return [];
  }
}

/** Enforces those of typia's constraint types that are tags of ours by another name. */
function withTypiaTag(
  { context, classify }: ValueReader,
  shape: Shape,
  brand: Type,
  flags: Flags,
): Shape {
  const valueOf = (type: Type | undefined, name: string): Type | undefined => {
    const property = type && context.compiler.propertyOf(type, name);
    return (
      property &&
      context.membersOf(property.type()).find((each) => classify(each).kind !== "undefined")
    );
  };
  const [kind = "", value = ""] = ["kind", "value"].map((name) => {
    const type = valueOf(valueOf(brand, TYPIA_KEY), name);
    const view = type && classify(type);
    return view?.kind === "literal" ? String(view.value) : "";
  });
  const tags = fromTypia(kind, value);
  const doc = interpret({ prose: "", tags: tags ?? [] }, context.options);
  const found: Fault[] = [...doc.faults];
  const constrained = applyRules(shape, doc.rules, true, found);
  if (tags && found.length === 0) return constrained;
  const fault = faults.foreignTag(
    `typia's constraint ${`${kind} ${value}`.trim()}`.trim(),
    "a tag such as @pattern, or an explicit input",
  );
  flags.push((whole) => flagged(whole, [fault]));
  return shape;
}

function choicesOf(reader: ValueReader, member: Member, flags: Flags): MemberChoice[] {
  const { view, operands, rank, isDispensable } = member;
  const wasNarrowed =
    view.kind === "literal" &&
    (member.isComputed || operands.some(({ kind }) => kind !== "literal"));
  return mapEach(shapesOf(reader, member), (plain) => {
    let shape = plain;
    for (const brand of (reader.direction !== "result" && view.typiaTags) || [])
      shape = withTypiaTag(reader, shape, brand, member.inLibrary ? [] : flags);
    for (const alias of view.kind === "null" ? [] : member.aliases)
      shape = reader.comments.withRules(
        shape,
        alias,
        { wasNarrowed, isElsewhere: true, isProperty: false },
        flags,
      );
    return { shape, rank, inLibrary: isDispensable, member };
  });
}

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

/** A primitive or a union of string literals, written out with no alias: the commonest types by far. */
function readSpelledOut(
  { context, classify }: ValueReader,
  { members, written }: Position,
): Shape | undefined {
  if (members.some(({ flags }) => flags & context.compiler.TypeFlags.EnumLiteral)) return undefined;
  const solid = mapEach(members, classify).filter(({ kind }) => kind !== "undefined");
  const [first] = written;
  const kind = solid.length === 1 && written.length === 1 && solid[0]?.kind;
  const isKeyword = first?.operands.length === 1 && first.operands[0]?.kind === kind;
  if ((kind === "string" || kind === "number") && isKeyword && first.aliases.length === 0)
    return PRIMITIVES[kind];

  const values: Literal[] = [];
  for (const { operands, aliases } of written) {
    const [operand] = operands;
    if (operands.length + aliases.length > 1) return undefined;
    if (operand?.kind === "boolean" && written.length === 1) values.push(true, false);
    else if (operand?.kind === "literal" && typeof operand.value === "string")
      values.push(operand.value);
    else return undefined;
  }
  const all = new Set(values);
  const isSame =
    solid.length === values.length &&
    solid.every((view) => view.kind === "literal" && !view.beyondBasic && all.has(view.value));
  if (!isSame || values.length === 0) return undefined;
  return values[0] === true ? PRIMITIVES.boolean : { kind: "literal", values };
}

export function readValue(reader: ValueReader, given: Position): Shape {
  const spelledOut = readSpelledOut(reader, given);
  if (spelledOut) return spelledOut;

  const position = withProvenance(reader, given);
  const all: Member[] = [];
  for (const type of position.members) {
    const view = reader.classify(type);
    if (view.kind === "undefined" || view.kind === "never") continue;
    const twins = membersFor(reader, position, type, view);
    // Flagged, since an unsupported part of a package's type would only be left out.
    if (!Array.isArray(twins))
      return flagged(
        view.kind === "string" || view.kind === "number"
          ? PRIMITIVES[view.kind]
          : { kind: "unknown" },
        [twins],
      );
    all.push(...twins);
  }
  const uses = reader.schemaUses(all, position.members);
  return uses.length > 0
    ? readWithSchemas(reader, position, all, uses)
    : readMembers(reader, position, all);
}

function readWithSchemas(
  reader: ValueReader,
  position: Position,
  all: readonly Member[],
  uses: readonly SchemaUse[],
): Shape {
  let members = all;
  const remarks: string[] = [];
  for (const use of uses) {
    if (use.kind === "refused") return flagged({ kind: "unknown" }, [use.fault]);
    if (use.kind === "read as type") {
      remarks.push(use.remark);
      continue;
    }
    const alone = use.members.map((member) => ({ ...member, aliases: [] }));
    const asType = reader.direction === "input" ? undefined : readMembers(reader, position, alone);
    // One member stands for all that the schema gives, so that its aliases apply once.
    const wide = use.members.find(({ view }) => "templates" in view);
    const listed: Member = {
      ...(wide ?? (use.members[0] as Member)),
      view: wide?.view ?? { kind: "unknown" },
      shape: { kind: "listed", index: use.index, asType },
    };
    members = [...members.filter((each) => !use.members.includes(each)), listed];
  }
  const shape = readMembers(reader, position, members);
  if (shape === HIDDEN) return shape;
  return remarks.reduce<Shape>((inner, remark) => ({ kind: "remarked", inner, remark }), shape);
}

function readMembers(reader: ValueReader, position: Position, all: readonly Member[]): Shape {
  const hasAliases = all.some(({ aliases }) => aliases.length > 0);
  const [sole] = all;
  const isContainer = sole?.view.kind === "object" || sole?.view.kind === "list";
  if (isContainer && all.length === 1 && !hasAliases && !sole.view.typiaTags)
    return shapesOf(reader, sole)[0] as Shape;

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

// Reads the type at one position (a property, an element, a root) into a draft shape.

import type { Node, Type } from "../compiler/compiler.js";
import { addNotes } from "../model/notes.js";
import { faults } from "../model/problems.js";
import {
  emptyObject,
  PRIMITIVES,
  unsupported,
  type Choice,
  type Literal,
  type Shape,
} from "../model/shape.js";
import { compareValues } from "../model/unions.js";
import type { View } from "./classify.js";
import { nameOf } from "./context.js";
import { fits, matchReadings } from "./match.js";
import type { Reader } from "./reader.js";
import { leavesOf, type Leaf, type Reading } from "./written.js";

export interface Position {
  /** The members of its type. `undefined` among them is passed over. */
  members: readonly Type[];
  readings: readonly Reading[];
  inLibrary: boolean;
}

interface Member extends Choice {
  reading?: Reading | undefined;
}

const UNRANKED = Number.MAX_SAFE_INTEGER;

function anyObjectOrArray(): Shape[] {
  return [
    { ...emptyObject(), rest: { kind: "unknown" } },
    { kind: "array", element: { kind: "unknown" } },
  ];
}

function shapesOf(
  reader: Reader,
  type: Type,
  view: View,
  leaves: readonly Leaf[],
  inLibrary: boolean,
): Shape[] {
  const { context } = reader;
  if (view.beyondBasic && view.kind !== "unsupported" && context.options.types === "basic") {
    return [unsupported(faults.needsFullTypes(view.beyondBasic))];
  }
  const isForeign = (): boolean =>
    inLibrary || (leaves.length > 0 && leaves.every(({ node }) => context.isInPackage(node)));
  switch (view.kind) {
    case "string":
    case "number":
      return [
        view.patterns.length > 0
          ? { kind: view.kind, rules: { pattern: view.patterns } }
          : PRIMITIVES[view.kind],
      ];
    case "literal":
      return [{ kind: "literal", values: [view.value] }];
    case "null":
    case "date":
    case "unknown":
      return [{ kind: view.kind }];
    case "any":
      return [isForeign() ? { kind: "unknown" } : unsupported(faults.anyType())];
    case "any object":
      return anyObjectOrArray();
    case "not null":
      return [...anyObjectOrArray(), PRIMITIVES.string, PRIMITIVES.number, PRIMITIVES.boolean];
    case "list":
    case "object":
      return [reader.container(type, view, leaves, isForeign())];
    case "unsupported":
      return [unsupported(view.fault)];
    default:
      return [];
  }
}

/** One member of the type may stand for several that were written: `Small | Large` is `number`. */
function readMember(reader: Reader, type: Type, position: Position): Member[] {
  const { context, tagger } = reader;
  const view = reader.classify(type);
  if (view.kind === "undefined" || view.kind === "never") return [];
  const { readings, isExact } = matchReadings(context, type, view, position.readings);
  const isTagged = (reading: Reading): boolean =>
    reading.aliases.some((alias) => tagger.constrains(alias));
  const inLibrary =
    position.inLibrary ||
    (readings.length > 0 &&
      readings.every(({ member }) => member && context.isInPackage(member.node)));

  const tagged = readings.filter(isTagged);
  const isGuess = !isExact || readings.some((reading) => reading.isUncertain);
  const tagsOf = (reading: Reading): string =>
    reading.aliases
      .filter((alias) => tagger.constrains(alias))
      .map((alias) => context.idOf(alias))
      .join();
  if (isGuess && view.kind !== "null" && new Set(readings.map(tagsOf)).size > 1) {
    const alias = tagged[0]?.aliases.find((each) => tagger.constrains(each)) as Node;
    if (!context.isTolerated(alias)) {
      const what = `a type in which the tags of ${nameOf(alias)} may or may not apply`;
      return [{ shape: unsupported(faults.inexpressible(what)), rank: UNRANKED, inLibrary }];
    }
  }

  // A member without tags takes all that its twins with tags do. Containers may differ inside.
  const isContainer = view.kind === "list" || view.kind === "object";
  const untagged = readings.find((reading) => !isTagged(reading));
  const groups = isContainer
    ? isGuess
      ? [readings]
      : readings.map((each) => [each])
    : (untagged ? [untagged] : tagged).map((each) => [each]);
  return (groups.length > 0 ? groups : [[]]).flatMap((group) => {
    const reading = isExact ? group[0] : (group.find((each) => !isTagged(each)) ?? group[0]);
    const rank =
      reading && isExact && view.kind !== "null" ? position.readings.indexOf(reading) : UNRANKED;
    const wasNarrowed =
      view.kind === "literal" && !reading?.leaves.every((leaf) => leaf.kind === "literal");
    const aliases = view.kind === "null" ? [] : (reading?.aliases ?? []);
    return shapesOf(reader, type, view, leavesOf(group), position.inLibrary).map((plain) => ({
      shape: aliases.reduce(
        (shape, alias) => tagger.withRules(shape, alias, wasNarrowed, true),
        plain,
      ),
      rank,
      inLibrary,
      reading,
    }));
  });
}

function isOpen({ shape }: Member, kind: string): boolean {
  return shape.kind === kind && "rules" in shape && Object.keys(shape.rules).length === 0;
}

/** The checker reduces `Email | ""` to `string`. Once `Email` has its tags, `""` is needed again. */
function absorbedMembers(reader: Reader, members: Member[], position: Position): Member[] {
  const { compiler } = reader.context;
  const wide = position.members
    .map(reader.classify)
    .filter((view) => "patterns" in view && view.patterns.length === 0);
  const narrowed = wide
    .map(({ kind }): string => kind)
    .filter((kind) => !members.some((member) => isOpen(member, kind)));
  if (narrowed.length === 0) return [];
  return position.readings.flatMap((reading, rank): Member[] => {
    const [leaf] = reading.leaves;
    if (!leaf || reading.leaves.length > 1 || reading.isUncertain) return [];
    if (leaf.kind === "literal" && narrowed.includes(typeof leaf.value)) {
      return [
        { shape: { kind: "literal", values: [leaf.value] }, rank, inLibrary: false, reading },
      ];
    }
    if (leaf.kind !== "template" || !narrowed.includes("string")) return [];
    const parts = reader.membersOf(compiler.typeAt(leaf.node));
    return parts
      .flatMap((part) => readMember(reader, part, { ...position, readings: [reading] }))
      .map((member) => ({ ...member, rank }));
  });
}

/** Literals become one list, `true | false` a boolean, and those beside an open type its examples. */
function gatherLiterals(members: Member[], name: string | undefined): Member[] {
  const literals = members.flatMap(({ shape, rank }) =>
    shape.kind === "literal" ? shape.values.map((value) => ({ value, rank })) : [],
  );
  literals.sort((a, b) => a.rank - b.rank || compareValues(a.value, b.value));
  let values = [...new Set(literals.map(({ value }) => value))];
  const rankOf = (value: Literal | undefined): number =>
    literals.find((each) => each.value === value)?.rank ?? UNRANKED;

  const others = members.filter((member) => {
    const { kind } = member.shape;
    if (kind === "literal" || kind === "never") return false;
    const open = members.find((each) => isOpen(each, kind));
    return !open || open === member;
  });
  const gathered = others.map((member) => {
    const examples = values.filter((value) => isOpen(member, typeof value));
    values = values.filter((value) => !examples.includes(value));
    return examples.length > 0
      ? { ...member, shape: addNotes(member.shape, { examples }) }
      : member;
  });
  if (values.includes(true) && values.includes(false)) {
    values = values.filter((value) => typeof value !== "boolean");
    gathered.push({ shape: PRIMITIVES.boolean, rank: rankOf(true), inLibrary: false });
  }
  if (values.length > 0)
    gathered.push({
      shape: { kind: "literal", values, name },
      rank: rankOf(values[0]),
      inLibrary: false,
    });
  return gathered;
}

/** The aliases that stand for all of a position but its null, innermost first. */
export function aliasesOfWhole(readings: readonly Reading[]): readonly Node[] {
  if (readings.length === 1) return (readings[0] as Reading).aliases;
  const solid = readings.filter(
    ({ leaves, aliases }) => aliases.length > 0 || !leaves.every((leaf) => leaf.kind === "nothing"),
  );
  return (
    solid[0]?.aliases.filter((alias) => solid.every(({ aliases }) => aliases.includes(alias))) ?? []
  );
}

/** Most positions are one type, written once and through no alias, and have nothing to pair up. */
function readSole(reader: Reader, { members, readings, inLibrary }: Position): Shape | undefined {
  const [reading] = readings;
  if (readings.length !== 1 || !reading || reading.aliases.length > 0) return undefined;
  const solid = members.filter((type) => reader.classify(type).kind !== "undefined");
  if (
    reading.leaves[0]?.kind === "boolean" &&
    solid.length === 2 &&
    solid.every(({ flags }) => flags & reader.context.compiler.TypeFlags.BooleanLiteral)
  ) {
    return PRIMITIVES.boolean;
  }
  const type = solid.length === 1 ? solid[0] : undefined;
  const view = type && reader.classify(type);
  const shapes =
    view && fits(reading, view) ? shapesOf(reader, type, view, reading.leaves, inLibrary) : [];
  return shapes.length === 1 ? shapes[0] : undefined;
}

export function readValue(reader: Reader, position: Position): Shape {
  return readSole(reader, position) ?? readUnion(reader, position);
}

function readUnion(reader: Reader, position: Position): Shape {
  const read = position.members.flatMap((type) => readMember(reader, type, position));
  const whole = aliasesOfWhole(position.readings);
  const name = whole[0] && nameOf(whole[0]);
  const members =
    read.length === 1 && position.readings.length <= 1
      ? read
      : gatherLiterals([...read, ...absorbedMembers(reader, read, position)], name);

  const choices = members.map(({ shape, rank, inLibrary, reading }): Choice => {
    const isOwn = (alias: Node): boolean =>
      position.readings.every((other) => other === reading || !other.aliases.includes(alias));
    const own = reading?.aliases.filter((alias) => !whole.includes(alias) && isOwn(alias)) ?? [];
    return {
      shape: shape.kind === "null" ? shape : reader.tagger.withNotes(shape, own),
      rank,
      inLibrary,
    };
  });
  const [only] = choices;
  const shape: Shape =
    choices.length > 1 ? { kind: "choice", choices, name } : (only?.shape ?? { kind: "never" });
  return reader.tagger.withNotes(shape, whole);
}

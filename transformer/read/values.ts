// Reads the type at one position (a property, an element, a root) into a draft shape.

import type { Node, Type } from "../compiler/compiler.js";
import { mapEach } from "../model/map-each.js";
import { areDistinct, gatherLiterals, isOpen, UNRANKED } from "../model/members.js";
import { faults } from "../model/problems.js";
import type { Choice, Shape } from "../model/shape.js";
import { nameOf } from "./context.js";
import { matchReadings } from "./written/match.js";
import { readEnum, readSole, shapesOf } from "./plain.js";
import type { Reader } from "./reader.js";
import { leavesOf, type Reading } from "./written/readings.js";

export interface Position {
  /** The members of its type. `undefined` among them is passed over. */
  members: readonly Type[];
  readings: readonly Reading[];
  inLibrary: boolean;
}

interface Member extends Choice {
  reading?: Reading | undefined;
}

/** One member of the type may stand for several that were written: `Small | Large` is `number`. */
function readMember(reader: Reader, type: Type, position: Position): Member[] {
  const { context, tagger } = reader;
  const view = reader.classify(type);
  if (view.kind === "undefined" || view.kind === "never") return [];
  const { readings, isExact } = matchReadings(context, type, view, position.readings);
  const [only] = readings;
  if (readings.length === 1 && only?.aliases.length === 0) {
    const rank = position.readings.indexOf(only);
    const inLibrary =
      position.inLibrary || (only.member !== undefined && context.isInPackage(only.member.node));
    return mapEach(shapesOf(reader, type, view, only.leaves, position.inLibrary), (shape) => ({
      shape,
      rank,
      inLibrary,
      reading: only,
    }));
  }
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
      // Flagged, since an unsupported part of a package's type would only be left out.
      const fault = faults.inexpressible(what);
      const shape: Shape = {
        kind: "flagged",
        inner: { kind: "unknown" },
        fault,
        isTolerated: false,
      };
      return [{ shape, rank: UNRANKED, inLibrary }];
    }
  }

  // A member without tags takes all that its twins with tags do. Containers may differ inside.
  const isContainer = view.kind === "list" || view.kind === "object";
  const untagged = readings.find((reading) => !isTagged(reading));
  const groups = isContainer
    ? isGuess
      ? [readings]
      : readings.map((each) => [each])
    : mapEach(untagged ? [untagged] : tagged, (each) => [each]);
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

export function readValue(reader: Reader, position: Position): Shape {
  return readSole(reader, position) ?? readEnum(reader, position) ?? readUnion(reader, position);
}

function readUnion(reader: Reader, position: Position): Shape {
  const read: Member[] = [];
  for (const type of position.members) read.push(...readMember(reader, type, position));
  if (
    read.length > 1 &&
    position.readings.every(({ aliases }) => aliases.length === 0) &&
    areDistinct(read)
  ) {
    return {
      kind: "choice",
      choices: mapEach(read, ({ shape, rank, inLibrary }) => ({ shape, rank, inLibrary })),
    };
  }
  const whole = aliasesOfWhole(position.readings);
  const name = whole[0] && nameOf(whole[0]);
  const members: Member[] =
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

// Pairs each member of a type with the readings that it came from.

import type { Type } from "../compiler/compiler.js";
import { membersOf, type View } from "./classify.js";
import type { Context } from "./context.js";
import type { Leaf, Reading } from "./written.js";

function leafAllows(leaf: Leaf, view: View): boolean {
  if (leaf.kind === "opaque") return true;
  switch (view.kind) {
    case "literal":
      if (leaf.kind === "literal") return leaf.value === view.value;
      if (leaf.kind === "template") return typeof view.value === "string";
      return (
        leaf.kind === typeof view.value ||
        leaf.kind === "object" ||
        (leaf.kind === "other" && typeof view.value === "boolean")
      );
    case "string":
    case "number":
      return (
        leaf.kind === view.kind ||
        leaf.kind === "object" ||
        (leaf.kind === "template" && view.patterns.length > 0)
      );
    case "list":
      return leaf.kind === "list" || leaf.kind === "object";
    default:
      return leaf.kind === "object" || leaf.kind === "other";
  }
}

function leafMakes(leaf: Leaf, view: View): boolean {
  switch (view.kind) {
    case "literal":
      return leaf.kind !== "object";
    case "string":
    case "number":
      return (
        leaf.kind === "opaque" || leaf.kind === (view.patterns.length > 0 ? "template" : view.kind)
      );
    case "list":
      return leaf.kind === "list";
    default:
      return true;
  }
}

function fits({ leaves }: Reading, view: View): boolean {
  if (!leaves.every((leaf) => leafAllows(leaf, view))) return false;
  if (view.kind !== "object") return leaves.some((leaf) => leafMakes(leaf, view));
  // A mapped type may be written as another one, as `Omit` is, but its declaration is the same.
  const declared = leaves.flatMap((leaf) => (leaf.kind === "object" ? leaf.declarations : []));
  return (
    view.declarations.length > 0 &&
    view.declarations.every((declaration) => declared.includes(declaration))
  );
}

export interface Match {
  readings: readonly Reading[];
  /** False where several fit and none is known to be this member's own. */
  isExact: boolean;
}

export function matchReadings(
  context: Context,
  type: Type,
  view: View,
  all: readonly Reading[],
): Match {
  let readings = all.filter((reading) => fits(reading, view));
  if (view.kind === "literal") {
    const spelledOut = readings.filter(({ leaves }) =>
      leaves.some((leaf) => leaf.kind === "literal"),
    );
    if (spelledOut.length > 0) readings = spelledOut;
  }
  const needsTelling =
    view.kind === "list" ||
    view.kind === "object" ||
    (view.kind === "string" && view.patterns.length > 0);
  if (!needsTelling || readings.length < 2) return { readings, isExact: true };

  const parts = view.kind === "object" ? [type, ...view.parts] : [type];
  const own = readings.filter(({ member }) => {
    if (!member || member.scope.size > 0) return false;
    return membersOf(context, context.compiler.typeAt(member.node)).some((each) =>
      parts.includes(each),
    );
  });
  return own.length > 0 ? { readings: own, isExact: true } : { readings, isExact: false };
}

// Pairs each member of a type with the readings that it came from.

import type { Node, Type } from "../../compiler/compiler.js";
import { membersOf, type View } from "../classify.js";
import type { Context } from "../context.js";
import type { Leaf, Reading } from "./readings.js";

/** Whether a leaf could be one side of an intersection that makes this type. */
function allows(leaf: Leaf, view: View): boolean {
  if (leaf.kind === "opaque" || leaf.kind === "object") return true;
  switch (view.kind) {
    case "literal":
      if (leaf.kind === "literal") return leaf.value === view.value;
      return (leaf.kind === "template" ? "string" : leaf.kind) === typeof view.value;
    case "string":
    case "number":
      return leaf.kind === view.kind || (leaf.kind === "template" && view.patterns.length > 0);
    case "list":
      return leaf.kind === "list";
    default:
      return leaf.kind === "other" || leaf.kind === "function";
  }
}

/** Whether a leaf is what makes it this type, and not a mere brand on it. */
function makes(leaf: Leaf, view: View): boolean {
  if (leaf.kind === "object")
    return leaf.declarations.some((each) => view.declarations?.includes(each));
  if (view.kind === "list") return leaf.kind === "list";
  const isTemplate = view.kind === "string" && view.patterns.length > 0;
  return !isTemplate || leaf.kind !== "string";
}

export function fits({ leaves }: Reading, view: View): boolean {
  if (!leaves.every((leaf) => allows(leaf, view))) return false;
  if (view.kind !== "object") return leaves.some((leaf) => makes(leaf, view));
  const isWritten = (declaration: Node): boolean =>
    leaves.some((leaf) => leaf.kind === "object" && leaf.declarations.includes(declaration));
  return view.declarations.length > 0 && view.declarations.every(isWritten);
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

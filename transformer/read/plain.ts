// The shapes of types apart from their aliases, and the positions that have nothing more to them.

import type { Type } from "../compiler/compiler.js";
import { faults } from "../model/problems.js";
import { emptyObject, PRIMITIVES, unsupported, type Literal, type Shape } from "../model/shape.js";
import type { View } from "./classify.js";
import { fits } from "./written/match.js";
import type { Reader } from "./reader.js";
import type { Position } from "./values.js";
import type { Leaf } from "./written/readings.js";

function anyObjectOrArray(): Shape[] {
  return [
    { ...emptyObject(), rest: { kind: "unknown" } },
    { kind: "array", element: { kind: "unknown" } },
  ];
}

export function shapesOf(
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

/** Most positions are one type, written once and through no alias, and have nothing to pair up. */
export function readSole(
  reader: Reader,
  { members, readings, inLibrary }: Position,
): Shape | undefined {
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

/** A union of string literals, each written out: the commonest union by far. */
export function readEnum({ classify }: Reader, { members, readings }: Position): Shape | undefined {
  const values: Literal[] = [];
  for (const { leaves, aliases } of readings) {
    const [leaf] = leaves;
    if (
      leaf?.kind !== "literal" ||
      typeof leaf.value !== "string" ||
      leaves.length + aliases.length > 1
    )
      return undefined;
    values.push(leaf.value);
  }
  const written = new Set(values);
  const solid = members.filter((type) => classify(type).kind !== "undefined");
  const isWritten = (type: Type): boolean => {
    const view = classify(type);
    return view.kind === "literal" && !view.beyondBasic && written.has(view.value);
  };
  return values.length > 1 && solid.length === values.length && solid.every(isWritten)
    ? { kind: "literal", values }
    : undefined;
}

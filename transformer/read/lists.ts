// Arrays and tuples, and the wire forms of a `Set` and a `Map`.

import type { Node, Type } from "../compiler/compiler.js";
import { flatMapEach, mapEach } from "../model/map-each.js";
import { faults } from "../model/problems.js";
import {
  emptyObject,
  orNull,
  PRIMITIVES,
  unsupported,
  type Shape,
  type TupleShape,
} from "../model/shape.js";
import type { View } from "./classify.js";
import type { Part, ValueReader } from "./position.js";
import { computed, intersect, operandsOf, type Constituent } from "./written/constituent.js";

type ListView = Extract<View, { kind: "list" }>;

/** A shape of the kind that `readList` will give. */
export function emptyList(reader: ValueReader, { list, collection }: ListView): Shape {
  const isText = (key: View): boolean =>
    key.kind === "string" || (key.kind === "literal" && typeof key.value === "string");
  const keys = collection === "map" && reader.context.membersOf(list.elements[0] as Type);
  if (keys && keys.map(reader.classify).every(isText)) return emptyObject();
  return { kind: list.flags ? "tuple" : "array" } as Shape;
}

export function readList(reader: ValueReader, part: Part, view: ListView): Shape {
  const { elements, flags } = view.list;
  const { context, walker } = reader;
  const { ElementFlags, TypeFlags } = context.compiler;
  // For an interface that extends `Array`, the element was written in its base.
  const isWritten = part.operands.some(({ kind }) => kind === "list");
  const operands = isWritten
    ? part.operands
    : operandsOf(view.declarations?.flatMap(walker.withBases) ?? []);
  const lists = flatMapEach(operands, (each) => (each.kind === "list" ? [each.elements] : []));
  // A spread tuple shifts the positions.
  const isAligned = (list: readonly Node[]): boolean => list.length === elements.length;
  const isPlain = !part.isComputed && lists.length > 0 && lists.every(isAligned);

  function writtenAt(index: number): Constituent[] {
    const sides = mapEach(lists, (list) =>
      isAligned(list) ? walker.at(list[index]) : list.flatMap(walker.at),
    );
    return isPlain ? sides.reduce(intersect) : computed(sides.flat());
  }

  function readElement(type: Type, index: number): Shape {
    const shape = reader.value({
      members: context.membersOf(type),
      written: writtenAt(index),
      counterpart(program) {
        const own = part.counterpart(program);
        const view = own && program.classify(own);
        return program.membersOf(view?.kind === "list" ? view.list.elements[index] : undefined);
      },
      role: "element",
      inLibrary: part.inLibrary,
      isUntagged: part.isUntagged,
      typeArguments: part.typeArguments,
    });
    const isNullish = context.has(type, TypeFlags.Undefined | TypeFlags.Void);
    return isNullish && reader.direction !== "input" ? orNull(shape) : shape;
  }

  if (view.collection === "map") {
    const [key, value] = elements.map(readElement) as [Shape, Shape];
    const pair: Shape = { kind: "tuple", items: [key, value], required: 2, tail: [] };
    if (emptyList(reader, view).kind === "array") return { kind: "array", element: pair };
    const takesAnyKey = key === PRIMITIVES.string || reader.direction === "result";
    return { ...emptyObject(), rest: value, keys: takesAnyKey ? undefined : key };
  }
  if (!flags) return { kind: "array", element: readElement(elements[0] as Type, 0) };

  const tuple: TupleShape = { kind: "tuple", items: [], required: 0, tail: [] };
  elements.forEach((type, index) => {
    const flag = flags[index] ?? 0;
    const item =
      flag & ElementFlags.Variadic && reader.direction === "input"
        ? unsupported(faults.unboundGeneric(context.compiler.print(type)))
        : readElement(type, index);
    if (flag & ElementFlags.Variable) tuple.rest = item;
    else (tuple.rest ? tuple.tail : tuple.items).push(item);
    if (flag & ElementFlags.Required && !tuple.rest) tuple.required++;
  });
  return tuple;
}

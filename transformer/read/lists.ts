// Arrays and tuples, and the wire forms of a `Set` and a `Map`.

import type { Type } from "../compiler/compiler.js";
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
import type { Member, ValueReader } from "./position.js";
import { computed, intersect, operandsOf, type Constituent } from "./written/constituent.js";

type ListView = Extract<View, { kind: "list" }>;

/** A shape of the kind that `readList` will give. */
export function emptyList(
  { context, classify }: ValueReader,
  { list, collection }: ListView,
): Shape {
  const isText = (key: View): boolean =>
    key.kind === "string" || (key.kind === "literal" && typeof key.value === "string");
  const keys = collection === "map" && context.membersOf(list.elements[0] as Type);
  if (keys && keys.map(classify).every(isText)) return emptyObject();
  return { kind: list.flags ? "tuple" : "array" } as Shape;
}

export function readList(reader: ValueReader, member: Member, view: ListView): Shape {
  const { elements, flags } = view.list;
  const { context, walker } = reader;
  const { ElementFlags } = context.compiler;
  let lists = member.operands.filter((operand) => operand.kind === "list");
  // For an interface that extends `Array`, the element was written in its base.
  if (lists.length === 0 && !context.compiler.listOf(member.type))
    lists = operandsOf((view.declarations ?? []).flatMap(walker.withBases)).filter(
      (operand) => operand.kind === "list",
    );
  // A spread tuple shifts the positions.
  const isPlain =
    !member.isComputed &&
    lists.length > 0 &&
    lists.every((list) => list.elements.length === elements.length);

  function writtenAt(index: number): Constituent[] {
    const sides = lists.map((list) =>
      (list.elements.length === elements.length
        ? list.elements.slice(index, index + 1)
        : list.elements
      ).flatMap(walker.at),
    );
    return isPlain ? sides.reduce(intersect) : computed(sides.flat());
  }

  function readElement(type: Type, index: number): Shape {
    const members = context.membersOf(type);
    const shape = reader.value({
      members,
      written: writtenAt(index),
      counterpart(program) {
        const own = member.counterpart(program);
        const view = own && program.classify(own);
        return program.membersOf(view?.kind === "list" ? view.list.elements[index] : undefined);
      },
      role: "element",
      inLibrary: member.inLibrary,
      typeArguments: member.typeArguments,
    });
    const leavesAsNull =
      reader.direction !== "input" &&
      members.some((each) => reader.classify(each).kind === "undefined");
    return leavesAsNull ? orNull(shape) : shape;
  }

  if (view.collection === "map") {
    const [key, value] = elements.map(readElement) as [Shape, Shape];
    if (emptyList(reader, view).kind === "array")
      return {
        kind: "array",
        element: { kind: "tuple", items: [key, value], required: 2, tail: [] },
      };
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

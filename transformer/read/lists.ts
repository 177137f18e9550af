import type { List, Type } from "../compiler/compiler.js";
import { faults } from "../model/problems.js";
import { unsupported, type Shape, type TupleShape } from "../model/shape.js";
import type { Reader } from "./reader.js";
import { uncertain, type Leaf } from "./written/readings.js";

export function readList(
  reader: Reader,
  { elements, flags }: List,
  leaves: readonly Leaf[],
  inLibrary: boolean,
): Shape {
  const { ElementFlags } = reader.context.compiler;

  function readElement(type: Type, index: number): Shape {
    const readings = leaves.flatMap((leaf) => {
      if (leaf.kind !== "list") return [];
      // A spread tuple shifts the positions, so any of the written elements may be this one.
      const isAligned = leaf.elements.length === elements.length;
      const written = isAligned ? leaf.elements.slice(index, index + 1) : leaf.elements;
      const found = written.flatMap((element) => reader.syntax.readingsOf(element));
      return isAligned && leaves.length === 1 ? found : found.map(uncertain);
    });
    return reader.inside(undefined, { members: reader.membersOf(type), readings, inLibrary });
  }

  if (!flags) return { kind: "array", element: readElement(elements[0] as Type, 0) };

  const tuple: TupleShape = { kind: "tuple", items: [], required: 0, tail: [] };
  elements.forEach((type, index) => {
    const flag = flags[index] ?? 0;
    const item =
      flag & ElementFlags.Variadic
        ? unsupported(faults.unboundGeneric(reader.context.compiler.print(type)))
        : readElement(type, index);
    if (flag & ElementFlags.Variable) tuple.rest = item;
    else (tuple.rest ? tuple.tail : tuple.items).push(item);
    if (flag & ElementFlags.Required && !tuple.rest) tuple.required++;
  });
  return tuple;
}

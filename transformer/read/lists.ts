import type { List, Type } from "../compiler/compiler.js";
import { faults } from "../model/problems.js";
import { unsupported, type Shape, type TupleShape } from "../model/shape.js";
import type { Member, Reader } from "./position.js";
import { computed, intersect, type Constituent } from "./written/constituent.js";

export function readList(reader: Reader, member: Member, { elements, flags }: List): Shape {
  const { context, walker } = reader;
  const { ElementFlags } = context.compiler;
  let lists = member.operands.filter((operand) => operand.kind === "list");
  // For an interface that extends `Array`, the element was written in its base.
  if (lists.length === 0 && !context.compiler.listOf(member.type))
    lists = walker
      .membersOf(member.view.declarations ?? [], member.operands)
      .lists.filter((operand) => operand.kind === "list");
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
      ).flatMap(walker.walk),
    );
    return isPlain ? sides.reduce(intersect) : computed(sides.flat());
  }

  const readElement = (type: Type, index: number): Shape =>
    reader.value({
      members: context.membersOf(type),
      written: writtenAt(index),
      counterpart(program) {
        const own = member.counterpart(program);
        const view = own && program.classify(own);
        return program.membersOf(view?.kind === "list" ? view.list.elements[index] : undefined);
      },
      role: "element",
      inLibrary: member.inLibrary,
      isUnbound: member.isUnbound || member.isComputed,
      anchor: member.anchor,
    });

  if (!flags) return { kind: "array", element: readElement(elements[0] as Type, 0) };

  const tuple: TupleShape = { kind: "tuple", items: [], required: 0, tail: [] };
  elements.forEach((type, index) => {
    const flag = flags[index] ?? 0;
    const item =
      flag & ElementFlags.Variadic
        ? unsupported(faults.unboundGeneric(context.compiler.print(type)))
        : readElement(type, index);
    if (flag & ElementFlags.Variable) tuple.rest = item;
    else (tuple.rest ? tuple.tail : tuple.items).push(item);
    if (flag & ElementFlags.Required && !tuple.rest) tuple.required++;
  });
  return tuple;
}

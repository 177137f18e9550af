import type { Node, Property, Type } from "../compiler/compiler.js";
import { compareValues } from "../model/unions.js";
import type { ObjectView } from "./classify.js";
import { lazily, type Context } from "./context.js";

/**
 * An intersection's sides in turn; within each, its own properties and then the inherited ones.
 * The compiler's order depends on its version and, through unions of keys, on unrelated files.
 * Those that have no declaration go by `writtenKeys`.
 */
export function inDeclaredOrder(
  context: Context,
  type: Type,
  { parts, declarations: holders }: ObjectView,
  writtenKeys: () => readonly string[] = () => [],
): readonly Property[] {
  const { propertiesOf, propertyOf } = context.compiler;
  const properties = propertiesOf(type);
  const followsLast = ({ declarations: own }: Property, index: number): boolean =>
    own[0]?.parent === holders[0] &&
    (own[0]?.pos ?? -1) > (properties[index - 1]?.declarations[0]?.pos ?? -1);
  if (parts.length === 1 && properties.every(followsLast)) return properties;

  const keys = lazily(writtenKeys);
  const sideOf = (name: string): number =>
    parts.length > 1 ? parts.findIndex((part) => propertyOf(part, name)) : 0;
  const isInherited = (node: Node | undefined): number => {
    const member = context.is(node, "Parameter") ? node.parent : node;
    return member && holders.includes(member.parent) ? 0 : 1;
  };
  const fileOf = (node: Node | undefined): string => node?.getSourceFile().fileName ?? "";

  function compare(a: Property, b: Property): number {
    const first = a.declarations[0];
    const second = b.declarations[0];
    return (
      sideOf(a.name) - sideOf(b.name) ||
      isInherited(first) - isInherited(second) ||
      compareValues(fileOf(first), fileOf(second)) ||
      (first && second
        ? first.pos - second.pos
        : keys().indexOf(a.name) - keys().indexOf(b.name)) ||
      compareValues(a.name, b.name)
    );
  }
  return properties.toSorted(compare);
}

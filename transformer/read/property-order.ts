import type { Node, Property } from "../compiler/compiler.js";
import { compareValues } from "../model/unions.js";
import type { ObjectSource } from "./objects.js";
import type { Reader } from "./reader.js";

/**
 * An intersection's sides in turn; within each, its own properties and then the inherited ones.
 * The compiler's order depends on its version and, through unions of keys, on unrelated files.
 */
export function inDeclaredOrder(
  { context, syntax }: Reader,
  { type, view, leaves }: ObjectSource,
): readonly Property[] {
  const { compiler } = context;
  const properties = compiler.propertiesOf(type);
  const holder = view.declarations.length === 1 ? view.declarations[0] : undefined;
  if (
    properties.every(
      ({ declarations }) => declarations.length === 1 && declarations[0]?.parent === holder,
    )
  ) {
    const placeOf = ({ declarations }: Property): number => (declarations[0] as Node).pos;
    const isInOrder = properties.every(
      (each, index) => index === 0 || placeOf(properties[index - 1] as Property) < placeOf(each),
    );
    return isInOrder ? properties : [...properties].sort((a, b) => placeOf(a) - placeOf(b));
  }

  const sides = view.parts.map(
    (part) => new Set(compiler.propertiesOf(part).map(({ name }) => name)),
  );
  const writtenKeys = leaves.flatMap((leaf) => syntax.members.keysOf(leaf) ?? []);
  const ranked = properties.map((property) => {
    const {
      name,
      declarations: [declaration],
    } = property;
    const isOwn = declaration !== undefined && view.declarations.includes(declaration.parent);
    const place = declaration
      ? [declaration.getSourceFile().fileName, declaration.pos]
      : ["", writtenKeys.indexOf(name)];
    return {
      property,
      rank: [sides.findIndex((keys) => keys.has(name)), Number(!isOwn), ...place, name],
    };
  });
  ranked.sort((a, b) =>
    a.rank.reduce<number>(
      (order, each, index) => order || compareValues(each, b.rank[index] ?? 0),
      0,
    ),
  );
  return ranked.map(({ property }) => property);
}

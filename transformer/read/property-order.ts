import type { Node, Property, Type } from "../compiler/compiler.js";
import { compareValues } from "../model/unions.js";
import type { View } from "./classify.js";
import type { Context } from "./context.js";

/**
 * An intersection's sides in turn; within each, its own properties and then the inherited ones.
 * The compiler's order depends on its version and, through unions of keys, on unrelated files.
 * Those that have no declaration go by `writtenKeys`.
 */
export function inDeclaredOrder(
  { compiler }: Context,
  type: Type,
  view: Extract<View, { kind: "object" }>,
  writtenKeys: readonly string[],
): readonly Property[] {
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
  const ranked = properties.map((property) => {
    const {
      name,
      declarations: [declaration],
    } = property;
    const isParameter = declaration?.kind === compiler.SyntaxKind.Parameter;
    const parent = isParameter ? declaration.parent.parent : declaration?.parent;
    const isOwn = parent !== undefined && view.declarations.includes(parent);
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

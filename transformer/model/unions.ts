import { mapEach } from "./map-each.js";
import {
  childrenOf,
  core,
  isContainer,
  isConverted,
  labelOf,
  type Choice,
  type Literal,
  type ObjectShape,
  type Shape,
} from "./shape.js";

const FINGERPRINT_DEPTH = 8;
const fingerprints = new WeakMap<Shape, string[]>();

/** Cut short, since it only has to tell a union's members apart, and shapes may be cyclic. */
function fingerprint(shape: Shape, depth: number): string {
  const known = fingerprints.get(shape) ?? [];
  fingerprints.set(shape, known);
  if (known[depth] !== undefined) return known[depth];
  const children =
    depth === 0 ? [] : mapEach(childrenOf(shape), (child) => fingerprint(child, depth - 1));
  if (shape.kind === "choice") children.sort();
  return (known[depth] = `${labelOf(shape)}(${children.join()})`.slice(0, 2000));
}

export function compareValues(a: Literal, b: Literal): number {
  if (typeof a !== typeof b) return typeof a < typeof b ? 1 : -1;
  return a < b ? -1 : a > b ? 1 : 0;
}

/**
 * As the author wrote them, and by structure where that is unknown. The compiler's order is no
 * use: it depends on unrelated files, and on the compiler.
 */
export function inOrder(choices: readonly Choice[]): Choice[] {
  const print = ({ shape }: Choice): string => fingerprint(shape, FINGERPRINT_DEPTH);
  const sorted = [...choices].sort((a, b) => a.rank - b.rank || compareValues(print(a), print(b)));
  if (!sorted.some(({ shape }) => isConverted(shape))) return sorted;
  // What a member takes as it stands is not converted, and a Date is never taken for an empty object.
  const stage = ({ shape }: Choice): number =>
    2 * Number(isContainer(core(shape))) + Number(isConverted(shape));
  return sorted.sort((a, b) => stage(a) - stage(b));
}

/** A required key whose literals pick exactly one of the objects. */
export function findDiscriminator(
  objects: readonly ObjectShape[],
  isUsable: (tag: Shape) => boolean,
): string | undefined {
  return objects[0]?.fields
    .map((field) => field.name)
    .find((key) => {
      const values = objects.map(({ fields }) => {
        const field = fields.find(({ name }) => name === key);
        const tag = field?.shape.kind === "noted" ? field.shape.inner : field?.shape;
        const isTag =
          field &&
          !field.isOptional &&
          tag?.kind === "literal" &&
          isUsable(tag) &&
          isUsable(field.shape);
        return isTag ? tag.values : undefined;
      });
      const all = values.flat();
      return (
        !(key in Object.prototype) &&
        !values.includes(undefined) &&
        new Set(all).size === all.length
      );
    });
}

import { ELEMENT, type Path } from "./problems.js";
import { reachableFrom, type Direction, type Shape } from "./shape.js";

/** Why a shape has no JSON form: the step to the part of it that has none. */
export interface Lack {
  steps: Path;
  part?: Shape;
}

function findLack(
  shape: Shape,
  lacks: ReadonlyMap<Shape, Lack>,
  direction: Direction,
): Lack | undefined {
  const through = (part: Shape | undefined, ...steps: Path): Lack | undefined =>
    part && lacks.has(part) ? { steps, part } : undefined;

  if ("inner" in shape) return through(shape.inner);
  switch (shape.kind) {
    case "unsupported":
      return { steps: [] };
    case "array":
      return through(shape.element, ELEMENT);
    case "tuple": {
      const index = shape.items.findIndex((item) => lacks.has(item));
      const later = [shape.rest, ...shape.tail].find((item) => item && lacks.has(item));
      return through(shape.items[index], index) ?? through(later, ELEMENT);
    }
    case "choice": {
      // A result that kept only its `null` would fail whenever it held anything.
      const counted = shape.choices.filter(
        (choice) => direction === "input" || choice.shape.kind !== "null",
      );
      const isEmpty = counted.every((choice) => lacks.has(choice.shape));
      return isEmpty ? through(counted[0]?.shape) : undefined;
    }
    case "object": {
      // A result does without any part, but a handler must get all that it requires.
      if (direction !== "input") return undefined;
      // A property of the user's own is reported where it stands, and does not count here.
      const field = shape.fields.find(
        (each) => each.inLibrary && !each.isOptional && lacks.has(each.shape),
      );
      return field && through(field.shape, field.name);
    }
    default:
      return undefined;
  }
}

/** The shapes in a draft that have no JSON form. A cycle has one, unless something on it has none. */
export function findLacks(draft: Shape, direction: Direction): Map<Shape, Lack> {
  const lacks = new Map<Shape, Lack>();
  const farthestFirst = [...reachableFrom(draft)].reverse();
  if (!farthestFirst.some(({ kind }) => kind === "unsupported")) return lacks;
  for (let known = -1; known < lacks.size;) {
    known = lacks.size;
    for (const shape of farthestFirst) {
      const lack = lacks.has(shape) ? undefined : findLack(shape, lacks, direction);
      if (lack) lacks.set(shape, lack);
    }
  }
  return lacks;
}

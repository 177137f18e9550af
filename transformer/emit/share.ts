// Decides what is written once: in the emitted code, and in the published schema.

import { childrenOf, labelOf, mapChildren, reachableFrom, type Shape } from "../model/shape.js";

/** Merges shapes of equal structure, so that the result does not depend on the compiler's type identity. */
function mergeEqual(root: Shape): Shape {
  const shapes = [...reachableFrom(root)];
  const indexes = new Map(shapes.map((shape, index) => [shape, index]));
  const children = shapes.map((shape) =>
    childrenOf(shape).map((child) => indexes.get(child) as number),
  );

  // Each round splits the groups whose members' children are in different groups.
  let keys = shapes.map(labelOf);
  let groups: number[] = [];
  for (let count = 0; ;) {
    const firsts = new Map<string, number>();
    groups = keys.map((key, index) => {
      if (!firsts.has(key)) firsts.set(key, index);
      return firsts.get(key) as number;
    });
    if (firsts.size === shapes.length) return root;
    if (firsts.size === count) break;
    count = firsts.size;
    keys = groups.map(
      (group, index) => `${group}:${children[index]?.map((child) => groups[child]).join()}`,
    );
  }

  const merged = groups.map(
    (group, index) => (group === index ? { ...shapes[index] } : undefined) as Shape,
  );
  const mergedOf = (shape: Shape): Shape =>
    merged[groups[indexes.get(shape) as number] as number] as Shape;
  for (const shape of merged) if (shape) Object.assign(shape, mapChildren(shape, mergedOf));
  return mergedOf(root);
}

export interface Sharing {
  root: Shape;
  /** How often each shape is used; once, if it is not here. */
  uses: Map<Shape, number>;
  /** Published under `$defs`. */
  defined: Set<Shape>;
}

/** Models mishandle `$ref`, so only a schema that would be large has its smaller repeats moved. */
const INLINE_LIMITS = [1000, 250, 60];
const COMFORTABLE_SIZE = 32_000;
const REFERENCE_SIZE = 30;

function ownSize(shape: Shape): number {
  return labelOf(shape).length + 10;
}

function planMerged(root: Shape): Sharing {
  const uses = new Map<Shape, number>();
  const recursive = new Set<Shape>();
  const childrenFirst = new Set<Shape>();
  // Depth first, in a loop, since a large graph of types goes deeper than the stack.
  const pending: [shape: Shape, isDone: boolean][] = [[root, false]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [shape, isDone] = next;
    if (isDone) {
      childrenFirst.add(shape);
      continue;
    }
    const isNew = !uses.has(shape);
    uses.set(shape, (uses.get(shape) ?? 0) + 1);
    if (isNew) {
      pending.push([shape, true]);
      for (const child of [...childrenOf(shape)].reverse()) pending.push([child, false]);
    } else if (!childrenFirst.has(shape)) recursive.add(shape);
  }

  let defined = recursive;
  for (const limit of INLINE_LIMITS) {
    defined = new Set(recursive);
    const sizes = new Map<Shape, number>();
    let total = 0;
    for (const shape of childrenFirst) {
      let size = ownSize(shape);
      for (const child of childrenOf(shape))
        size += defined.has(child) ? REFERENCE_SIZE : (sizes.get(child) ?? 0);
      sizes.set(shape, size);
      if (size > limit && (uses.get(shape) ?? 0) > 1) defined.add(shape);
      if (defined.has(shape) || shape === root) total += size;
    }
    if (total <= COMFORTABLE_SIZE) break;
  }
  return { root, uses, defined };
}

/** Whether anything occurs twice that could be worth a name. In most tools nothing does. */
function mayRepeat(root: Shape): boolean {
  const seen = new Set<Shape | string>();
  const isRepeat = (key: Shape | string): boolean => seen.has(key) || !seen.add(key);
  function visit(shape: Shape): boolean {
    const isLong =
      shape.kind === "literal"
        ? shape.values.length > 1
        : shape.kind === "string" && ("pattern" in shape.rules || "templates" in shape);
    const hasOwnText = isLong || ["object", "tuple", "union", "noted"].includes(shape.kind);
    if (hasOwnText ? isRepeat(labelOf(shape)) : shape.kind === "array" && isRepeat(shape))
      return true;
    return childrenOf(shape).some(visit);
  }
  return visit(root);
}

export function planSharing(root: Shape): Sharing {
  return mayRepeat(root)
    ? planMerged(mergeEqual(root))
    : { root, uses: new Map(), defined: new Set() };
}

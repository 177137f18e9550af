import { childrenOf, isContainer, type Shape } from "./shape.js";

export const MAX_DEPTH = 100;

/** By the shortest way to each shape, since a walk through cycles may take any detour. */
export function depthOf(root: Shape): number {
  const seen = new Set([root]);
  let depth = 0;
  for (let level = [root]; ; depth++) {
    const next: Shape[] = [];
    for (const shape of level) {
      for (const child of childrenOf(shape)) {
        if (!seen.has(child)) (isContainer(shape) ? next : level).push(child);
        seen.add(child);
      }
    }
    if (!level.some(isContainer)) return depth;
    level = next;
  }
}

// Node 22.18 or later, for what Node 20 cannot run: this Node, or the one in TOOLSHAPE_NEWER_NODE.
import { IS_MATRIX } from "./matrix.js";

const [major, minor] = process.versions.node.split(".").map(Number);
const isNewer = major > 23 || (major === 22 && minor >= 18);
const found = process.env.TOOLSHAPE_NEWER_NODE || (isNewer ? process.execPath : undefined);

if (!found && IS_MATRIX)
  throw new Error("The matrix needs Node 22.18 or later. Name one in TOOLSHAPE_NEWER_NODE.");

export const NEWER_NODE = found as string;

/** In place of `test`, for one that runs `NEWER_NODE`. It is skipped on a machine that has none. */
export const testOnNewerNode = found ? test : test.skip;

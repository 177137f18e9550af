// What version 7 of the AI SDK has, and 6 lacks. The package exports no version.

import * as ai from "ai";

export const IS_SEVEN = "isStepCount" in ai;

/** Read so, since a bundler fails on a name that version 6 does not export. */
export const toolSearch = Reflect.get(ai, "toolSearch") as (() => ai.Tool) | undefined;

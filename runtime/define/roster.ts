// Spreading two records into one lets a later name replace an earlier one in silence. So each
// record of `toolsOf` carries a list of its tools, under a key of its own that a spread keeps.

import { ToolNameError } from "../base/errors.js";

const ROSTER = "toolshape.roster";

type Tools = Readonly<Record<string, unknown>>;

export function withRoster(tools: Tools): Tools {
  return { ...tools, [Symbol(ROSTER)]: tools };
}

/** Throws if one service's tool took the name of another's, which is then not there at all. */
export function checkRosters(tools: Tools): void {
  const rosters = Object.getOwnPropertySymbols(tools)
    .filter(({ description }) => description === ROSTER)
    .map((key) => Reflect.get(tools, key) as Tools);
  const present = new Set(Object.values(tools));
  for (const [name, definition] of rosters.flatMap(Object.entries)) {
    if (present.has(definition) || !Object.hasOwn(tools, name)) continue;
    if (!rosters.some((roster) => roster[name] === tools[name])) continue;
    const advice =
      "Two calls of toolsOf give it. Give one a `prefix`, or leave it out with `only`.";
    throw new ToolNameError(name, advice);
  }
}

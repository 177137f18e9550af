// What a planner loads only when no snapshot can answer. The build bundles this file, since loading
// its hundred modules one by one is a tenth of the time that an edit adds to a start.

export { requireCached } from "./code-cache.js";
export { Project } from "./project.js";
export { replan } from "./replan.js";

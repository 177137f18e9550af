import { isDeepStrictEqual } from "node:util";
import type { Inference } from "../../model/plan.js";
import { warningsOf } from "../../model/advice.js";
import type { Problem } from "../../model/problems.js";
import type { Located } from "../format.js";
import { Project } from "../project/project.js";
import { isSolution, withReferences } from "../project/tsconfig.js";

export interface Surveyed {
  inference: Inference;
  errors: Located[];
  warnings: Located[];
}

/** Every call in a project and in those that it references, by file and position. */
export function survey(configPath: string): Surveyed[] {
  return withReferences(configPath)
    .filter((each) => !isSolution(each))
    .flatMap((each) => {
      const project = new Project(each);
      try {
        const advice = project.adviseAll();
        const adviceFor = ({ name, site }: Inference): Problem[] =>
          advice.filter(
            (each) =>
              isDeepStrictEqual(each.site, site) && each.message.startsWith(`Tool "${name}"`),
          );
        return project
          .planAll()
          .flatMap((plan) => plan.inferences)
          .sort(
            (a, b) => a.site.file.localeCompare(b.site.file, "en") || a.site.start - b.site.start,
          )
          .map((inference) => ({
            inference,
            errors: inference.problems.map((problem) => project.locate(problem)),
            warnings: [
              ...inference.warnings,
              ...warningsOf(inference),
              ...new Map(adviceFor(inference).map((each) => [each.message, each])).values(),
            ].map((problem) => project.locate(problem)),
          }));
      } finally {
        project.close();
      }
    });
}

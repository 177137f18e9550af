import { warningsOf } from "../../model/advice.js";
import type { Inference } from "../../model/plan.js";
import type { Located } from "../format.js";
import { Project } from "../project/project.js";
import { isSolution, withReferences } from "../project/tsconfig.js";
import { sizeWarnings } from "./size.js";

/** One tool or `schemaOf` call, with what `check` has to say of it. */
export interface Finding {
  inference: Inference;
  errors: Located[];
  warnings: Located[];
}

function byPosition({ site: a }: Inference, { site: b }: Inference): number {
  return a.file.localeCompare(b.file, "en") || a.start - b.start;
}

function findingsIn(project: Project): Finding[] {
  const inferences = project.planAll().flatMap((plan) => plan.inferences);
  return inferences.sort(byPosition).map((inference) => ({
    inference,
    errors: inference.problems.map((problem) => project.locate(problem)),
    warnings: [...inference.warnings, ...warningsOf(inference), ...sizeWarnings(inference)].map(
      (problem) => project.locate(problem),
    ),
  }));
}

/** Every call in a project and in those that it references, by file and position. */
export function findCalls(configPath: string): Finding[] {
  const configPaths = withReferences(configPath).filter((each) => !isSolution(each));
  return configPaths.flatMap((each) => {
    const project = new Project(each);
    try {
      return findingsIn(project);
    } finally {
      project.close();
    }
  });
}

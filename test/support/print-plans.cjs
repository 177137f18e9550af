// Prints what the installed package plans for each file of some projects. It runs as its own
// process, since Jest cannot load TypeScript 7.
const fs = require("node:fs");
const path = require("node:path");

const installed = (name) =>
  require(path.resolve("node_modules/toolshape/dist/transformer/hosts", name));
const { Project } = installed("project/project.js");
const { formatWithFrame } = installed("format.js");

function plansOf([configPath, ...files]) {
  const project = new Project(path.resolve(configPath));
  project.planAll();
  const plans = files.map((file) => {
    const plan = project.plan(path.resolve(file), fs.readFileSync(file, "utf8"));
    return {
      emitted: plan.edits.map((edit) => edit.text),
      notes: plan.inferences.flatMap((inference) => inference.notes),
      warnings: plan.warnings.map((each) => formatWithFrame(project.locate(each), "warning")),
      errors: plan.problems.map((problem) => formatWithFrame(project.locate(problem))),
    };
  });
  project.close();
  return plans;
}

console.log(JSON.stringify(JSON.parse(process.argv[2]).map(plansOf)));

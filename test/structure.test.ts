import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { REPO } from "./support/repo.js";

function importsOf(file) {
  const { importedFiles } = ts.preProcessFile(fs.readFileSync(path.join(REPO, file), "utf8"));
  return importedFiles
    .filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName }) => path.join(path.dirname(file), fileName).replace(/\.js$/, ".ts"))
    .filter((name) => name.endsWith(".ts"));
}

test.each(["runtime", "transformer"])("%s has no import cycle, not even of types", (folder) => {
  const cycles = [];
  const seen = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of importsOf(file)) visit(next, [...trail, file]);
  }
  for (const name of fs.readdirSync(path.join(REPO, folder), { recursive: true }))
    if (name.endsWith(".ts")) visit(path.join(folder, name), []);
  expect(seen.size).toBeGreaterThan(30);
  expect(cycles).toEqual([]);
});

// TypeScript 7 asks this process about each path that it looks at, so that the read log is whole.
// That is a quarter of its work. After an edit that adds no import, it would look at nothing new, so
// the last log is brought up to date and the compiler reads the disk for itself.

import path from "node:path";
import { supportedGeneration } from "../versions.js";
import { digest, isTypeScript } from "./files.js";
import { importsOf } from "./outline.js";
import { installedVersion } from "./packages.js";
import { Project } from "./project.js";
import { ReadLog } from "./read-log.js";
import type { SnapshotData } from "./snapshot.js";

/** False if something has changed that could make the compiler look at other paths. */
function logEdits(reads: ReadLog, old: SnapshotData): boolean {
  return reads.changes().every((name) => {
    const known = old.files[name]?.specifiers;
    if (!known || !isTypeScript(name)) return false;
    delete reads.facts.files[name];
    const text = reads.read(name);
    const specifiers = text === undefined ? undefined : importsOf(name, text);
    return specifiers?.every((specifier) => known.includes(specifier)) ?? false;
  });
}

/** The snapshot that follows an outdated one, or undefined if it takes a new log. */
export function replan(
  configPath: string,
  old: SnapshotData,
  fileName: string,
  text: string,
): SnapshotData | undefined {
  const reads = new ReadLog(old.facts);
  const version = installedVersion("typescript", path.dirname(configPath));
  if (supportedGeneration(version) !== "native") return undefined;
  if (!(fileName in old.files) || !logEdits(reads, old)) return undefined;
  if (reads.facts.files[fileName]?.hash !== digest(text)) return undefined;
  const project = new Project(configPath, { completeLog: reads });
  try {
    project.addRoots(old.extraRoots);
    const data = project.snapshotAsLogged(fileName, text);
    const { files } = reads.facts;
    const isLogged =
      project.fileNames.every((name) => name in files) &&
      Object.entries(data.files).every(([name, { hash }]) => hash === files[name]?.hash);
    return isLogged ? data : undefined;
  } finally {
    project.close();
  }
}

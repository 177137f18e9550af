// How `call` starts a server's file, and the packages that this takes.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { SetupError } from "../../model/options.js";

export const CLIENT = "@modelcontextprotocol/client";

export const STRIPS_TYPES = Boolean(Reflect.get(process.features, "typescript"));

/** The project's copy, or else one beside toolshape. */
export function findPackage(name: string, folder: string): string | undefined {
  for (const from of [path.join(folder, "package.json"), __filename]) {
    try {
      return createRequire(from).resolve(name);
    } catch {
      continue;
    }
  }
  return undefined;
}

/** The arguments for Node. */
export function argumentsToRun(given: string): string[] {
  const file = path.resolve(given);
  if (!fs.existsSync(file)) throw new SetupError(`${given} does not exist.`);
  if (fs.statSync(file).isDirectory())
    throw new SetupError(`${given} is a folder. Name the file that starts the server.`);
  if (!/\.(?:[cm]?ts|[jt]sx)$/.test(file)) return [file];

  // tsx comes first, since it also runs enums, path aliases and imports that say ".js" for ".ts".
  const folder = path.dirname(file);
  const tsx = findPackage("tsx", folder);
  if (!tsx && file.endsWith("x"))
    throw new SetupError(`running ${given} needs tsx. Run: npm install -D tsx`);
  if (!tsx && !STRIPS_TYPES)
    throw new SetupError(
      `running ${given} needs Node 22.18 or later, or tsx, and this is Node ${process.versions.node}. Name the built file, or run: npm install -D tsx`,
    );
  const imports = [tsx, findPackage("toolshape/register", folder)].flatMap((module) =>
    module ? ["--import", pathToFileURL(module).href] : [],
  );
  return [...imports, file];
}

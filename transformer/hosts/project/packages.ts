import { createRequire } from "node:module";
import path from "node:path";
import { readText } from "./files.js";

export function requireFrom(folder: string): NodeJS.Require {
  return createRequire(path.join(folder, "package.json"));
}

/** Read as text, since Deno cannot require JSON from inside a load hook. */
export function manifestOf(
  name: string,
  folder: string,
): { path: string; version: string } | undefined {
  try {
    const path = requireFrom(folder).resolve(`${name}/package.json`);
    return { path, version: (JSON.parse(readText(path) ?? "") as { version: string }).version };
  } catch {
    return undefined;
  }
}

export function installedVersion(name: string, folder: string): string | undefined {
  return manifestOf(name, folder)?.version;
}

import { createRequire } from "node:module";
import path from "node:path";
import type ts from "typescript";
import type { NativeModules } from "../../compiler/native.js";
import { SetupError } from "../../model/options.js";
import { generationOf } from "../versions.js";

export type TypeScript =
  { generation: "classic"; host: typeof ts } | { generation: "native"; modules: NativeModules };

function requireFrom(folder: string): NodeJS.Require {
  return createRequire(path.join(folder, "package.json"));
}

export function installedVersion(name: string, folder: string): string | undefined {
  try {
    return (requireFrom(folder)(`${name}/package.json`) as { version: string }).version;
  } catch {
    return undefined;
  }
}

/** The project's own compiler, never one of ours. */
export function loadTypeScript(folder: string): TypeScript {
  const version = installedVersion("typescript", folder);
  if (version === undefined)
    throw new SetupError(
      `TypeScript is not installed in ${folder}. Run: npm install -D typescript@6`,
    );
  const load = requireFrom(folder);
  if (generationOf(version) === "classic")
    return { generation: "classic", host: load("typescript") as typeof ts };
  return {
    generation: "native",
    modules: {
      sync: load("typescript/sync"),
      ast: load("typescript/ast"),
      fs: load("typescript/fs"),
    } as NativeModules,
  };
}

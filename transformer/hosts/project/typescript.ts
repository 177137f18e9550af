import type ts from "typescript";
import type { NativeModules } from "../../compiler/native.js";
import { SetupError } from "../../model/options.js";
import { generationOf } from "../versions.js";
import { installedVersion, requireFrom } from "./packages.js";

export type TypeScript =
  { generation: "classic"; host: typeof ts } | { generation: "native"; modules: NativeModules };

/** Gives a module's exports, or undefined to leave it to `require`. */
export type LoadModule = (fileName: string) => unknown;

/** The project's own compiler, never one of ours. */
export function loadTypeScript(folder: string, loadClassic?: LoadModule): TypeScript {
  const version = installedVersion("typescript", folder);
  if (version === undefined)
    throw new SetupError(
      `TypeScript is not installed in ${folder}. Run: npm install -D typescript@6`,
    );
  const load = requireFrom(folder);
  if (generationOf(version) === "classic") {
    const host = loadClassic?.(load.resolve("typescript")) ?? load("typescript");
    return { generation: "classic", host: host as typeof ts };
  }
  // Its API needs the descriptors of a child's pipes, and waits for ever without them.
  if (process.versions.bun || process.versions.deno)
    throw new SetupError(
      `TypeScript ${version} can be driven only from Node. Run this with Node, or run: npm install -D typescript@6`,
    );
  return {
    generation: "native",
    modules: {
      sync: load("typescript/sync"),
      ast: load("typescript/ast"),
      fs: load("typescript/fs"),
    } as NativeModules,
  };
}

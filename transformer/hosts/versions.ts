import parse from "semver/functions/parse.js";
import { SetupError } from "../model/options.js";

export type Generation = "classic" | "native";

/** A pre-release counts as the release that it leads to. */
export function isAtLeast(version: string | undefined, least: string): boolean {
  return (parse(version)?.compareMain(least) ?? -1) >= 0;
}

/** Which kind of compiler API a TypeScript version has, or undefined if it is not supported. */
export function supportedGeneration(version: string | undefined): Generation | undefined {
  if (isAtLeast(version, "8.0.0")) return undefined;
  if (isAtLeast(version, "7.0.0")) return isAtLeast(version, "7.1.0") ? "native" : undefined;
  return isAtLeast(version, "5.9.0") ? "classic" : undefined;
}

export function generationOf(version: string): Generation {
  const generation = supportedGeneration(version);
  if (generation) return generation;
  throw new SetupError(
    `TypeScript ${version} is not supported. Use 5.9 or 6 with tspc or Jest, or 7.1 with "toolshape build": npm install -D typescript@6`,
  );
}

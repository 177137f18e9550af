import { SetupError } from "../model/options.js";

export type Generation = "classic" | "native";

/** Which kind of compiler API a TypeScript version has. */
export function generationOf(version: string): Generation {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major === 6 || (major === 5 && minor >= 9)) return "classic";
  if (major === 7 && minor >= 1) return "native";
  throw new SetupError(
    `TypeScript ${version} is not supported. Use 5.9 or 6 with tspc or Jest, or 7.1 with "toolshape build": npm install -D typescript@6`,
  );
}

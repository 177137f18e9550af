import type { TsJestTransformer, TsJestTransformerOptions } from "ts-jest";
import { SetupError } from "../../model/options.js";
import { installedVersion } from "../project/packages.js";
import { generationOf } from "../versions.js";

/** The Jest transform. It takes ts-jest's options. */
function createTransformer(options?: TsJestTransformerOptions): TsJestTransformer {
  const version = installedVersion("typescript", process.cwd());
  if (version !== undefined && generationOf(version) === "native") {
    throw new SetupError(
      `ts-jest needs TypeScript 6 or earlier, and this project has ${version}. ` +
        'Run "npm install -D typescript@6", or test with Vitest and "toolshape/vite".',
    );
  }
  // Only now, since ts-jest cannot even be loaded beside TypeScript 7.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { ToolshapeTransformer } = require("./transformer.js") as typeof import("./transformer.js");
  return new ToolshapeTransformer(options);
}

export = { createTransformer };

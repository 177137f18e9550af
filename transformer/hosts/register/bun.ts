import fs from "node:fs";
import { loaderOf, OWN_SOURCES } from "../source-text.js";
import { sentinelOf } from "./restart.js";
import { SourceRunner } from "./runner.js";

type Loaded = { contents: string; loader: ReturnType<typeof loaderOf> } | undefined;

/** As much of Bun's own types as is used, so that they need not be installed. */
export interface BunPlugin {
  name: string;
  setup(build: {
    config?: unknown;
    onLoad(options: { filter: RegExp }, load: (file: { path: string }) => Loaded): unknown;
  }): void;
}

export function createBunPlugin(runner: SourceRunner): BunPlugin {
  return {
    name: "toolshape",
    setup(build) {
      const isBundling = build.config !== undefined;
      runner.workspace.refresh();
      build.onLoad({ filter: OWN_SOURCES }, ({ path }) => {
        const text = fs.readFileSync(path, "utf8");
        // A build goes on to its next plugin. At run time, not every Bun allows that.
        const contents = runner.sourceOf(path, text) ?? (isBundling ? undefined : text);
        return contents === undefined ? undefined : { contents, loader: loaderOf(path) };
      });
    },
  };
}

declare const Bun: { plugin(plugin: BunPlugin): void };

export function register(): void {
  const runner = new SourceRunner();
  const isWatching = process.execArgv.some((flag) => /^--(?:watch|hot)$/.test(flag));
  // Bun's process lives on after the program ends or fails, so the sentinel is all that it needs.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  if (isWatching) require(sentinelOf(runner, 0));
  Bun.plugin(createBunPlugin(runner));
}

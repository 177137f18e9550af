// Written against esbuild itself: loading unplugin would take longer than a small build does.

import fs from "node:fs";
import path from "node:path";
import type { OnLoadResult, PluginBuild } from "esbuild";
import type { EsbuildPlugin } from "unplugin";
import { formatLine } from "../format.js";
import { touch } from "../project/sentinel.js";
import { loaderOf, OWN_SOURCES, withEdits } from "../source-text.js";
import { fileOf, Session, type BundlerOptions } from "./session.js";

function load(session: Session, fileName: string, hasMaps: boolean): OnLoadResult | undefined {
  const text = fs.readFileSync(fileName, "utf8");
  const { plan, dependencies } = session.serve(fileName, text);
  // With no contents, esbuild goes on to the next plugin.
  if (!plan.hasCalls) return undefined;
  return {
    contents: withEdits(text, plan.edits, hasMaps ? path.basename(fileName) : undefined),
    loader: loaderOf(fileName),
    watchFiles: dependencies,
    errors: plan.problems.map((problem) => ({
      text: formatLine(problem),
      location: { file: problem.site.file, line: problem.line, column: problem.column },
    })),
  };
}

function setup(build: PluginBuild, session: Session): void {
  const { watcher, workspace, sentinel } = session;
  // esbuild notes the sentinel's state during a build, so it must not be written until after.
  build.onStart(() => {
    watcher.stop();
    watcher.forget();
    workspace.refresh();
  });
  build.onEnd(() => watcher.start());
  build.onLoad({ filter: OWN_SOURCES, namespace: "file" }, ({ path: name, suffix }) => {
    const fileName = fileOf(name + suffix);
    if (fileName === undefined) return undefined;
    try {
      const result = load(session, fileName, Boolean(build.initialOptions.sourcemap));
      return { ...result, watchFiles: [...(result?.watchFiles ?? []), sentinel.path] };
    } catch (error) {
      // Thrown, it would leave nothing watched.
      const errors = [{ text: (error as Error).message, detail: error }];
      return { errors, watchFiles: [fileName, sentinel.path] };
    }
  });
}

/**
 * `tsup --watch` has a watcher of its own, which looks only at the files that went into the bundle,
 * and it starts esbuild anew for each build. So one session serves them all and is never closed.
 */
function createTsupSession(options: BundlerOptions | undefined): Session {
  const session = new Session(options);
  session.onStale = (fileNames) => fileNames.forEach(touch);
  return session;
}

function toolshape(options?: BundlerOptions): EsbuildPlugin {
  let tsupSession: Session | undefined;
  return {
    name: "toolshape",
    setup(build) {
      if (build.initialOptions.define?.TSUP_FORMAT !== undefined) {
        tsupSession ??= createTsupSession(options);
        return setup(build, tsupSession);
      }
      const session = new Session(options);
      build.onDispose(() => session.close());
      setup(build, session);
    },
  };
}

export = toolshape;

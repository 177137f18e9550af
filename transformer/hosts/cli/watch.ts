import path from "node:path";
import { watch as watchPaths } from "chokidar";
import { SetupError } from "../../model/options.js";
import { normalize } from "../project/tsconfig.js";
import type { Outcome } from "./builder.js";
import { counted, paint } from "./terminal.js";

/** Editors save in several steps, and a checkout changes many files. */
const SETTLE_MS = 100;

function say(message: string): void {
  console.log(`${paint("gray", new Date().toLocaleTimeString())} - ${message}`);
}

/** Builds now, and whenever an input changes or a source file appears. The words are those of `tsc`. */
export async function watch(configPath: string, build: () => Outcome): Promise<void> {
  const inputs = new Set([configPath]);
  const outputs = new Set<string>();
  const folders = new Set([path.dirname(configPath)]);
  let timer: NodeJS.Timeout | undefined;

  // A folder is watched for new files, but not its packages or hidden folders; an input always is.
  const ignored = (name: string): boolean =>
    !folders.has(normalize(name)) &&
    /^(?:node_modules$|\.)/.test(path.basename(name)) &&
    !inputs.has(normalize(name));
  const watcher = watchPaths([...folders], { ignoreInitial: true, ignored });

  function run(): void {
    let errorCount = 1;
    try {
      const outcome = build();
      errorCount = outcome.errors.length;
      for (const name of outcome.outputs) outputs.add(name);
      const added = outcome.inputs.filter((name) => !inputs.has(name));
      const projects = added
        .filter((name) => /^tsconfig.*\.json$/.test(path.basename(name)))
        .map(path.dirname);
      for (const name of added) inputs.add(name);
      for (const folder of projects) folders.add(folder);
      watcher.add([...added, ...projects]);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      console.log(error.message);
    }
    say(`Found ${counted(errorCount, "error")}. Watching for file changes.`);
  }

  watcher.on("all", (event, changed) => {
    const name = normalize(changed);
    const isNewSource =
      event === "add" && /\.[cm]?[jt]sx?$|\/(?:package|tsconfig.*)\.json$/.test(name);
    if (outputs.has(name) || !(inputs.has(name) || isNewSource)) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      say("File change detected. Starting incremental compilation...");
      run();
    }, SETTLE_MS);
  });
  await new Promise<void>((resolve) => watcher.once("ready", resolve));
  say("Starting compilation in watch mode...");
  run();
}

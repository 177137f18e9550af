import { SetupError } from "../../model/options.js";
import { poll } from "../project/watch.js";
import type { Outcome } from "./builder.js";
import { counted, paint } from "./terminal.js";

function say(message: string): void {
  console.log(`${paint("gray", new Date().toLocaleTimeString())} - ${message}`);
}

/** Builds now, and whenever what the last build rested on changes. The words are those of `tsc`. */
export function watch(target: { build(): Outcome; changes(): string[] }): void {
  const outputs = new Set<string>();

  function run(): void {
    let errorCount = 1;
    try {
      const outcome = target.build();
      errorCount = outcome.errors.length;
      for (const name of outcome.outputs) outputs.add(name);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      console.log(error.message);
    }
    say(`Found ${counted(errorCount, "error")}. Watching for file changes.`);
  }

  function look(): void {
    if (target.changes().every((name) => outputs.has(name))) return;
    say("File change detected. Starting incremental compilation...");
    run();
  }

  say("Starting compilation in watch mode...");
  run();
  poll(look, { keepsAlive: true });
}

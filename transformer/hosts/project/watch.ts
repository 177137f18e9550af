// How every watcher learns of a change. It polls the read log: events from the file system miss files
// that do not exist yet, files replaced twice, and saves that fall between a read and a watch.

import { readText } from "./files.js";
import type { FilePlan } from "./snapshot.js";
import type { Workspace } from "./workspace.js";

const PAUSE_MS = 200;
/** In a large project the pause grows, so that looking takes this share of the time at most. */
const DUTY = 0.05;
const LONGEST_PAUSE_MS = 2000;

/** Calls `look` again and again, until the function that it returns is called. */
export function poll(look: () => void, { keepsAlive = false } = {}): () => void {
  let timer: NodeJS.Timeout | undefined;
  function schedule(lastMs: number): void {
    const pause = Math.min(Math.max(PAUSE_MS, lastMs / DUTY), LONGEST_PAUSE_MS);
    timer = setTimeout(() => {
      const start = performance.now();
      look();
      // A look that found something includes a build, and says nothing of the next one.
      const tookMs = performance.now() - start;
      if (timer) schedule(tookMs > PAUSE_MS ? 0 : tookMs);
    }, pause);
    if (!keepsAlive) timer.unref();
  }
  schedule(0);
  return () => {
    clearTimeout(timer);
    timer = undefined;
  };
}

/** Remembers the plan that a host was given for each file, to say when that is out of date. */
export class PlanWatcher {
  readonly #given = new Map<string, string>();
  #revision = 0;
  #stop: (() => void) | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly onStale: (fileNames: string[]) => void,
  ) {}

  /** Runs a host's request, and remembers its outcome, a failure too. */
  track<T extends { plan: FilePlan }>(fileName: string, text: string, request: () => T): T {
    try {
      const answer = request();
      this.#given.set(fileName, keyOf(answer.plan, text));
      return answer;
    } catch (error) {
      this.#given.set(fileName, String(error));
      throw error;
    }
  }

  /** For a host that is about to ask for every file again. */
  forget(): void {
    this.#given.clear();
  }

  look(): void {
    this.workspace.refresh();
    const isChanged = this.#revision !== this.workspace.revision;
    this.#revision = this.workspace.revision;
    if (!isChanged) return;
    const stale = [...this.#given].filter(([name, key]) => this.#currentKey(name) !== key);
    for (const [name] of stale) this.#given.delete(name);
    if (stale.length > 0) this.onStale(stale.map(([name]) => name));
  }

  start(): void {
    this.#stop ??= poll(() => this.look());
  }

  stop(): void {
    this.#stop?.();
    this.#stop = undefined;
  }

  #currentKey(fileName: string): string {
    const text = readText(fileName);
    try {
      return text === undefined ? "" : keyOf(this.workspace.plan(fileName, text), text);
    } catch (error) {
      return String(error);
    }
  }
}

/** The text counts too, since a host can miss a save that falls between our read and its watch. */
function keyOf(plan: FilePlan, text: string): string {
  return plan.hash === "" ? "" : plan.hash + text.replace(/^\uFEFF/, "");
}

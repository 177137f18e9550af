// Node's three ways in: hooks in this thread, hooks in another, and the CommonJS loader.

import fs from "node:fs";
import Module from "node:module";
import { fileURLToPath } from "node:url";
import type { SourceRunner } from "./runner.js";

export type NextLoad<Result> = (url: string, context: object) => Result;

interface CommonJsModule {
  load(fileName: string): void;
  _compile(...args: unknown[]): unknown;
}

/** The text goes down the chain, so that whichever hook strips types gets it as if from disk. */
export function createLoadHook(runner: SourceRunner) {
  return <Result>(url: string, context: object, nextLoad: NextLoad<Result>): Result => {
    const source = url.startsWith("file:") ? runner.sourceOf(fileURLToPath(url)) : undefined;
    return nextLoad(url, source === undefined ? context : { ...context, source });
  };
}

/** tsx reads a CommonJS file for itself, so its one read of the file is answered here. */
export function hookCommonJs(runner: SourceRunner): void {
  const prototype = Module.prototype as unknown as CommonJsModule;
  const { load } = prototype;
  prototype.load = function (fileName) {
    const source = runner.sourceOf(fileName);
    if (source === undefined) return load.call(this, fileName);
    const { readFileSync } = fs;
    const restore = (): void =>
      void (fs.readFileSync === answer && (fs.readFileSync = readFileSync));
    const answer = ((name: fs.PathOrFileDescriptor, options?: BufferEncoding) => {
      if (name !== fileName) return readFileSync(name, options);
      restore();
      return options ? source : Buffer.from(source);
    }) as typeof readFileSync;
    fs.readFileSync = answer;
    // Where a hook has supplied the text there is no read, and the module must not meet ours.
    const { _compile } = this;
    this._compile = function (...args) {
      restore();
      return _compile.apply(this, args);
    };
    try {
      return load.call(this, fileName);
    } finally {
      restore();
    }
  };
}

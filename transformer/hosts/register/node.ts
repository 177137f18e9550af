// Node's three ways in: hooks in this thread, hooks in another, and the CommonJS loader.

import fs from "node:fs";
import Module from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { createLoadHook, createSourceOf, type Report, type SourceOf } from "./node-sources.js";

interface CommonJsModule {
  load(fileName: string): void;
  _compile(...args: unknown[]): unknown;
}

/** tsx reads a CommonJS file for itself, so its one read of the file is answered here. */
function hookCommonJs(sourceOf: SourceOf): void {
  const prototype = Module.prototype as unknown as CommonJsModule;
  const { load } = prototype;
  prototype.load = function (fileName) {
    const source = sourceOf(fileName);
    if (source === undefined) return load.call(this, fileName);
    const { readFileSync } = fs;
    function restore(): void {
      if (fs.readFileSync === answer) fs.readFileSync = readFileSync;
    }
    const answer = ((name: fs.PathOrFileDescriptor, options?: BufferEncoding) => {
      if (name !== fileName) return readFileSync(name, options);
      restore();
      return options ? source : Buffer.from(source);
    }) as typeof readFileSync;
    fs.readFileSync = answer;
    // If a hook has supplied the text there is no read, so `fs` is restored before the module runs.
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

function hookInThread(report: Report | undefined): void {
  // The build writes it, around hooks.ts.
  const url = pathToFileURL(path.join(__dirname, "hooks.mjs"));
  if (!report) return Module.register(url);
  const { port1, port2 } = new MessageChannel();
  port1.on("message", report).unref();
  // An inference error ends the program before the message is delivered.
  process.once("exit", () => {
    let left = receiveMessageOnPort(port1);
    while (left) {
      report(left.message as string[]);
      left = receiveMessageOnPort(port1);
    }
  });
  Module.register(url, { data: port2, transferList: [port2] });
}

/** On Linux, Node watches files and not their names, so a folder stands in for a missing file. */
function toWatchable(name: string): string[] {
  if (fs.existsSync(name)) return [name];
  const folder = path.dirname(name);
  return fs.existsSync(folder) ? [process.platform === "linux" ? folder : name] : [];
}

const reportToWatcher: Report = (fileNames) => {
  const names = fileNames.flatMap(toWatchable).map((name) => path.normalize(name));
  process.send?.({ "watch:require": [...new Set(names)] });
};

export function register(): void {
  const report = process.env.WATCH_REPORT_DEPENDENCIES ? reportToWatcher : undefined;
  const sourceOf = createSourceOf(report);
  const { registerHooks } = Module as { registerHooks?(hooks: { load: unknown }): void };
  if (registerHooks) registerHooks({ load: createLoadHook(sourceOf) });
  else hookInThread(report);
  hookCommonJs(sourceOf);
}

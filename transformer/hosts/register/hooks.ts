// The hooks that `module.register` runs in a thread of their own, where Node has no others.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { fileURLToPath } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { createLoadHook, createSourceOf, type NextLoad, type SourceOf } from "./node-sources.js";

let sourceOf: SourceOf;

/** The port leads to the main thread, which alone can reach `node --watch`. */
export function initialize(port: MessagePort | undefined): void {
  sourceOf = createSourceOf(port && ((names) => port.postMessage(names)));
}

/** By file name, the text for a read that tsx is about to make. */
const answers = new Map<string, string>();
const { readFile } = fs.promises;

const readAnswering = (async (name: string | URL, options?: BufferEncoding) => {
  const fileName = name instanceof URL ? fileURLToPath(name) : name;
  const source = answers.get(fileName);
  if (source === undefined) return readFile(name, options);
  answers.delete(fileName);
  return options ? source : Buffer.from(source);
}) as typeof readFile;

function answerNextRead(fileName: string): void {
  const source = sourceOf(fileName);
  if (source === undefined) return;
  answers.set(fileName, source);
  fs.promises.readFile = readAnswering;
  syncBuiltinESMExports();
}

export function load<Result>(
  url: string,
  context: { format?: string },
  nextLoad: NextLoad<Result>,
): Result {
  if (context.format !== "commonjs") return createLoadHook(sourceOf)(url, context, nextLoad);
  // The main thread loads CommonJS, but for a .cts file, or one that tsx has marked with a query.
  if (/^file:.*(?:\.cts$|\?)/.test(url)) answerNextRead(fileURLToPath(url.replace(/%3F.*/, "")));
  return nextLoad(url, context);
}

// TypeScript 5 and 6 are nine megabytes of JavaScript. Keeping V8's compiled code for them takes a
// tenth off each start after an edit (`npm run bench -- source`). Node's own compile cache is not
// in Node 20, and would take in the user's modules too.

import { createRequire } from "node:module";
import path from "node:path";
import vm from "node:vm";
import { stampOf } from "./read-log.js";
import type { DiskCache } from "./disk-cache.js";
import { readFileSync } from "./files.js";

export interface CachedModule {
  exports: unknown;
  /** Call when the module has done some work, so that the functions which it needed are kept too. */
  save(): void;
}

const loaded = new Map<string, CachedModule>();

function run(fileName: string, disk: DiskCache, stamp: string): CachedModule {
  const key = `${fileName} ${stamp} ${process.version} ${process.arch}`;
  const cachedData = disk.readBytes(key);
  const source = readFileSync(fileName, "utf8");
  const script = new vm.Script(
    `(function (exports, module, require, __filename, __dirname) {${source}\n})`,
    {
      filename: fileName,
      cachedData,
    },
  );
  const module = { exports: {} };
  const body = script.runInThisContext() as (...args: unknown[]) => void;
  body(module.exports, module, createRequire(fileName), fileName, path.dirname(fileName));
  let isSaved = cachedData !== undefined && !script.cachedDataRejected;
  return {
    exports: module.exports,
    save() {
      if (!isSaved) disk.writeBytes(key, script.createCachedData());
      isSaved = true;
    },
  };
}

/** Undefined where a plain `require` is as good. */
export function requireCached(fileName: string, disk: DiskCache): CachedModule | undefined {
  const stamp = stampOf(fileName);
  const isNode = !process.versions.bun && !process.versions.deno;
  if (!isNode || stamp === undefined || fileName in require.cache) return undefined;
  if (!loaded.has(fileName)) loaded.set(fileName, run(fileName, disk, stamp));
  return loaded.get(fileName);
}

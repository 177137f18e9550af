import type * as Fs from "typescript7/fs";
import type { NativeModules } from "../../compiler/native.js";
import type { ReadLog } from "./read-log.js";

/** The disk as TypeScript 7 sees it: its process asks ours, which answers through a read log. */
export function nativeDisk(
  { fs: { serverFS } }: NativeModules,
  reads: ReadLog,
  overlays?: ReadonlyMap<string, string>,
): Fs.FileSystemCallbacks {
  const { useOS } = serverFS;
  return {
    fileExists(name) {
      // The compiler follows this file's links without asking us, so their target is logged now.
      if (reads.isFile(name)) reads.realpath(name);
      return reads.isFile(name);
    },
    directoryExists: reads.isFolder,
    realpath: useOS,
    getAccessibleEntries(folder) {
      reads.list(folder);
      return useOS;
    },
    // Installed files are most of the text, and need not cross the pipe.
    readFile: (name) => overlays?.get(name) ?? (reads.note(name) ? useOS : reads.read(name)),
    stat: useOS,
    writeFile: useOS,
    removeFile: useOS,
  } as Fs.FileSystemCallbacks;
}

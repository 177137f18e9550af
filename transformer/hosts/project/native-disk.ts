import type * as Fs from "typescript7/fs";
import type { NativeModules } from "../../compiler/native.js";
import type { Basis } from "./basis.js";

/** The disk as TypeScript 7 sees it: its process asks ours, which answers through a basis. */
export function nativeDisk(
  { fs: { serverFS } }: NativeModules,
  basis: Basis,
  overlays?: ReadonlyMap<string, string>,
): Fs.FileSystemCallbacks {
  const { useOS } = serverFS;
  return {
    fileExists(name) {
      // The compiler is about to follow its links, and need not ask for that to be noted.
      if (basis.isFile(name)) basis.realpath(name);
      return basis.isFile(name);
    },
    directoryExists: basis.isFolder,
    realpath: useOS,
    getAccessibleEntries: (folder) => (basis.list(folder), useOS),
    // Installed files are most of the text, and need not cross the pipe.
    readFile: (name) => overlays?.get(name) ?? (basis.note(name) ? useOS : basis.read(name)),
    stat: useOS,
    writeFile: useOS,
    removeFile: useOS,
  } as Fs.FileSystemCallbacks;
}

// Deno ignores text that is passed down its hooks, and takes only JavaScript back.

import Module from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { SetupError } from "../../model/options.js";
import { isJavaScript } from "../project/files.js";
import type { NextLoad, Report } from "./node-sources.js";
import { SourceRunner } from "./runner.js";

interface Stripping {
  stripTypeScriptTypes(text: string, options: { mode: "transform"; sourceMap: true }): string;
}

const INLINE_MAP = /(?<=sourceMappingURL=data:application\/json;base64,)\S+(?=\s*$)/;

/** The map is made to name the file, which Deno's `sourceUrl` does not do. */
function toJavaScript(url: string, source: string): string {
  const options = { mode: "transform", sourceMap: true } as const;
  const code = (Module as unknown as Stripping).stripTypeScriptTypes(source, options);
  return code.replace(INLINE_MAP, (encoded) => {
    const map = JSON.parse(Buffer.from(encoded, "base64").toString()) as object;
    return Buffer.from(JSON.stringify({ ...map, sources: [url] })).toString("base64");
  });
}

function createLoadHook(runner: SourceRunner) {
  return (
    url: string,
    context: { importAttributes?: { type?: string } },
    nextLoad: NextLoad<unknown>,
  ): unknown => {
    const isCode = url.startsWith("file:") && !context.importAttributes?.type;
    if (!isCode) return nextLoad(url, context);
    const fileName = fileURLToPath(url);
    const source = runner.sourceOf(fileName);
    if (source === undefined) return nextLoad(url, context);
    if (/\.(?:[jt]sx|c[jt]s)$/.test(fileName))
      throw new SetupError(
        `Deno lets no hook compile JSX or CommonJS. Move the tools of ${fileName} to a .ts file.`,
      );
    const code = isJavaScript(fileName) ? source : toJavaScript(url, source);
    return { format: "module", source: code, shortCircuit: true };
  };
}

/** Deno watches what is imported, as text too. It does not say whether it is watching. */
const reportToWatcher: Report = (fileNames) => {
  // The compiler would turn an `import()` in this file into `require`.
  const importText = new Function("url", 'return import(url, { with: { type: "text" } })');
  for (const name of fileNames)
    (importText(pathToFileURL(name).href) as Promise<unknown>).catch(() => {});
};

export function register(): void {
  const { registerHooks } = Module as { registerHooks?(hooks: { load: unknown }): void };
  if (!registerHooks) throw new SetupError("this Deno has no load hooks. Run: deno upgrade");
  registerHooks({ load: createLoadHook(new SourceRunner({ onDependencies: reportToWatcher })) });
}

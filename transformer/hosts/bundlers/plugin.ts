// Vite, Rollup, Rolldown, webpack and Rspack, through unplugin.

import fs from "node:fs";
import path from "node:path";
import { createUnplugin, type UnpluginBuildContext, type UnpluginOptions } from "unplugin";
import { splice } from "../../emit/splice.js";
import { toError } from "../format.js";
import { fileOf, Session, type BundlerOptions } from "./session.js";

const SOURCES = { id: { include: /\.[cm]?[jt]sx?(?:\?|$)/, exclude: /[\\/]node_modules[\\/]/ } };

type DefineKey = (generate: (module: { id: string; sourceCode: string }) => unknown) => void;

interface VitestContext {
  defineCacheKeyGenerator?: DefineKey;
  /** Its name before Vitest 5. */
  experimental_defineCacheKeyGenerator?: DefineKey;
}

interface DevServer {
  watcher: { emit(event: "change", fileName: string): unknown };
  config: { server: { watch?: unknown } };
  environments: Record<string, { moduleGraph: { onFileChange(file: string): void } }>;
}

function webpackContextOf(context: UnpluginBuildContext) {
  const native = context.getNativeBuildContext?.();
  return native?.framework === "webpack" || native?.framework === "rspack" ? native : undefined;
}

function isWatching(context: UnpluginBuildContext): boolean {
  const { meta } = context as { meta?: { watchMode?: boolean } };
  return Boolean(webpackContextOf(context)?.compiler.watchMode ?? meta?.watchMode);
}

class Bundling {
  readonly #session: Session;
  readonly #servers = new Set<DevServer>();
  /** For each file with tools, what the bundler is to watch. */
  readonly #watched = new Map<string, string[]>();

  constructor(options: BundlerOptions | undefined) {
    this.#session = new Session(options);
  }

  plugin(): UnpluginOptions {
    const { workspace, watcher } = this.#session;
    const transform = this.#transform.bind(this);
    const planOf = (id: string, text?: string) => {
      const fileName = fileOf(id);
      if (fileName === undefined) return undefined;
      return this.#session.serve(fileName, text ?? fs.readFileSync(fileName, "utf8")).plan;
    };
    // Rollup reuses a module's output while its own text is the same.
    const shouldTransformCachedModule = ({ id }: { id: string }): true | undefined =>
      planOf(id)?.hasCalls || this.#watched.has(fileOf(id) ?? "") || undefined;
    const closeWatcher = (): void => this.#session.close();
    const configureVitest = (context: VitestContext): void => {
      const define =
        context.defineCacheKeyGenerator ?? context.experimental_defineCacheKeyGenerator;
      define?.(({ id, sourceCode }) => planOf(id, sourceCode)?.hash);
    };

    return {
      name: "toolshape",
      enforce: "pre",
      buildStart: () => workspace.refresh(),
      // A dev server never starts another build. Looking at once lets one reload cover the whole save.
      watchChange: () => {
        if (this.#servers.size > 0) watcher.look();
      },
      transform: {
        filter: SOURCES,
        handler(code, id) {
          return transform(this, code, id);
        },
      },
      rollup: { shouldTransformCachedModule, closeWatcher },
      rolldown: { closeWatcher },
      webpack: (compiler) => compiler.hooks.watchClose.tap("toolshape", closeWatcher),
      rspack: (compiler) => compiler.hooks.watchClose.tap("toolshape", closeWatcher),
      vite: {
        configureServer: (server) => this.#attach(server),
        closeBundle: () => {
          if (this.#servers.size > 0) this.#session.close();
        },
        closeWatcher,
        // Spread, since Vite's own type does not have Vitest's hook.
        ...{ configureVitest },
      },
    };
  }

  /** A later loader may clear a module's dependencies and make it cacheable again, as ts-loader does. */
  lastLoader(): UnpluginOptions {
    const depend = this.#depend.bind(this);
    return {
      name: "toolshape-dependencies",
      enforce: "post",
      transform: {
        filter: SOURCES,
        handler(_code, id) {
          depend(this, fileOf(id) ?? "");
        },
      },
    };
  }

  #attach(server: DevServer): void {
    this.#servers.add(server);
    this.#session.onStale = (fileNames) => {
      for (const { environments, watcher } of this.#servers)
        for (const fileName of fileNames) {
          // At once, since Vite handles the event only after a pause.
          for (const each of Object.values(environments)) each.moduleGraph.onFileChange(fileName);
          watcher.emit("change", path.normalize(fileName));
        }
    };
    if (server.config.server.watch !== null) this.#session.watcher.start();
  }

  #transform(context: UnpluginBuildContext, code: string, id: string) {
    const fileName = fileOf(id);
    if (fileName === undefined) return undefined;
    const session = this.#session;
    const usesSentinel = this.#servers.size === 0 && isWatching(context);
    if (usesSentinel) session.watcher.start();
    const sentinels = usesSentinel ? [session.sentinel.create().path] : [];
    // Set before the request, so that a failure too is tried again after a change.
    const wasWatched = this.#watched.has(fileName);
    this.#watched.set(fileName, sentinels);
    try {
      const { plan, dependencies } = session.serve(fileName, code);
      if (dependencies) this.#watched.set(fileName, [...dependencies, ...sentinels]);
      else if (!wasWatched) this.#watched.delete(fileName);
      if (!plan.hasCalls) return undefined;
      const [first] = plan.problems;
      if (first) {
        const loc = { file: first.site.file, line: first.line, column: first.column };
        throw Object.assign(toError(plan.problems), { loc, id: loc.file });
      }
      const spliced = splice(code, plan.edits);
      return { code: spliced.code, map: spliced.map(id) };
    } finally {
      this.#depend(context, fileName);
    }
  }

  #depend(context: UnpluginBuildContext, fileName: string): void {
    const files = this.#watched.get(fileName);
    if (!files) return;
    for (const file of files) context.addWatchFile(file);
    // No list of files covers a new ambient declaration, or a new toolshape.
    webpackContextOf(context)?.loaderContext?.cacheable(false);
  }
}

export const plugin = createUnplugin<BundlerOptions | undefined, false>((options) =>
  new Bundling(options).plugin(),
);

/** For webpack and Rspack. */
export const loaderPlugin = createUnplugin<BundlerOptions | undefined, true>((options) => {
  const bundling = new Bundling(options);
  return [bundling.plugin(), bundling.lastLoader()];
});

import fs from "node:fs";
import path from "node:path";
import {
  createUnplugin,
  type UnpluginBuildContext,
  type UnpluginContext,
  type UnpluginOptions,
} from "unplugin";
import { hashOf } from "../../analyze.js";
import { splice } from "../../emit/splice.js";
import { formatLine, toError } from "../format.js";
import { normalize } from "../project/tsconfig.js";
import { canHoldTools, Workspace, type FilePlan } from "../project/workspace.js";

export interface BundlerOptions {
  /** By default each file's nearest tsconfig.json, or the referenced project that lists the file. */
  tsconfig?: string;
}

/** For each file with tools, the files that can bear on them. */
type Dependencies = Map<string, Set<string>>;

const SOURCES = { id: { include: /\.[cm]?[jt]sx?(?:\?|$)/, exclude: /[\\/]node_modules[\\/]/ } };

interface DevServer {
  environments: Record<string, { moduleGraph: { onFileChange(file: string): void } }>;
}

interface VitestContext {
  experimental_defineCacheKeyGenerator?(
    generate: (module: { id: string; sourceCode: string }) => string | undefined,
  ): void;
}

/** A query such as `?raw` or `?vue&type=script` makes the module something other than the file. */
function fileOf(id: string): string | undefined {
  const [name = "", query = ""] = id.split("?");
  const isSource = !/(?:^|&)(?:raw|url|inline|vue|svelte|astro|(?:shared)?worker)\b/.test(query);
  return isSource &&
    path.isAbsolute(name) &&
    !name.includes("\0") &&
    canHoldTools(name) &&
    fs.existsSync(name)
    ? name
    : undefined;
}

function report(
  context: UnpluginBuildContext & UnpluginContext,
  framework: string,
  plan: FilePlan,
): void {
  const problems = plan.problems.map((problem) => plan.project.locate(problem));
  const locations = problems.map(({ site, line, column }) => ({ file: site.file, line, column }));
  // esbuild collects errors and places each; the others stop at the first.
  if (framework === "esbuild")
    return problems.forEach((problem, index) =>
      context.error({ message: formatLine(problem), loc: locations[index] }),
    );
  throw Object.assign(toError(problems), { loc: locations[0], id: locations[0]?.file });
}

function dependOn(context: UnpluginBuildContext, files: Iterable<string>): void {
  for (const file of files) context.addWatchFile(path.normalize(file));
  // No list of files covers a new ambient declaration, or a new toolshape.
  const native = context.getNativeBuildContext?.();
  if (native?.framework === "webpack" || native?.framework === "rspack")
    native.loaderContext?.cacheable(false);
}

function createPlugin(
  options: BundlerOptions | undefined,
  { framework }: { framework: string },
  dependencies: Dependencies = new Map(),
): UnpluginOptions {
  const workspace = new Workspace({ tsconfig: options?.tsconfig });
  const servers = new Set<DevServer>();
  let mayBeStale = false;

  function planOf(id: string, code: string): FilePlan | undefined {
    const fileName = fileOf(id);
    if (fileName === undefined) return undefined;
    if (mayBeStale) workspace.refresh();
    mayBeStale = false;
    return workspace.plan(fileName, code);
  }

  // Rollup reuses a module's output while its own text is the same.
  const shouldTransformCachedModule = ({ id }: { id: string }): true | undefined => {
    const fileName = fileOf(id);
    return (fileName && planOf(id, fs.readFileSync(fileName, "utf8"))?.inferences.length) ||
      dependencies.has(normalize(id))
      ? true
      : undefined;
  };

  return {
    name: "toolshape",
    enforce: "pre",
    buildStart: () => void (mayBeStale = true),
    watchChange(id) {
      mayBeStale = true;
      // When an import changes, Vite keeps the importer's output and only updates its import URLs.
      for (const [fileName, files] of dependencies) {
        if (!files.has(normalize(id))) continue;
        for (const server of servers)
          for (const { moduleGraph } of Object.values(server.environments))
            moduleGraph.onFileChange(fileName);
      }
    },
    transform: {
      filter: SOURCES,
      handler(code, id) {
        const plan = planOf(id, code);
        if (!plan?.inferences.length) return undefined;
        const files = plan.project.dependenciesOf(plan.fileName);
        dependencies.set(plan.fileName, new Set(files));
        dependOn(this, files);

        if (plan.problems.length > 0) report(this, framework, plan);
        const spliced = splice(code, plan.edits);
        return {
          code: spliced.code,
          map: spliced.map(framework === "esbuild" ? path.basename(id) : id),
        };
      },
    },
    esbuild: {
      onLoadFilter: /\.[cm]?[jt]sx?$/,
      setup: (build) => build.onDispose(() => workspace.close()),
    },
    rollup: { shouldTransformCachedModule },
    vite: {
      configureServer: (server) => void servers.add(server),
      ...{
        configureVitest(context: VitestContext): void {
          context.experimental_defineCacheKeyGenerator?.(({ id, sourceCode }) => {
            const plan = planOf(id, sourceCode);
            return plan && hashOf(plan);
          });
        },
      },
    },
  };
}

/** A later loader may clear a module's dependencies and make it cacheable again, as ts-loader does. */
function createLastLoader(dependencies: Dependencies): UnpluginOptions {
  return {
    name: "toolshape-dependencies",
    enforce: "post",
    transform: {
      filter: SOURCES,
      handler(_code, id) {
        const fileName = fileOf(id);
        const files = fileName && dependencies.get(normalize(fileName));
        if (files) dependOn(this, files);
      },
    },
  };
}

export const plugin = createUnplugin<BundlerOptions | undefined, false>(createPlugin);

/** For webpack and Rspack. */
export const loaderPlugin = createUnplugin<BundlerOptions | undefined, true>((options, meta) => {
  const dependencies: Dependencies = new Map();
  return [createPlugin(options, meta, dependencies), createLastLoader(dependencies)];
});

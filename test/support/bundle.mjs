// Bundles src/main.ts to out/main.js: node bundle.mjs <bundler> [watch]
// Each build ends with a line as `tsc --watch` prints it. Every bundler's own cache is on.
import fs from "node:fs";
import path from "node:path";

const [bundler, watch] = process.argv.slice(2);
const { default: toolshape } = await import(`toolshape/${bundler}`);
const entry = path.resolve("src/main.ts");
const OUTPUT = { file: "out/main.js", format: "cjs", sourcemap: true };

function report(errors) {
  for (const error of errors) console.log(error);
  console.log(`Found ${errors.length} errors. Watching`);
  process.exitCode = errors.length;
}

function reportEvents(watcher) {
  watcher.on("event", ({ code, error }) => {
    if (code === "BUNDLE_END" || code === "ERROR") report(error ? [error.message] : []);
  });
}

const attempt = (work) =>
  work.then(
    () => report([]),
    (error) => report([error.message]),
  );

function runWebpackLike(create, loader, others) {
  const compiler = create({
    mode: "development",
    target: "node",
    devtool: "source-map",
    entry,
    output: { path: path.resolve("out"), filename: "main.js", library: { type: "commonjs2" } },
    externals: { toolshape: "commonjs toolshape" },
    resolve: { extensionAlias: { ".js": [".ts", ".js"] } },
    module: { rules: [{ test: /\.ts$/, ...loader }] },
    plugins: [toolshape()],
    ...others,
  });
  const done = (error, stats) =>
    report((error ? [error] : stats.toJson().errors).map(({ message }) => message));
  if (watch) compiler.watch({}, done);
  else compiler.run((...outcome) => compiler.close(() => done(...outcome)));
}

const BUNDLERS = {
  async esbuild() {
    const reporter = {
      name: "report",
      setup: (build) =>
        build.onEnd(({ errors }) =>
          report(errors.map(({ text, location }) => `${location?.file}:${location?.line} ${text}`)),
        ),
    };
    const options = {
      entryPoints: [entry],
      bundle: true,
      platform: "node",
      packages: "external",
      outfile: "out/main.js",
      sourcemap: true,
      logLevel: "silent",
    };
    const context = await (
      await import("esbuild")
    ).context({ ...options, plugins: [toolshape(), reporter] });
    await (watch
      ? context.watch()
      : context
          .rebuild()
          .catch(() => {})
          .finally(context.dispose));
  },
  async vite() {
    const build = {
      ssr: entry,
      outDir: "out",
      sourcemap: true,
      watch: watch ? {} : null,
      rollupOptions: { output: { format: "cjs", entryFileNames: "main.js" } },
    };
    const built = (await import("vite")).build({
      logLevel: "silent",
      build,
      plugins: [toolshape()],
    });
    await (watch ? built.then(reportEvents) : attempt(built));
  },
  async rollup() {
    const { rollup, watch: watchWith } = await import("rollup");
    const { default: stripTypes } = await import("rollup-plugin-esbuild");
    const options = { input: entry, external: ["toolshape"], plugins: [toolshape(), stripTypes()] };
    if (watch) return reportEvents(watchWith({ ...options, output: OUTPUT }));
    const cache = fs.existsSync("cache.json")
      ? JSON.parse(fs.readFileSync("cache.json", "utf8"))
      : undefined;
    const built = rollup({ ...options, cache });
    await attempt(
      built.then(
        (bundle) => (
          fs.writeFileSync("cache.json", JSON.stringify(bundle.cache)),
          bundle.write(OUTPUT)
        ),
      ),
    );
  },
  async rolldown() {
    const rolldown = await import("rolldown");
    const options = {
      input: entry,
      external: ["toolshape"],
      output: OUTPUT,
      plugins: [toolshape()],
    };
    await (watch ? reportEvents(rolldown.watch(options)) : attempt(rolldown.build(options)));
  },
  async webpack() {
    const cache = { type: "filesystem", cacheDirectory: path.resolve(".cache") };
    // While it checks types, ts-loader cannot watch behind any other loader.
    const options = { transpileOnly: Boolean(watch), compilerOptions: { sourceMap: true } };
    runWebpackLike((await import("webpack")).default, { loader: "ts-loader", options }, { cache });
  },
  async rspack() {
    const loader = {
      loader: "builtin:swc-loader",
      options: { jsc: { parser: { syntax: "typescript" } } },
    };
    const cache = {
      type: "persistent",
      storage: { type: "filesystem", directory: path.resolve(".cache") },
    };
    runWebpackLike((await import("@rspack/core")).rspack, loader, { cache });
  },
};

await BUNDLERS[bundler]();

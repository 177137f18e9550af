// Everything ships as CommonJS, which ts-patch and Jest need. The runtime also ships as ESM,
// so that an ESM application does not load a second Zod.
import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";
import { build } from "esbuild";

// By path, because three versions of TypeScript are installed and each claims the name `tsc`.
const tsc = "node_modules/typescript7/bin/tsc";
const compile = (project) =>
  promisify(execFile)(process.execPath, [tsc, "-p", project, "--noCheck"]);

fs.rmSync("dist", { recursive: true, force: true });
await Promise.all([
  compile("tsconfig.json"),
  compile("scripts/tsconfig.esm.json"),
  // In a few files, since Node spends longer on finding a module than on running it.
  build({
    entryPoints: ["", "ai/", "mcp/", "providers/", "search/"].map(
      (name) => `runtime/${name}index.ts`,
    ),
    outdir: "dist/esm",
    bundle: true,
    splitting: true,
    packages: "external",
    format: "esm",
    platform: "neutral",
    target: "es2022",
  }),
]);
// The same few files for `require`. The compiler's many are left for the CLI, which reaches inside.
await build({ entryPoints: ["dist/esm/**/*.js"], outdir: "dist/cjs", format: "cjs" });
// In place of the compiler's file: a start after an edit would otherwise load a hundred small modules.
await build({
  entryPoints: ["transformer/hosts/project/on-miss.ts"],
  outdir: "dist/transformer/hosts/project",
  bundle: true,
  packages: "external",
  platform: "node",
  target: "es2022",
});
fs.writeFileSync("dist/esm/package.json", JSON.stringify({ type: "module", sideEffects: false }));

// Node lexes a CommonJS file that is imported, which takes longer than all else that these two do.
const required = (name) =>
  `import { createRequire } from "node:module";\nconst own = createRequire(import.meta.url)("./${name}.js");\n`;
const register = "dist/transformer/hosts/register";
fs.writeFileSync(`${register}/index.mjs`, required("index"));
fs.writeFileSync(`${register}/index.d.mts`, "export {};\n");
fs.writeFileSync(
  `${register}/hooks.mjs`,
  `${required("hooks")}export const { initialize, load } = own;\n`,
);

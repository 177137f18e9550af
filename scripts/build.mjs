// Everything ships as CommonJS, which ts-patch and Jest need. The runtime also ships as ESM,
// so that an ESM application does not load a second Zod.
import { execFile } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { promisify } from "node:util";

// By path, because three versions of TypeScript are installed and each claims the name `tsc`.
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const compile = (project) =>
  promisify(execFile)(process.execPath, [tsc, "-p", project, "--noCheck"]);

fs.rmSync("dist", { recursive: true, force: true });
await Promise.all([compile("tsconfig.json"), compile("scripts/tsconfig.esm.json")]);

// A bundle for a web runtime has no use for `serveHttp`, and could not resolve what it loads.
const browser = { "node:http": false, "@modelcontextprotocol/node": false };
fs.writeFileSync(
  "dist/esm/package.json",
  JSON.stringify({ type: "module", sideEffects: false, browser }),
);

import { execFileSync } from "node:child_process";
import { buildExample } from "./build-example.mjs";

const out = buildExample(process.argv[2] ?? "bistro");
execFileSync(process.execPath, [`${out}/client.js`], { stdio: "inherit" });

import fs from "node:fs";
import path from "node:path";
import { parseOptions } from "../../model/options.js";
import { isSolution, pluginEntryOf, readConfig, withReferences } from "../project/tsconfig.js";
import { installedVersion } from "../project/typescript.js";
import { withPluginEntry } from "./edit-config.js";
import { paint } from "./terminal.js";

function isAtLeast(version: string | undefined, major: number, minor: number): boolean {
  const [actualMajor = 0, actualMinor = 0] = (version ?? "").split(".").map(Number);
  return actualMajor > major || (actualMajor === major && actualMinor >= minor);
}

function missingPackages(folder: string): string[] {
  const [typescript, patch, zod] = ["typescript", "ts-patch", "zod"].map((name) =>
    installedVersion(name, folder),
  );
  const has = (name: string, version: string | undefined): string =>
    version ? `${name} ${version} is installed` : `${name} is not installed`;
  const advice = isAtLeast(zod, 4, 6)
    ? []
    : [`${has("Zod", zod)}; 4.6 or later is needed. Run: npm install zod@4`];

  if (isAtLeast(typescript, 7, 1)) return advice;
  if (!isAtLeast(typescript, 5, 9) || isAtLeast(typescript, 7, 0)) {
    return [
      ...advice,
      `${has("TypeScript", typescript)}; tspc needs 5.9 or 6. Run: npm install -D typescript@6 ts-patch@4`,
    ];
  }
  const wanted = isAtLeast(typescript, 6, 0) ? "4" : "3";
  if (patch?.startsWith(`${wanted}.`)) return advice;
  return [
    ...advice,
    `${has("ts-patch", patch)}; tspc on TypeScript ${typescript} needs version ${wanted}. Run: npm install -D ts-patch@${wanted}`,
  ];
}

function addEntry(configPath: string, typescript: string | undefined): string[] {
  const name = path.relative(process.cwd(), configPath);
  const { plugins, strict, strictNullChecks } = readConfig(configPath).compilerOptions ?? {};
  const before = fs.readFileSync(configPath, "utf8");
  const after = withPluginEntry(before, name, Array.isArray(plugins) ? plugins : []);
  if (after !== before) fs.writeFileSync(configPath, after);
  console.log(
    after === before
      ? `${name} has the plugin entry already.`
      : `Added the plugin entry to ${name}.`,
  );
  parseOptions(pluginEntryOf(configPath));

  // `strict` is on by default from TypeScript 6.
  const isStrict =
    strictNullChecks ?? strict ?? (typescript === undefined || isAtLeast(typescript, 6, 0));
  return isStrict
    ? []
    : [`strictNullChecks is off in ${name}. Add to its compilerOptions: "strictNullChecks": true`];
}

export function init(configPath: string): number {
  const folder = path.dirname(configPath);
  const typescript = installedVersion("typescript", folder);
  // A plugin in a tsconfig that only lists projects would apply to none of them.
  const targets = isSolution(configPath)
    ? withReferences(configPath).filter((each) => !isSolution(each))
    : [configPath];
  const missing = [
    ...targets.flatMap((target) => addEntry(target, typescript)),
    ...missingPackages(folder),
  ];
  for (const advice of missing) console.log(`${paint("yellow", "To do")}: ${advice}`);
  console.log(
    isAtLeast(typescript, 7, 1)
      ? `ts-patch cannot drive TypeScript ${typescript}, and its tsc ignores plugins. Build with: npx toolshape build\n` +
          "To build with tspc instead, run: npm install -D typescript@6 ts-patch@4"
      : "Build with: npx tspc",
  );
  return 0;
}

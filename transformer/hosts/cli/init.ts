import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseOptions, SetupError } from "../../model/options.js";
import {
  findConfig,
  isSolution,
  pluginEntryOf,
  readConfig,
  resolveConfig,
  withReferences,
} from "../project/tsconfig.js";
import { installedVersion } from "../project/packages.js";
import { isAtLeast } from "../versions.js";
import { withOurEntries, withSettings, type Settings } from "./edit-config.js";
import { hasNodeTypes, isModulePackage, missingPackages, nextSteps } from "./init-advice.js";
import { paint } from "./terminal.js";

function save(configPath: string, content: string): void {
  try {
    fs.writeFileSync(configPath, content);
  } catch (error) {
    throw new SetupError(`cannot write ${configPath}: ${(error as Error).message}`);
  }
}

function writeConfig(configPath: string): void {
  const compilerOptions = {
    strict: true,
    target: "es2022",
    module: "nodenext",
    isolatedModules: true,
    rewriteRelativeImportExtensions: true,
    skipLibCheck: true,
    rootDir: ".",
    outDir: "dist",
    // Listing types that are not installed would fail every build.
    ...(hasNodeTypes(path.dirname(configPath)) && { types: ["node"] }),
    plugins: withOurEntries([]),
  };
  save(configPath, `${JSON.stringify({ compilerOptions }, null, 2)}\n`);
  console.log(`Wrote ${path.relative(process.cwd(), configPath)}.`);
  if (!isModulePackage(path.dirname(configPath)))
    console.log("The project is CommonJS. For top-level await, run: npm pkg set type=module");
}

/** From TypeScript 6, `strict` is on by default and `types` is empty. */
function hasNewDefaults(folder: string): boolean {
  const typescript = installedVersion("typescript", folder);
  return typescript === undefined || isAtLeast(typescript, "6.0.0");
}

/** A tsconfig's own `plugins` replace those that it inherits, so the new list repeats them. */
function missingSettings(configPath: string): Settings {
  const folder = path.dirname(configPath);
  const { plugins, types } = readConfig(configPath).compilerOptions ?? {};
  const wanted = withOurEntries(Array.isArray(plugins) ? plugins : []);
  const hasNoTypes = types === undefined ? hasNewDefaults(folder) : isDeepStrictEqual(types, []);
  return {
    ...(!isDeepStrictEqual(wanted, plugins) && { plugins: wanted }),
    ...(hasNoTypes && hasNodeTypes(folder) && { types: ["node"] }),
  };
}

function addSettings(configPath: string, name: string): void {
  const settings = missingSettings(configPath);
  const added = [settings.plugins && "the plugin entries", settings.types && "Node's types"];
  if (!added.some(Boolean)) return console.log(`${name} has the plugin entries already.`);
  const text = withSettings(fs.readFileSync(configPath), settings);
  if (text === undefined) {
    const lines = Object.entries(settings).map(
      ([key, value]) => `  "${key}": ${JSON.stringify(value)},`,
    );
    throw new SetupError(
      `${name} is left as it is, since it is not UTF-8, or has a key twice or a value of the wrong kind. ` +
        `Put this in its "compilerOptions":\n${lines.join("\n")}`,
    );
  }
  save(configPath, text);
  console.log(`Added ${added.filter(Boolean).join(" and ")} to ${name}.`);
}

/** Returns what is left to do. */
function editConfig(configPath: string): string[] {
  const name = path.relative(process.cwd(), configPath);
  addSettings(configPath, name);
  parseOptions(pluginEntryOf(configPath));
  const { strict, strictNullChecks } = readConfig(configPath).compilerOptions ?? {};
  const isStrict = strictNullChecks ?? strict ?? hasNewDefaults(path.dirname(configPath));
  return isStrict
    ? []
    : [`strictNullChecks is off in ${name}. Add to its compilerOptions: "strictNullChecks": true`];
}

/** Where the tsconfig is, or is to be. A file that is named must exist. */
function placeOfConfig(project: string | undefined): string {
  if (project === undefined) return findConfig(process.cwd()) ?? path.resolve("tsconfig.json");
  const isFolder = fs.existsSync(project) && fs.statSync(project).isDirectory();
  return isFolder ? path.resolve(project, "tsconfig.json") : resolveConfig(project);
}

function setUp(configPath: string): string[] {
  if (!fs.existsSync(configPath)) {
    writeConfig(configPath);
    return [];
  }
  // A plugin in a tsconfig that only lists projects would apply to none of them.
  const targets = isSolution(configPath)
    ? withReferences(configPath).filter((each) => !isSolution(each))
    : [configPath];
  return targets.flatMap((target) => editConfig(target));
}

export function init(project: string | undefined): number {
  const configPath = placeOfConfig(project);
  const folder = path.dirname(configPath);
  for (const advice of [...setUp(configPath), ...missingPackages(folder)])
    console.log(`${paint("yellow", "To do")}: ${advice}`);
  console.log(nextSteps(folder).join("\n"));
  return 0;
}

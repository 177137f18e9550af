import fs from "node:fs";
import path from "node:path";
import { parseOptions, SetupError } from "../../model/options.js";
import {
  findConfig,
  isSolution,
  pluginEntryOf,
  readConfig,
  resolveConfig,
  withReferences,
} from "../project/tsconfig.js";
import { installedVersion } from "../project/typescript.js";
import { EDITOR_ENTRY, oneLine, TRANSFORMER_ENTRY, withPluginEntries } from "./edit-config.js";
import { isAtLeast, missingPackages, nextSteps } from "./init-advice.js";
import { paint } from "./terminal.js";

function save(configPath: string, content: string | Buffer): void {
  try {
    fs.writeFileSync(configPath, content);
  } catch (error) {
    throw new SetupError(`cannot write ${configPath}: ${(error as Error).message}`);
  }
}

function writeConfig(configPath: string): void {
  const hasNodeTypes = installedVersion("@types/node", path.dirname(configPath)) !== undefined;
  save(
    configPath,
    `{
  "compilerOptions": {
    "strict": true,
    "target": "es2022",
    "module": "nodenext",
    "isolatedModules": true,
    "rewriteRelativeImportExtensions": true,
    "skipLibCheck": true,
    "rootDir": ".",
    "outDir": "dist",${hasNodeTypes ? '\n    "types": ["node"],' : ""}
    "plugins": [
      ${oneLine(TRANSFORMER_ENTRY)},
      ${oneLine(EDITOR_ENTRY)}
    ]
  }
}
`,
  );
  console.log(`Wrote ${path.relative(process.cwd(), configPath)}.`);
}

/** Returns what is left to do. */
function editConfig(configPath: string): string[] {
  const name = path.relative(process.cwd(), configPath);
  const { plugins, strict, strictNullChecks } = readConfig(configPath).compilerOptions ?? {};
  const before = fs.readFileSync(configPath);
  const after = withPluginEntries(before, name, Array.isArray(plugins) ? plugins : []);
  if (after.equals(before)) console.log(`${name} has the plugin entries already.`);
  else {
    save(configPath, after);
    console.log(`Added the plugin entries to ${name}.`);
  }
  parseOptions(pluginEntryOf(configPath));

  // `strict` is on by default from TypeScript 6.
  const typescript = installedVersion("typescript", path.dirname(configPath));
  const isStrict =
    strictNullChecks ?? strict ?? (typescript === undefined || isAtLeast(typescript, 6, 0));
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

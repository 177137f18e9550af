#!/usr/bin/env node
import { parseArgs, type ParseArgsConfig } from "node:util";
import { SetupError } from "../../model/options.js";
import { findConfig, resolveConfig } from "../project/tsconfig.js";
import { installedVersion } from "../project/typescript.js";

const HELP = `Usage: toolshape <command> [-p <tsconfig>]

Commands:
  init              Add the plugin entry to tsconfig.json, and say what else is missing
  check             Report inference errors and warnings; writes nothing
  inspect [name]    Show the tools as a model will see them; runs none of your code
      --json          as the published JSON
      --zod           as Zod source, to take a schema over by hand
  build             Type-check, infer and emit, in place of tsc (TypeScript 5.9, 6 or 7.1)
      -w, --watch     and again on every change
      --noEmit        without writing files
      --noCheck       without the full type check

Options:
  -p, --project     A tsconfig file, or its folder (default: the nearest tsconfig.json)
  -h, --help        Show this text
  -v, --version     Show toolshape's version`;

type Flags = Record<string, unknown>;

interface Command {
  options?: ParseArgsConfig["options"];
  takesName?: boolean;
  run(configPath: string, flags: Flags, name: string | undefined): Promise<number | undefined>;
}

const FLAG = { type: "boolean" } as const;
const COMMON = { project: { type: "string", short: "p" }, help: { ...FLAG, short: "h" } } as const;

// Each is loaded on use: `inspect` needs Zod, and `build` a file watcher.
const COMMANDS: Record<string, Command> = {
  init: { run: async (configPath) => (await import("./init.js")).init(configPath) },
  check: { run: async (configPath) => (await import("./check.js")).check(configPath) },
  inspect: {
    options: { json: FLAG, zod: FLAG },
    takesName: true,
    run: async (configPath, flags, name) =>
      (await import("./inspect.js")).inspect(configPath, name, flags),
  },
  build: {
    options: { watch: { ...FLAG, short: "w" }, noEmit: FLAG, noCheck: FLAG },
    run: async (configPath, flags) => (await import("./build.js")).build(configPath, flags),
  },
};

function parse(
  name: string,
  command: Command,
  args: string[],
): { values: Flags; positionals: string[] } {
  const options = { ...COMMON, ...command.options };
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const unknown = tokens.find(
    (token) => token.kind === "option" && !Object.hasOwn(options, token.name),
  );
  if (unknown)
    throw new SetupError(
      `"${name}" does not take ${args[unknown.index]}. Compiler options go in the tsconfig; see --help.`,
    );
  try {
    const parsed = parseArgs({ args, options, allowPositionals: command.takesName });
    if (parsed.positionals.length > 1) throw new Error(`"${name}" takes one name at most.`);
    return parsed;
  } catch (error) {
    throw new SetupError((error as Error).message);
  }
}

async function main([name, ...args]: string[]): Promise<number | undefined> {
  if (name === undefined || name === "--help" || name === "-h") {
    console.log(HELP);
    return name === undefined ? 1 : 0;
  }
  if (name === "--version" || name === "-v")
    return void console.log(installedVersion("toolshape", __dirname));
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command)
    throw new SetupError(
      `unknown command "${name}". The commands are ${Object.keys(COMMANDS).join(", ")}.`,
    );

  const { values, positionals } = parse(name, command, args);
  if (values.help) return void console.log(HELP);
  const configPath =
    typeof values.project === "string" ? resolveConfig(values.project) : findConfig(process.cwd());
  if (!configPath)
    throw new SetupError('no tsconfig.json was found. Name one with -p, or run "npx tsc --init".');
  return command.run(configPath, values, positionals[0]);
}

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    console.error(error instanceof SetupError ? error.message : error);
    process.exitCode = 1;
  },
);

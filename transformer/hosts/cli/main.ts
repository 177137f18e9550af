#!/usr/bin/env node
import { parseArgs, type ParseArgsConfig } from "node:util";
import { SetupError } from "../../model/options.js";
import { findConfig, resolveConfig } from "../project/tsconfig.js";
import { installedVersion } from "../project/packages.js";

const HELP = `Usage: toolshape <command> [options]

Commands:
  init              Add the plugin entries to tsconfig.json, or write one; say what is missing
  check             Report inference errors and warnings; writes nothing
      --target <name> and what openai, anthropic or gemini cannot be told
      --max-tokens N  and fail if all tools together take more
  inspect [name]    Show the tools as a model will see them; runs none of your code
      --json          as the published JSON
      --types         as a .d.ts of their arguments and results
      --zod           as Zod source, to take a schema over by hand
  build             Type-check, infer and emit, in place of tsc (TypeScript 5.9, 6 or 7.1)
      -w, --watch     and again on every change
      --noEmit        without writing files
      --noCheck       without the full type check
  call <file> [tool] [json]
                    Start a stdio server, from source or built; list its tools, or call one
      --json          and print the MCP result
      -y, --yes       and approve it, if the tool asks
      --timeout <s>   and wait this long for it to start (default: 30)
  diff <before.json> [after.json]
                    Compare two tool lists, or one with the project; exit 1 on a breaking change
      --json          and print the changes as JSON

Options:
  -p, --project     A tsconfig file, or its folder (default: the nearest tsconfig.json)
  -h, --help        Show this text
  -v, --version     Show toolshape's version`;

type Flags = Record<string, unknown>;

interface Command {
  options: ParseArgsConfig["options"];
  /** The arguments that it may take. */
  takes?: string[];
  /** The exit code when it cannot do its work, where 1 has another meaning. */
  failureCode?: number;
  run(flags: Flags, ...args: (string | undefined)[]): Promise<number | undefined>;
}

const FLAG = { type: "boolean" } as const;
const PROJECT = { project: { type: "string", short: "p" } } as const;

function configOf({ project }: Flags): string {
  const found = typeof project === "string" ? resolveConfig(project) : findConfig(process.cwd());
  if (found) return found;
  throw new SetupError(
    'no tsconfig.json was found. Name one with -p, or run "npx toolshape init".',
  );
}

// Each is loaded on use, since most need Zod or a compiler.
const COMMANDS: Record<string, Command> = {
  init: {
    options: PROJECT,
    run: async (flags) => (await import("./init.js")).init(flags.project as string | undefined),
  },
  check: {
    options: { ...PROJECT, target: { type: "string" }, "max-tokens": { type: "string" } },
    run: async (flags) => (await import("./check.js")).check(configOf(flags), flags),
  },
  inspect: {
    options: { ...PROJECT, json: FLAG, types: FLAG, zod: FLAG },
    takes: ["[name]"],
    run: async (flags, name) =>
      (await import("./inspect.js")).inspect(configOf(flags), name, flags),
  },
  build: {
    options: { ...PROJECT, watch: { ...FLAG, short: "w" }, noEmit: FLAG, noCheck: FLAG },
    run: async (flags) => (await import("./build.js")).build(configOf(flags), flags),
  },
  call: {
    options: { json: FLAG, yes: { ...FLAG, short: "y" }, timeout: { type: "string" } },
    takes: ["<file>", "[tool]", "['<json>']"],
    run: async (flags, file, name, json) =>
      (await import("./call.js")).call(file, name, json, flags),
  },
  diff: {
    options: { ...PROJECT, json: FLAG },
    takes: ["<before.json>", "[after.json]"],
    failureCode: 2,
    run: async (flags, before, after) =>
      (await import("./diff.js")).diff(before, after, () => configOf(flags), flags),
  },
};

function parse(
  name: string,
  command: Command,
  args: string[],
): { values: Flags; positionals: string[] } {
  const options = { help: { ...FLAG, short: "h" }, ...command.options };
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const unknown = tokens.find(
    (token) => token.kind === "option" && !Object.hasOwn(options, token.name),
  );
  if (unknown)
    throw new SetupError(
      `"${name}" does not take ${args[unknown.index]}. Compiler options go in the tsconfig; see --help.`,
    );
  try {
    const { takes = [] } = command;
    const parsed = parseArgs({ args, options, allowPositionals: takes.length > 0 });
    if (parsed.positionals.length > takes.length)
      throw new Error(`too many arguments. Usage: toolshape ${name} ${takes.join(" ")}`);
    return parsed;
  } catch (error) {
    throw new SetupError((error as Error).message);
  }
}

async function run(name: string, command: Command, args: string[]): Promise<number | undefined> {
  const { values, positionals } = parse(name, command, args);
  if (!values.help) return command.run(values, ...positionals);
  console.log(HELP);
  return 0;
}

async function main([name, ...args]: string[]): Promise<number | undefined> {
  if (name === undefined || name === "--help" || name === "-h") {
    console.log(HELP);
    return name === undefined ? 1 : 0;
  }
  if (name === "--version" || name === "-v") {
    console.log(installedVersion("toolshape", __dirname));
    return 0;
  }
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  try {
    if (command) return await run(name, command, args);
    throw new SetupError(
      `unknown command "${name}". The commands are ${Object.keys(COMMANDS).join(", ")}.`,
    );
  } catch (error) {
    console.error(error instanceof SetupError ? error.message : error);
    return command?.failureCode ?? 1;
  }
}

void main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});

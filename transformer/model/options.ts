export const PLUGIN_NAME = "toolshape/transformer";

export interface Options {
  types: "basic" | "full";
  inferOutput: boolean;
  warnings: "warn" | "error";
  /** Globs, relative to the tsconfig, of files that are read as `node_modules` is. */
  external: readonly string[];
}

/** A fault in how the project is set up. Its message is all that a user needs. */
export class SetupError extends Error {
  constructor(message: string) {
    super(`toolshape: ${message}`);
    this.stack = this.message;
  }
}

interface Setting<Value> {
  fallback: Value;
  allows(value: unknown): boolean;
  expected: string;
}

/** The first is the default. */
function oneOf<const Value>(...choices: [Value, ...Value[]]): Setting<Value> {
  return {
    fallback: choices[0],
    allows: (value) => choices.includes(value as Value),
    expected: choices.map((choice) => JSON.stringify(choice)).join(" or "),
  };
}

const SETTINGS: { [Name in keyof Options]: Setting<Options[Name]> } = {
  types: oneOf("full", "basic"),
  inferOutput: oneOf(false, true),
  warnings: oneOf("warn", "error"),
  external: {
    fallback: [],
    allows: (value) =>
      Array.isArray(value) && value.every((glob) => typeof glob === "string" && glob !== ""),
    expected: 'a list of globs, such as ["src/generated/**"]',
  },
};

const TS_PATCH_KEYS = new Set(
  "transform transformProgram import name type after afterDeclarations tsConfig isEsm resolvePathAliases".split(
    " ",
  ),
);

export function parseOptions(entry: Readonly<Record<string, unknown>> = {}): Options {
  for (const [key, value] of Object.entries(entry)) {
    if (TS_PATCH_KEYS.has(key)) continue;
    if (!Object.hasOwn(SETTINGS, key)) {
      const known = Object.keys(SETTINGS).join('", "');
      throw new SetupError(
        `unknown option "${key}" in the plugin entry. The options are "${known}".`,
      );
    }
    const { allows, expected } = SETTINGS[key as keyof Options];
    if (!allows(value))
      throw new SetupError(
        `the option "${key}" cannot be ${JSON.stringify(value)}. Use ${expected}.`,
      );
  }
  return Object.fromEntries(
    Object.entries(SETTINGS).map(([key, { fallback }]) => [key, entry[key] ?? fallback]),
  ) as unknown as Options;
}

export function findPluginEntry(plugins: unknown): Record<string, unknown> | undefined {
  const entries = (Array.isArray(plugins) ? plugins : []) as (Record<string, unknown> | null)[];
  return entries.find((entry) => entry?.transform === PLUGIN_NAME) ?? undefined;
}

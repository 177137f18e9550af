export const PLUGIN_NAME = "toolshape/transformer";

export interface Options {
  types: "basic" | "full";
  inferOutput: boolean;
}

/** A fault in how the project is set up. Its message is all that a user needs. */
export class SetupError extends Error {
  constructor(message: string) {
    super(`toolshape: ${message}`);
    this.stack = this.message;
  }
}

const ALLOWED: Record<string, readonly unknown[]> = {
  types: ["full", "basic"],
  inferOutput: [false, true],
};

const TS_PATCH_KEYS = new Set(
  "transform transformProgram import name type after afterDeclarations tsConfig isEsm resolvePathAliases".split(
    " ",
  ),
);

export function parseOptions(entry: Readonly<Record<string, unknown>> = {}): Options {
  for (const [key, value] of Object.entries(entry)) {
    if (TS_PATCH_KEYS.has(key)) continue;
    const allowed = Object.hasOwn(ALLOWED, key) ? ALLOWED[key] : undefined;
    if (!allowed) {
      const known = Object.keys(ALLOWED).join('" and "');
      throw new SetupError(
        `unknown option "${key}" in the plugin entry. The options are "${known}".`,
      );
    }
    if (!allowed.includes(value)) {
      const choices = allowed.map((choice) => JSON.stringify(choice)).join(" or ");
      throw new SetupError(
        `the option "${key}" cannot be ${JSON.stringify(value)}. Use ${choices}.`,
      );
    }
  }
  return {
    types: entry.types === "basic" ? "basic" : "full",
    inferOutput: entry.inferOutput === true,
  };
}

export function findPluginEntry(plugins: unknown): Record<string, unknown> | undefined {
  const entries = (Array.isArray(plugins) ? plugins : []) as (Record<string, unknown> | null)[];
  return entries.find((entry) => entry?.transform === PLUGIN_NAME) ?? undefined;
}

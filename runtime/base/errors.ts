const KIND = Symbol.for("toolshape.error");

/** Makes `instanceof` hold across the ESM and CommonJS copies of this package. */
function brand(errorClass: { prototype: Error }, name: string): void {
  Object.defineProperties(errorClass.prototype, {
    name: { value: name, writable: true, configurable: true },
    [KIND]: { value: name },
  });
  Object.defineProperty(errorClass, Symbol.hasInstance, {
    value(this: { prototype: Error }, value: Record<symbol, unknown> | undefined): boolean {
      if (this === errorClass) return value?.[KIND] === name;
      return Object.prototype.isPrototypeOf.call(this.prototype, value!);
    },
  });
}

/** Thrown by a handler, it gives the client this message. Its `cause` stays private. */
export class ToolError extends Error {}
brand(ToolError, "ToolError");

/** A registry was given a name that MCP does not allow, or one name for two tools. */
export class ToolNameError extends Error {
  constructor(
    readonly toolName: string,
    advice = 'Use 1 to 128 ASCII letters, digits, "_", "-" or ".".',
  ) {
    super(`${JSON.stringify(toolName)} cannot name a tool. ${advice}`);
  }
}
brand(ToolNameError, "ToolNameError");

export type SchemaKind = "input" | "output" | "metadata";

/** A tool's schema or metadata cannot be published. */
export class ToolSchemaError extends Error {
  constructor(
    readonly toolName: string,
    readonly schemaKind: SchemaKind,
    cause: unknown,
  ) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    super(`The ${schemaKind} of tool "${toolName}" cannot be used. ${reason}`, { cause });
  }
}
brand(ToolSchemaError, "ToolSchemaError");

/** `call` was given a name that the registry does not hold. */
export class UnknownToolError extends Error {
  constructor(readonly toolName: string) {
    super(`Unknown tool: ${String(toolName).slice(0, 128).toWellFormed()}`);
  }
}
brand(UnknownToolError, "UnknownToolError");

export const SETUP_ADVICE = `This code was built without the toolshape transformer, so no schema was inferred.
  - To run the sources: "node --import toolshape/register server.ts", also beside tsx, or as Bun's or Deno's preload.
  - With TypeScript 5 or 6: run "npx toolshape init", then build with "tspc" instead of "tsc".
  - With TypeScript 7: build with "npx toolshape build".
  - With Jest or a bundler: add "toolshape/jest", "toolshape/vite", "toolshape/esbuild" or the like.
  - If plain "tsc" built this before, its output may have been kept: run "tspc -b --force" once.`;

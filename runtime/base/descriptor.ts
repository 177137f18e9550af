// A tool as it is published.

export interface ToolAnnotations {
  title?: string | undefined;
  readOnlyHint?: boolean | undefined;
  destructiveHint?: boolean | undefined;
  idempotentHint?: boolean | undefined;
  openWorldHint?: boolean | undefined;
}

export interface Icon {
  src: string;
  mimeType?: string | undefined;
  sizes?: readonly string[] | undefined;
  theme?: "light" | "dark" | undefined;
}

export interface ToolMetadata {
  readonly title?: string | undefined;
  readonly description?: string | undefined;
  readonly annotations?: Readonly<ToolAnnotations> | undefined;
  readonly icons?: readonly Icon[] | undefined;
  readonly _meta?: Readonly<Record<string, unknown>> | undefined;
}

export type JsonSchema = Record<string, unknown>;

/** A tool as MCP lists it. */
export interface ToolDescriptor extends ToolMetadata {
  readonly name: string;
  readonly inputSchema: JsonSchema & { readonly type: "object" };
  readonly outputSchema?: JsonSchema;
}

export type { Middleware } from "./call/middleware.js";
export { ToolError, ToolNameError, ToolSchemaError, UnknownToolError } from "./errors.js";
export { mcpResult, type ContentBlock, type McpResult, type ToolResult } from "./mcp-result.js";
export { createRegistry, type Registry, type RegistryOptions } from "./registry.js";
export { schemaOf, tool } from "./tool.js";
export { toolsOf } from "./tools-of.js";
export type { ToolDescriptor } from "./descriptor.js";
export type { InferSchema, ToolContext, ToolDefinition } from "./types.js";

export type { Middleware } from "./call/middleware.js";
export { ToolError, ToolNameError, ToolSchemaError, UnknownToolError } from "./base/errors.js";
export {
  mcpResult,
  type ContentBlock,
  type McpResult,
  type ToolResult,
} from "./define/mcp-result.js";
export { createRegistry, type Registry, type RegistryOptions } from "./registry/registry.js";
export { schemaOf, tool } from "./define/tool.js";
export { toolsOf } from "./define/tools-of.js";
export type { ToolDescriptor } from "./base/descriptor.js";
export type { InferSchema, ToolContext, ToolDefinition } from "./define/types.js";

import { createServer } from "toolshape/mcp";
import { tools } from "./tools.js";

createServer({ name: "bistro", version: "1.0.0", tools }).serveStdio();

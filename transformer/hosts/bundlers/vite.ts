import type { VitePlugin } from "unplugin";
import { plugin } from "./plugin.js";
import type { BundlerOptions } from "./session.js";

const toolshape: (options?: BundlerOptions) => VitePlugin = plugin.vite;

export = toolshape;

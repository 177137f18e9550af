import type { VitePlugin } from "unplugin";
import { plugin, type BundlerOptions } from "./plugin.js";

const toolshape: (options?: BundlerOptions) => VitePlugin = plugin.vite;

export = toolshape;

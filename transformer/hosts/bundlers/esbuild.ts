import type { EsbuildPlugin } from "unplugin";
import { plugin, type BundlerOptions } from "./plugin.js";

const toolshape: (options?: BundlerOptions) => EsbuildPlugin = plugin.esbuild;

export = toolshape;

import type { WebpackPluginInstance } from "unplugin";
import { plugin, type BundlerOptions } from "./plugin.js";

const toolshape: (options?: BundlerOptions) => WebpackPluginInstance = plugin.webpack;

export = toolshape;

import type { WebpackPluginInstance } from "unplugin";
import { loaderPlugin, type BundlerOptions } from "./plugin.js";

const toolshape: (options?: BundlerOptions) => WebpackPluginInstance = loaderPlugin.webpack;

export = toolshape;

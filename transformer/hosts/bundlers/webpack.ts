import type { WebpackPluginInstance } from "unplugin";
import { loaderPlugin } from "./plugin.js";
import type { BundlerOptions } from "./session.js";

const toolshape: (options?: BundlerOptions) => WebpackPluginInstance = loaderPlugin.webpack;

export = toolshape;

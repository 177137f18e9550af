import type { RspackPluginInstance } from "unplugin";
import { loaderPlugin, type BundlerOptions } from "./plugin.js";

const toolshape: (options?: BundlerOptions) => RspackPluginInstance = loaderPlugin.rspack;

export = toolshape;

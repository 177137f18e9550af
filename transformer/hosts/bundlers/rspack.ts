import type { RspackPluginInstance } from "unplugin";
import { loaderPlugin } from "./plugin.js";
import type { BundlerOptions } from "./session.js";

const toolshape: (options?: BundlerOptions) => RspackPluginInstance = loaderPlugin.rspack;

export = toolshape;

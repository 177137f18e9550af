import type { RspackPluginInstance } from "unplugin";
import { plugin, type BundlerOptions } from "./plugin.js";

const toolshape: (options?: BundlerOptions) => RspackPluginInstance = plugin.rspack;

export = toolshape;

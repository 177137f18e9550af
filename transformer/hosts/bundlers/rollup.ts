import type { RollupPlugin } from "unplugin";
import { plugin, type BundlerOptions } from "./plugin.js";

const toolshape: (options?: BundlerOptions) => RollupPlugin = plugin.rollup;

export = toolshape;

import type { RollupPlugin } from "unplugin";
import { plugin } from "./plugin.js";
import type { BundlerOptions } from "./session.js";

const toolshape: (options?: BundlerOptions) => RollupPlugin = plugin.rollup;

export = toolshape;

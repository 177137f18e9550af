import type { RolldownPlugin } from "unplugin";
import { plugin } from "./plugin.js";
import type { BundlerOptions } from "./session.js";

const toolshape: (options?: BundlerOptions) => RolldownPlugin = plugin.rolldown;

export = toolshape;

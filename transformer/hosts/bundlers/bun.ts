import { createBunPlugin, type BunPlugin } from "../register/bun.js";
import { SourceRunner } from "../register/runner.js";
import type { BundlerOptions } from "./session.js";

const toolshape = (options?: BundlerOptions): BunPlugin =>
  createBunPlugin(new SourceRunner(options));

export = toolshape;

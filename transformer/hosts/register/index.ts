// `toolshape/register`: loading it makes the runtime add schemas to each source that it runs.

import Module from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { createBunPlugin, type BunPlugin } from "./bun.js";
import { createDenoHook } from "./deno.js";
import {
  createRunnerForNodeWatch,
  IS_NODE_WATCHING,
  reportToDeno,
  reportToNode,
  restartUnderBun,
} from "./restart.js";
import { createLoadHook, hookCommonJs } from "./node.js";
import { SourceRunner } from "./runner.js";

const { Bun } = globalThis as { Bun?: { plugin(plugin: BunPlugin): void } };
const { registerHooks } = Module as { registerHooks?(hooks: { load: unknown }): void };

function registerInThread(): void {
  const url = pathToFileURL(path.join(__dirname, "hooks.js"));
  if (!IS_NODE_WATCHING) return Module.register(url);
  const { port1, port2 } = new MessageChannel();
  port1.on("message", reportToNode).unref();
  // An inference error ends the program before the message is delivered.
  process.once("exit", () => {
    for (let left; (left = receiveMessageOnPort(port1));) reportToNode(left.message as string[]);
  });
  Module.register(url, { data: port2, transferList: [port2] });
}

if (Bun) {
  const runner = new SourceRunner();
  restartUnderBun(runner);
  Bun.plugin(createBunPlugin(runner));
} else if (process.versions.deno) {
  if (!registerHooks) throw new Error("toolshape: this Deno has no load hooks. Run: deno upgrade");
  registerHooks({ load: createDenoHook(new SourceRunner({ onDependencies: reportToDeno })) });
} else {
  const runner = IS_NODE_WATCHING ? createRunnerForNodeWatch(reportToNode) : new SourceRunner();
  if (registerHooks) registerHooks({ load: createLoadHook(runner) });
  else registerInThread();
  hookCommonJs(runner);
}

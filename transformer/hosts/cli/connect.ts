// The official client, on a server that lives no longer than this process.

import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type * as sdk from "@modelcontextprotocol/client";
import type * as stdio from "@modelcontextprotocol/client/stdio";
import { SetupError } from "../../model/options.js";
import { findConfig } from "../project/tsconfig.js";
import { installedVersion } from "../project/packages.js";
import type { Answerer } from "./approve.js";
import { argumentsToRun, CLIENT, findPackage } from "./launch.js";

/** The longest that a timer can wait. */
export const NO_TIMEOUT = 2 ** 31 - 1;

function loadClient(folder: string): typeof sdk & typeof stdio {
  const entry = findPackage(CLIENT, folder);
  if (!entry) throw new SetupError(`"call" needs ${CLIENT}. Run: npm install -D ${CLIENT}`);
  const load = createRequire(entry);
  return { ...load(entry), ...load(`${CLIENT}/stdio`) };
}

export async function withServer<Result>(
  file: string,
  { startSeconds, answer }: { startSeconds: number; answer: Answerer },
  use: (client: sdk.Client) => Promise<Result>,
): Promise<Result> {
  const args = argumentsToRun(file);
  const folder = path.dirname(path.resolve(file));
  const { Client, StdioClientTransport } = loadClient(folder);

  let pid: number | null = null;
  let hasEnded = false;
  function kill(signal: NodeJS.Signals): void {
    try {
      if (pid && !hasEnded) process.kill(pid, signal);
    } catch {
      // It has just ended.
    }
  }

  // Given its own class and not a subclass, the SDK starts the server a second time to ask for its revision.
  class Transport extends StdioClientTransport {
    override async start(): Promise<void> {
      await super.start();
      pid = this.pid;
    }
  }
  // tsx would take its path aliases from the working folder's tsconfig, and not from the server's.
  const env = { TSX_TSCONFIG_PATH: findConfig(folder), ...process.env } as Record<string, string>;
  const transport = new Transport({ command: process.execPath, args, env });
  const ending = new Promise<void>((resolve) => {
    transport.onclose = () => {
      hasEnded = true;
      resolve();
    };
  });
  async function close(): Promise<void> {
    await transport.close();
    // The SDK does not wait for a server that it had to kill, and that one's child may hold its pipes.
    await Promise.race([ending, delay(500, undefined, { ref: false })]);
  }
  const client = new Client(
    { name: "toolshape", version: installedVersion("toolshape", __dirname) ?? "" },
    { versionNegotiation: { mode: "auto" }, capabilities: { elicitation: { form: {} } } },
  );
  client.setRequestHandler("elicitation/create", answer);
  client.onerror = ({ message }) => console.error(`toolshape: ${message.slice(0, 500)}`);

  process.on("exit", () => kill("SIGKILL"));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.once(signal, () => {
      kill(signal);
      void close().then(() => process.exit(128 + os.constants.signals[signal]));
    });

  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    const message = `${file} did not answer within ${startSeconds} s. It must call serveStdio(); if it is slow to start, raise --timeout.`;
    timer = setTimeout(() => reject(new SetupError(message)), startSeconds * 1000);
  });

  let isConnected = false;
  try {
    await Promise.race([client.connect(transport, { timeout: NO_TIMEOUT }), late]);
    isConnected = true;
    return await use(client);
  } catch (error) {
    if (error instanceof SetupError) throw error;
    if (!hasEnded) throw new SetupError(`the request failed: ${(error as Error).message}`);
    throw new SetupError(
      isConnected
        ? `${file} ended before it answered.`
        : `${file} ended before it answered. If it printed no error, see that it calls serveStdio().`,
    );
  } finally {
    clearTimeout(timer);
    await close();
    setTimeout(() => process.exit(), 100).unref();
  }
}

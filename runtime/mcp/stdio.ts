// The life of a stdio server: serve, answer what was read, clean up, and end with the client.

import type { McpServerFactory } from "@modelcontextprotocol/server";
import { serveStdio as serveOn } from "@modelcontextprotocol/server/stdio";
import { checkOptions, FUNCTION, oneOf, refuseOtherOptions } from "../base/options.js";
import { takeStdout } from "./stdio-output.js";
import { StdioTransport } from "./stdio-transport.js";
import { within } from "./within.js";

export interface StdioOptions {
  /** Awaited once the last call has ended, at the end of stdin or in `close`. */
  onClose?: (() => unknown) | undefined;
  /** With `false`, the process goes on after the end of stdin. */
  exit?: boolean | undefined;
}

export interface CloseOptions {
  /** How long calls in flight have to be answered before they are aborted. By default 10,000. */
  graceMs?: number | undefined;
}

export interface StdioServer {
  /** Takes no new request, lets calls in flight be answered, and awaits `onClose`. */
  close(options?: CloseOptions): Promise<void>;
}

const CHECKS = { onClose: FUNCTION, exit: oneOf(true, false) };
const GRACE_MS = 10_000;
/** A timer that is set for longer fires at once. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

export function graceOf(options: CloseOptions = {}): number {
  const isDuration = (value: unknown): boolean => typeof value === "number" && value >= 0;
  checkOptions(options, { graceMs: [isDuration, "a number of milliseconds, zero or more"] });
  return Math.min(options.graceMs ?? GRACE_MS, LONGEST_WAIT_MS);
}

function reportError({ message }: Error): void {
  console.error(`MCP transport error: ${message.slice(0, 500)}`);
}

export function serveStdio(
  factory: McpServerFactory,
  options: StdioOptions = {},
  listensOnHttp: () => boolean,
): StdioServer {
  refuseOtherOptions(options, Object.keys(CHECKS), "serveStdio");
  checkOptions(options, CHECKS);
  const output = takeStdout();
  let onDrained!: () => void;
  const drained = new Promise<void>((resolve) => {
    onDrained = resolve;
  });
  const transport = new StdioTransport(output, { onDrained, onInputEnd });
  const connection = serveOn(factory, { transport, onerror: reportError });
  let cleanedUp: Promise<void> | undefined;

  async function cleanUp(): Promise<void> {
    await connection.close();
    // Calls that were just aborted get a turn to report that, before the pool that they use closes.
    await new Promise((resolve) => setTimeout(resolve));
    await options.onClose?.();
  }

  /** It may be called again with a shorter grace, as when SIGTERM follows the end of stdin. */
  async function close(closeOptions?: CloseOptions): Promise<void> {
    const graceMs = graceOf(closeOptions);
    transport.drain();
    await within(graceMs, drained);
    cleanedUp ??= cleanUp();
    // A client that has stopped reading must not hold the server for ever.
    await cleanedUp.finally(() => within(GRACE_MS, output.flush()));
  }

  async function onInputEnd(): Promise<void> {
    try {
      await close();
    } catch (error) {
      console.error('The option "onClose" failed:', error);
      process.exitCode = 1;
      await within(GRACE_MS, output.flush());
    }
    if (options.exit !== false && !listensOnHttp()) process.exit();
  }

  return { close };
}

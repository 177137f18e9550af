// Keeps stdout for the protocol, where one stray line would corrupt it.

import { lazy } from "../base/lazy.js";

export interface Output {
  write(text: string): void;
  /** Resolves once all that was written to stdout and stderr has left the process, or cannot. */
  flush(): Promise<unknown>;
}

const STDOUT_FD = 1;
const STDERR_FD = 2;
const WRITERS = ["write", "writev", "writeFile", "appendFile"].flatMap((name) => [
  name,
  `${name}Sync`,
]);

function redirectStream(): void {
  process.stdout.write = (...args: unknown[]) => {
    Reflect.apply(process.stderr.write, process.stderr, args);
    // A writer that was told to wait would wait for the wrong stream's "drain".
    return true;
  };
  // `pipeline` ends its last stream, and no reply could be sent after that.
  process.stdout.end = (...args: unknown[]) => {
    const [chunk, encoding] = args.filter((arg) => typeof arg !== "function");
    if (chunk) process.stdout.write(chunk as string, encoding as BufferEncoding);
    const done = args.find((arg) => typeof arg === "function");
    if (done) process.stdout.once("finish", done as () => void);
    process.nextTick(() => ["finish", "close"].forEach((event) => process.stdout.emit(event)));
    return process.stdout;
  };
}

/** Loggers such as pino write to the file descriptor, and not to the stream. */
function redirectDescriptor(): void {
  // Not imported, since a bundler for the web would see that.
  const fs: object = process.getBuiltinModule("node:fs");
  for (const name of WRITERS) {
    const redirected = new Proxy(Reflect.get(fs, name), {
      apply: (write, self, [file, ...rest]) =>
        Reflect.apply(write, self, [file === STDOUT_FD ? STDERR_FD : file, ...rest]),
    });
    Reflect.set(fs, name, redirected);
  }
  process.getBuiltinModule("node:module").syncBuiltinESMExports();
}

/** The consoles of Bun and Deno go round `process.stdout`. Node's is left as others have patched it. */
function redirectConsole(): void {
  if (!("Bun" in globalThis || "Deno" in globalThis)) return;
  const { Console } = process.getBuiltinModule("node:console");
  const { error: _error, warn: _warn, ...methods } = new Console(process.stderr);
  Object.assign(console, methods);
  if ("write" in console)
    console.write = (...texts: string[]) => process.stdout.write(texts.join(""));
}

/** Gives the only way left to write to stdout. All else that is written there goes to stderr. */
export const takeStdout = lazy((): Output => {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  redirectStream();
  redirectDescriptor();
  redirectConsole();
  // A client that has died takes both pipes with it, and the server must still get to clean up.
  for (const stream of [stdout, stderr]) stream.on("error", () => {});

  let written: Promise<unknown> = Promise.resolve();
  return {
    write(text) {
      written = new Promise((resolve) => write(text, resolve));
    },
    flush: () => Promise.all([written, new Promise((resolve) => stderr.write("", resolve))]),
  };
});

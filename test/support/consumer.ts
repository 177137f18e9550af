// Scratch projects that hold the packed package, beside the toolchain that this repository locks.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { REPO } from "./repo.js";

export { REPO };
export const SCRATCH = process.env.TOOLSHAPE_SCRATCH as string;
export const TARBALL = path.join(SCRATCH, "toolshape.tgz");
export const PLUGIN = { transform: "toolshape/transformer", transformProgram: true };

const TOOLCHAINS = {
  "5.9": { typescript: "typescript5", "ts-patch": "ts-patch3" },
  "6": {},
  "7": { typescript: "typescript7" },
};
export type Version = keyof typeof TOOLCHAINS;

const BINS = {
  tsc: "typescript/bin/tsc",
  tspc: "ts-patch/bin/tspc.js",
  jest: "jest/bin/jest.js",
  vitest: "vitest/vitest.mjs",
  toolshape: "toolshape/dist/transformer/hosts/cli/main.js",
};

export function tsconfig(compilerOptions = {}, others = {}) {
  const base = {
    strict: true,
    target: "es2022",
    lib: ["es2022"],
    module: "nodenext",
    skipLibCheck: true,
  };
  const paths = { rootDir: "src", outDir: "out", types: [], plugins: [PLUGIN] };
  return {
    compilerOptions: { ...base, ...paths, ...compilerOptions },
    include: ["src"],
    ...others,
  };
}

/** A package at the version that this repository has. */
export const locked = (name) =>
  `${name}@${JSON.parse(fs.readFileSync(path.join(REPO, "node_modules", name, "package.json"), "utf8")).version}`;

function childEnvironment() {
  const {
    JEST_WORKER_ID,
    NODE_ENV: _,
    FORCE_COLOR: __,
    TOOLSHAPE_CACHE: ___,
    ...env
  } = process.env;
  return {
    ...env,
    NO_COLOR: "1",
    // Patching the compiler takes seconds, so a worker's projects share the result.
    TSP_CACHE_DIR: path.join(SCRATCH, `ts-patch-${JEST_WORKER_ID}`),
    DO_NOT_TRACK: "1",
    // What a killed watcher leaves behind goes with the rest.
    TMPDIR: SCRATCH,
    DENO_DIR: path.join(SCRATCH, "deno"),
    DENO_NO_UPDATE_CHECK: "1",
    NEXT_TELEMETRY_DISABLED: "1",
  };
}

/**
 * A process that ends within seconds spends a fifth of its time on optimizing code, in vain. These
 * flags put that off. Later versions of Node do not know the first.
 */
const QUICK_START = process.version.startsWith("v20.")
  ? ["--interrupt-budget=2000000", "--liftoff-only"]
  : [];

const withFlags = (command, args) =>
  command === process.execPath ? [...QUICK_START, ...args] : args;

export function run(cwd, command, args, env = {}) {
  const { status, stdout, stderr } = spawnSync(command, withFlags(command, args), {
    cwd,
    env: { ...childEnvironment(), ...env },
    maxBuffer: 2 ** 28,
    timeout: 200_000,
    encoding: "utf8",
  });
  return { status, stdout, output: stdout + stderr };
}

export function succeeded(result) {
  if (result.status !== 0) throw new Error(`Exit code ${result.status}:\n${result.output}`);
  return result.stdout;
}

export class Consumer {
  /** The Node that `run` and `start` use. */
  node = process.execPath;
  readonly root = fs.mkdtempSync(path.join(SCRATCH, "app-"));

  constructor(files = {}, version: Version = "6") {
    const modules = this.path("node_modules");
    fs.mkdirSync(modules);
    // Three times as fast as `fs.cpSync`.
    execFileSync("cp", ["-R", path.join(SCRATCH, "package"), path.join(modules, "toolshape")]);
    for (const name of fs.readdirSync(path.join(REPO, "node_modules"))) {
      if (name.startsWith(".")) continue;
      const source = path.join(REPO, "node_modules", TOOLCHAINS[version][name] ?? name);
      // ts-patch looks for TypeScript beside its own real path.
      if (name === "ts-patch") fs.cpSync(source, path.join(modules, name), { recursive: true });
      else fs.symlinkSync(source, path.join(modules, name), "junction");
    }
    this.write({ "package.json": { private: true }, "tsconfig.json": tsconfig(), ...files });
  }

  on(node) {
    this.node = node;
    return this;
  }

  path(name) {
    return path.join(this.root, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      const isData = typeof content === "string" || Buffer.isBuffer(content);
      fs.writeFileSync(this.path(name), isData ? content : JSON.stringify(content, null, 2));
    }
    return this;
  }

  remove(name) {
    fs.rmSync(this.path(name), { recursive: true, force: true });
    return this;
  }

  /** In place of the links, real installs: for packages too heavy to lock, and tools that follow no link. */
  install(...packages) {
    const all = [TARBALL, locked("zod"), locked("typescript"), ...packages];
    this.remove("node_modules");
    succeeded(run(this.root, "npm", ["install", "--prefer-offline", "--no-audit", ...all]));
    return this;
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  modified(name) {
    return fs.statSync(this.path(name)).mtimeMs;
  }

  script(name) {
    return name in BINS ? this.path(`node_modules/${BINS[name]}`) : name;
  }

  /** Runs one of the installed binaries, or else Node with these arguments. */
  run(name, ...args) {
    return run(this.root, this.node, [this.script(name), ...args]);
  }

  start(name, ...args) {
    return new Running(
      spawn(this.node, withFlags(this.node, [this.script(name), ...args]), {
        cwd: this.root,
        env: childEnvironment(),
        // In a group of its own, so that whatever it starts ends with it.
        detached: true,
      }),
    );
  }
}

export class Running {
  #output = "";
  #onOutput = () => {};

  constructor(readonly child) {
    const take = (chunk) => {
      this.#output += chunk;
      this.#onOutput();
    };
    child.stdout.on("data", take);
    child.stderr.on("data", take);
  }

  /** What has been printed since the last call, up to and including the pattern. */
  until(pattern: RegExp) {
    return new Promise<string>((resolve, reject) => {
      const timer = setTimeout(
        () => reject(new Error(`Never printed ${pattern}:\n${this.#output}`)),
        90_000,
      );
      this.#onOutput = () => {
        const match = pattern.exec(this.#output);
        if (!match) return;
        const end = match.index + match[0].length;
        resolve(this.#output.slice(0, end));
        this.#output = this.#output.slice(end);
        this.#onOutput = () => {};
        clearTimeout(timer);
      };
      this.#onOutput();
    });
  }

  stop() {
    if (this.child.exitCode === null) process.kill(-this.child.pid, "SIGKILL");
  }
}

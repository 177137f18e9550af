import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

// Taken now, because `register` puts another in its place while a CommonJS file loads.
export const { readFileSync } = fs;

/** As the compiler writes file names. */
export function normalize(fileName: string): string {
  return path.resolve(fileName).replaceAll(path.sep, "/");
}

export function isInNodeModules(fileName: string): boolean {
  return /[\\/]node_modules[\\/]/.test(fileName);
}

export function isJavaScript(fileName: string): boolean {
  return /\.[cm]?jsx?$/.test(fileName);
}

export function isTypeScript(fileName: string): boolean {
  return /\.[cm]?tsx?$/.test(fileName);
}

/** A file of the user's that runs, as a declaration file does not. */
export function isOwnSource(fileName: string): boolean {
  return (
    /\.[cm]?[jt]sx?$/.test(fileName) &&
    !/\.d\.[cm]?ts$/.test(fileName) &&
    !isInNodeModules(fileName)
  );
}

/** The nearest `name` in this folder or above it. */
export function findUp(
  folder: string,
  name: string,
  exists: (candidate: string) => boolean = fs.existsSync,
): string | undefined {
  const candidate = normalize(path.join(folder, name));
  if (exists(candidate)) return candidate;
  return path.dirname(folder) === folder ? undefined : findUp(path.dirname(folder), name, exists);
}

/** As the compiler decodes: by the byte-order mark, which is dropped. */
export function decode(bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}

export function readText(fileName: string): string | undefined {
  try {
    return decode(readFileSync(fileName));
  } catch {
    return undefined;
  }
}

export function digest(data: string | Buffer): string {
  return createHash("sha1").update(data).digest("base64url");
}

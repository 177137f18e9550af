// What `init` says of the packages that are installed.

import { findUp, readText } from "../project/files.js";
import { installedVersion } from "../project/typescript.js";
import { CLIENT, findPackage, STRIPS_TYPES } from "./launch.js";

export function isAtLeast(version: string | undefined, major: number, minor: number): boolean {
  const [actualMajor = 0, actualMinor = 0] = (version ?? "").split(".").map(Number);
  return actualMajor > major || (actualMajor === major && actualMinor >= minor);
}

function has(name: string, version: string | undefined): string {
  return version ? `${name} ${version} is installed` : `${name} is not installed`;
}

export function missingPackages(folder: string): string[] {
  const [typescript, zod] = ["typescript", "zod"].map((name) => installedVersion(name, folder));
  const isSupported =
    isAtLeast(typescript, 7, 1) || (isAtLeast(typescript, 5, 9) && !isAtLeast(typescript, 7, 0));
  return [
    !isAtLeast(zod, 4, 6) && `${has("Zod", zod)}; 4.6 or later is needed. Run: npm install zod@4`,
    !isSupported &&
      `${has("TypeScript", typescript)}; 5.9, 6 or 7.1 is needed. Run: npm install -D typescript@6`,
  ].filter((advice) => advice !== false);
}

function howToBuild(folder: string): string[] {
  const typescript = installedVersion("typescript", folder);
  if (isAtLeast(typescript, 7, 1))
    return [
      `TypeScript ${typescript} runs no plugins, in tsc or in the editor. Build with: npx toolshape build`,
      "To build with tspc instead, run: npm install -D typescript@6 ts-patch@4",
    ];
  const wanted = typescript?.startsWith("5.9.") ? "3" : "4";
  return installedVersion("ts-patch", folder)?.startsWith(`${wanted}.`)
    ? ["Build with: npx tspc"]
    : [
        "Build with: npx toolshape build",
        `To build with tspc instead, run: npm install -D ts-patch@${wanted}`,
      ];
}

/** Node strips types, but does not turn `import` into `require`. */
function runsOnNodeAlone(folder: string): boolean {
  const manifest = STRIPS_TYPES && findUp(folder, "package.json");
  return Boolean(manifest && /"type"\s*:\s*"module"/.test(readText(manifest) ?? ""));
}

export function nextSteps(folder: string): string[] {
  const needed = runsOnNodeAlone(folder) ? [CLIENT] : [CLIENT, "tsx"];
  const missing = needed.filter((name) => !findPackage(name, folder));
  const install = missing.length > 0 ? `npm install -D ${missing.join(" ")} && ` : "";
  return [
    ...howToBuild(folder),
    `Next, write a server and try it: ${install}npx toolshape call server.ts`,
  ];
}

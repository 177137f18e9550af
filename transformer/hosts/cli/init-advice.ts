// What `init` says of the packages that are installed.

import parse from "semver/functions/parse.js";
import { findUp, readText } from "../project/files.js";
import { installedVersion } from "../project/packages.js";
import { isAtLeast, supportedGeneration } from "../versions.js";
import { CLIENT, findPackage, STRIPS_TYPES } from "./launch.js";

function has(name: string, version: string | undefined): string {
  return version ? `${name} ${version} is installed` : `${name} is not installed`;
}

export function missingPackages(folder: string): string[] {
  const typescript = installedVersion("typescript", folder);
  const zod = installedVersion("zod", folder);
  const advice: string[] = [];
  if (!isAtLeast(zod, "4.6.0"))
    advice.push(`${has("Zod", zod)}; 4.6 or later is needed. Run: npm install zod@4`);
  if (!supportedGeneration(typescript))
    advice.push(
      `${has("TypeScript", typescript)}; 5.9, 6 or 7.1 is needed. Run: npm install -D typescript@6`,
    );
  if (!hasNodeTypes(folder))
    advice.push(
      "Node's types are not installed, so `process` is unknown. Run: npm install -D @types/node && npx toolshape init",
    );
  return advice;
}

export function hasNodeTypes(folder: string): boolean {
  return installedVersion("@types/node", folder) !== undefined;
}

function howToBuild(folder: string): string[] {
  const typescript = installedVersion("typescript", folder);
  if (supportedGeneration(typescript) === "native")
    return [
      `TypeScript ${typescript} runs no plugins, in tsc or in the editor. Build with: npx toolshape build`,
      "To build with tspc instead, run: npm install -D typescript@6 ts-patch@4",
    ];
  const wanted = typescript === undefined || isAtLeast(typescript, "6.0.0") ? 4 : 3;
  return parse(installedVersion("ts-patch", folder))?.major === wanted
    ? ["Build with: npx tspc"]
    : [
        "Build with: npx toolshape build",
        `To build with tspc instead, run: npm install -D ts-patch@${wanted}`,
      ];
}

export function isModulePackage(folder: string): boolean {
  const manifest = findUp(folder, "package.json");
  return Boolean(manifest && /"type"\s*:\s*"module"/.test(readText(manifest) ?? ""));
}

export function nextSteps(folder: string): string[] {
  // Node strips types, but does not turn `import` into `require`.
  const needed = STRIPS_TYPES && isModulePackage(folder) ? [CLIENT] : [CLIENT, "tsx"];
  const missing = needed.filter((name) => !findPackage(name, folder));
  const install = missing.length > 0 ? `npm install -D ${missing.join(" ")} && ` : "";
  return [
    ...howToBuild(folder),
    `Next, write a server and try it: ${install}npx toolshape call server.ts`,
  ];
}

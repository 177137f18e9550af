// Plain ts-jest keeps a file's output until that file or a near import changes, and a plugin has no
// say in that. So the output checks itself each time that it is loaded.

import path from "node:path";
import type ts from "typescript";
import { SetupError } from "../../model/options.js";
import { isWatchingInBand } from "../jest/watching.js";
import type { ProgramPlans } from "../program-plans.js";
import { claimOf, holds, type Claim } from "./second-look.js";

/** Output that this process has just made needs no second look. */
const justMade = new Set<string>();

/** Not by ts-jest's environment variable, which a build that a test starts would inherit. */
export function isUnderTsJest(): boolean {
  return Object.keys(require.cache).some((name) => /[\\/]ts-jest[\\/]dist[\\/]/.test(name));
}

/** Called by the emitted check. */
export function refuseIfStale(claim: Claim): void {
  if (justMade.has(JSON.stringify(claim)) || holds(claim)) return;
  throw new SetupError(
    `the schemas of ${path.relative(".", claim.fileName)} come from ts-jest's cache, and its types have changed since. ` +
      'In Jest\'s "transform", write "toolshape/jest" in place of "ts-jest"; or run jest --no-cache.',
  );
}

/** It loads this module outside Jest's sandbox, where no mock applies and one compiler serves all tests. */
function checkText(claim: Claim): string {
  const self = JSON.stringify(__filename);
  const outerProcess = 'globalThis.process.getBuiltinModule("vm").runInThisContext("process")';
  const outerRequire = `${outerProcess}.getBuiltinModule("module").createRequire(${self})`;
  return `${outerRequire}(${self}).refuseIfStale(${JSON.stringify(claim)})`;
}

/** Puts the check first in each file that has tools. */
export function createCacheCheck(plans: ProgramPlans): ts.TransformerFactory<ts.SourceFile> {
  return ({ factory }) =>
    (file) => {
      const original = plans.host.getOriginalNode(file) as ts.SourceFile;
      if (plans.plan(original).inferences.length === 0) return file;
      const claim = claimOf(plans, original);
      // A watching process outlives the edit that makes its output stale.
      if (!isWatchingInBand()) justMade.add(JSON.stringify(claim));
      const check = factory.createExpressionStatement(factory.createIdentifier(checkText(claim)));
      return factory.updateSourceFile(file, [check, ...file.statements]);
    };
}

import type ts from "typescript";
import type { ProgramPlans } from "../program-plans.js";
import { createLeftOutCheck } from "./left-out.js";
import { createCacheCheck, isUnderTsJest } from "./plain-ts-jest.js";

/** Transformers that keep ts-node, ts-jest and the like from running a wrong schema. */
export function checksFor(plans: ProgramPlans): ts.TransformerFactory<ts.SourceFile>[] {
  // The options hold the tsconfig's text only where the compiler itself is the host.
  if (plans.program.getCompilerOptions().configFile) return [];
  return [createLeftOutCheck(plans), ...(isUnderTsJest() ? [createCacheCheck(plans)] : [])];
}

// Plans from a program of toolshape's own, to check those of a host whose view may be partial or old.

import type ts from "typescript";
import { PLUGIN_NAME } from "../../model/options.js";
import type { Edit } from "../../model/plan.js";
import type { ProgramPlans } from "../program-plans.js";
import { digest, readText } from "../project/files.js";
import { Workspace } from "../project/workspace.js";

/** What a host put into one file, as plain data. */
export interface Claim {
  fileName: string;
  tsconfig: string | undefined;
  /** The plugin entry's options, which a host may have from elsewhere than the tsconfig. */
  options: object;
  hash: string;
}

const workspaces = new Map<string, Workspace>();

/** Without their positions, which a byte-order mark shifts. */
function hashOfEdits(edits: readonly Edit[]): string {
  return digest(JSON.stringify(edits.map(({ text }) => text)));
}

/** Whether the types on disk give the file the same schemas. */
export function holds({ fileName, tsconfig, options, hash }: Claim): boolean {
  const overrides = { plugins: [{ ...options, transform: PLUGIN_NAME }] };
  const key = JSON.stringify([tsconfig, options]);
  const workspace = workspaces.get(key) ?? new Workspace({ tsconfig, overrides });
  workspaces.set(key, workspace);
  workspace.refresh();
  return hashOfEdits(workspace.plan(fileName, readText(fileName) ?? "").edits) === hash;
}

export function claimOf(plans: ProgramPlans, file: ts.SourceFile): Claim {
  return {
    fileName: file.fileName,
    tsconfig: plans.program.getCompilerOptions().configFilePath as string | undefined,
    options: plans.options,
    hash: hashOfEdits(plans.plan(file).edits),
  };
}

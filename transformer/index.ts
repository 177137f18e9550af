import type ts from "typescript";
import { createBareTransformer, type BareExtras } from "./hosts/tspc/bare.js";
import { attachToProgram } from "./hosts/tspc/program.js";
import { generationOf } from "./hosts/versions.js";

type Entry = Record<string, unknown>;

/** The ts-patch plugin. A `transformProgram` entry is called with four arguments, a bare one with three. */
function toolshape(
  program: ts.Program,
  ...args: unknown[]
): ts.Program | ts.TransformerFactory<ts.SourceFile> {
  const [entry, extras] = args.slice(-2) as [Entry, BareExtras];
  generationOf(extras.ts.version);
  return args.length === 3
    ? attachToProgram(extras.ts, program, entry)
    : createBareTransformer(program, entry, extras);
}

export = toolshape;

// What the parts of the reader hand to each other, and the words that they use.
//
// position     where a value stands: a root, a property, an element or a key
// view         what one type is, as far as JSON goes
// written      a type as its syntax has it: constituents (a union's members) of operands
// plain        the syntax alone shows which tags reach it
// computed     only the checker knows, so the syntax is a hint for order and prose
// counterpart  the same type in a marked program, whose markers show which tags reached it
// closed       an object type that is the same wherever it is used
// draft        a shape that still holds its faults, so that tools can share it
// finish       to turn a draft into one tool's shape, with a path for each fault

import type { Node, Type } from "../compiler/compiler.js";
import type { Fault } from "../model/problems.js";
import type { Direction, Field, Shape } from "../model/shape.js";
import type { Classify, View } from "./classify.js";
import type { Comments } from "./comments/comments.js";
import type { Context } from "./context.js";
import type { MarkedProgram } from "./marked/program.js";
import type { AskMarked } from "./marked/programs.js";
import type { Namesakes } from "./namesakes.js";
import type { Constituent, Operand } from "./written/constituent.js";
import type { Walker } from "./written/walker.js";

/** What a type is read for. */
export interface Reading {
  direction: Direction;
  /** The entries of the tool's `schemas`, as expressions. */
  schemas?: readonly Node[] | undefined;
  /** Top-level keys that the runtime supplies. Their types are not read. */
  supplied?: readonly string[] | undefined;
}

/** What a position inherits from the ones around it. */
export interface Surroundings {
  /** The user cannot edit it, so it is read as nearly as it can be. */
  inLibrary: boolean;
  /** The nearest concrete type arguments, which are hints for what is generic here. */
  typeArguments?: readonly Node[] | undefined;
  /** Keys that an object here hides, and whose types are not read. */
  withheld?: readonly string[] | undefined;
  /** It is what a `toJSON` gives, to which none is applied again. */
  isSerialized?: boolean | undefined;
}

/** Where a value stands: at a root, a property, an element or a key. */
export interface Position extends Surroundings {
  /** The members of its type. `undefined` among them is passed over. */
  members: readonly Type[];
  written: readonly Constituent[];
  /** Its members in the marked program, or undefined if it is not there. */
  counterpart(program: MarkedProgram): readonly Type[] | undefined;
  role: "root" | "element" | "property";
  field?: Field;
  /** What is written is only a hint, and tags come from the marked program. The reader sets it. */
  isComputed?: boolean;
  /** A package's helper computed its type, so the members of that union are not the user's choice. */
  isMadeByPackage?: boolean;
  /** It is a positional parameter, whose keys are top-level as those of a root are. */
  isParameter?: boolean;
  /** The comments that are applied to it apart from its type's. */
  own?: readonly Node[];
}

/** One member of a position's type, in one of the ways in which it came there. */
export interface Member extends Surroundings {
  type: Type;
  view: View;
  /** Whose comments apply to it, innermost first. */
  aliases: readonly Node[];
  operands: readonly Operand[];
  /** Its place in the union as written. */
  rank: number;
  /** It may be left out if it has no JSON form. */
  isDispensable: boolean;
  /** Its operands are hints only. */
  isComputed: boolean;
  /** What a listed schema makes of it, in place of its type. */
  shape?: Shape;
  counterpart(program: MarkedProgram): Type | undefined;
}

/** Members of one union that come from one schema, and what becomes of them. */
export type SchemaUse = { members: Member[] } & (
  | { kind: "listed"; index: number }
  | { kind: "refused"; fault: Fault }
  | { kind: "read as type"; remark: string }
);

/** What comments say, as far as it counts in one direction. */
export type Tags = Pick<
  Comments,
  | "docOf"
  | "hides"
  | "hasTags"
  | "constrains"
  | "isCommented"
  | "withRules"
  | "withNotes"
  | "onProperty"
>;

/** All that reading in one direction takes. */
export interface Environment {
  readonly direction: Direction;
  readonly context: Context;
  readonly classify: Classify;
  readonly comments: Tags;
  readonly walker: Walker;
  readonly namesakes: Namesakes;
  readonly askMarked: AskMarked;
  /** Whether markers may stand on any type, and not only on those that can have rules. */
  readonly marksAnyType: () => boolean;
}

export interface ValueReader extends Environment {
  /** Where the tool's listed schemas, or their absence, bear on these members of one union. */
  schemaUses(members: readonly Member[], all: readonly Type[]): SchemaUse[];
  /** Whether this object type is the same wherever it is used. */
  isClosed(view: View): boolean;
  value(position: Position): Shape;
  /** An object or a list, which is filled in later. */
  container(member: Member, field?: Field): Shape;
}

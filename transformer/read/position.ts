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
import type { Direction, Field, Shape } from "../model/shape.js";
import type { Lens, View } from "./classify.js";
import type { Tags } from "./hiding.js";
import type { Marking } from "./marked/marking.js";
import type { MarkedProgram } from "./marked/program.js";
import type { Merge } from "./merges.js";
import type { Namesakes } from "./namesakes.js";
import type { Constituent, Operand } from "./written/constituent.js";
import type { IsUntagged } from "./written/untagged.js";
import type { Walker } from "./written/walker.js";

/** What a type is read for. */
export interface Reading {
  direction: Direction;
  /** The entries of the tool's `schemas`, as expressions. */
  schemas?: readonly Node[] | undefined;
  /** Top-level keys that the runtime supplies. Their types are not read. */
  supplied?: readonly string[] | undefined;
  /** The handler's return type, or else the handler and its declaration. */
  inferredFrom?: readonly Node[] | undefined;
}

/** What a position passes on to the objects and lists that stand there. */
export interface Surroundings {
  /** The user cannot edit it, so it is read as nearly as it can be. */
  inLibrary: boolean;
  field?: Field | undefined;
  /** Its syntax proves that no tag reaches it, even where it is computed. */
  isUntagged?: boolean | undefined;
  /** The nearest concrete type arguments, which are hints for what is generic here. */
  typeArguments?: readonly Node[] | undefined;
  /** Keys that an object here hides, and whose types are not read. */
  withheld?: readonly string[] | undefined;
}

export interface Position extends Surroundings {
  /** The members of its type. `undefined` among them is passed over. */
  members: readonly Type[];
  written: readonly Constituent[];
  /** Its members in the marked program, or undefined if it is not there. */
  counterpart(program: MarkedProgram): readonly Type[] | undefined;
  /** What a `toJSON` gives is "json", and none is applied to that again. */
  role: "root" | "element" | "property" | "json";
  /** A package's helper computed its type, so the members of that union are not the user's choice. */
  isMadeByPackage?: boolean;
  /** It is a positional parameter, whose keys are top-level as those of a root are. */
  isParameter?: boolean;
  /** The comments that are applied to it apart from its type's. */
  own?: readonly Node[];
}

/** One member of a position's type, with all that reading into it takes. */
export interface Part extends Surroundings {
  type: Type;
  view: View;
  operands: readonly Operand[];
  /** Its operands are hints only. */
  isComputed: boolean;
  counterpart(program: MarkedProgram): Type | undefined;
}

/** A part, in one of the ways in which it came to its position. */
export interface Member extends Part {
  /** Whose comments apply to it, innermost first. */
  aliases: readonly Node[];
  /** Its place in the union as written. */
  rank: number;
  /** It may be left out if it has no JSON form. */
  isDispensable: boolean;
  /** What a listed schema makes of it, in place of its type. */
  shape?: Shape;
}

/** An entry of a tool's `schemas`. */
export interface Listed {
  /** Of the schema, and of the constants that only give it another name. */
  declarations: readonly Node[];
  /** What it gives, if that is a class with no JSON form of its own. */
  instance: Type | undefined;
}

/** All that reading in one direction takes. */
export interface Environment extends Lens {
  comments: Tags;
  walker: Walker;
  isUntagged: IsUntagged;
  namesakes: Namesakes;
  marking: Marking;
  listed: readonly Listed[];
  /** Those behind the result that is read. */
  merges: readonly Merge[];
  mergesAround(node: Node): readonly Merge[];
}

export interface ValueReader extends Environment {
  isClosed(view: View): boolean;
  value(position: Position): Shape;
  /** An object or a list, which is filled in later. */
  container(part: Part): Shape;
}

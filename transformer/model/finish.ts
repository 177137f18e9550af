// A draft holds its faults as shapes, so that it can be shared between tools. This turns it into
// one tool's schema, with the faults as findings that have a path.

import { depthOf, MAX_DEPTH } from "./depth.js";
import { findLacks } from "./json-form.js";
import { flatMapEach, mapEach } from "./map-each.js";
import type { Options } from "./options.js";
import {
  ANY_KEY,
  ELEMENT,
  faults,
  formatPath,
  type Fault,
  type Path,
  type Site,
} from "./problems.js";
import {
  alternativesOf,
  bare,
  core,
  isContainer,
  isConverted,
  WIDE_UNION,
  mapChildren,
  PRIMITIVES,
  reachableFrom,
  type Direction,
  type Field,
  type ObjectShape,
  type Shape,
} from "./shape.js";
import { inOrder } from "./unions.js";

export interface Finding {
  fault: Fault;
  path: Path;
  /** The nearest property that the user can edit, if there is one. */
  site: (() => Site) | undefined;
}

export interface Finished {
  shape: Shape;
  findings: Finding[];
  notes: string[];
}

type Place = Omit<Finding, "fault">;
type ChoiceShape = Extract<Shape, { kind: "choice" }>;

/** What a package's union offers only as a convenience to code, beside a member that is JSON. */
const NOT_JSON: Partial<Record<Shape["kind"], string>> = {
  bigint: "a bigint",
  bytes: "bytes",
  url: "a URL",
  set: "a Set",
  map: "a Map",
};

function isPrimitive({ kind }: Shape): boolean {
  return kind === "string" || kind === "number" || kind === "boolean" || kind === "literal";
}

function isUnionOfObjects(shape: Shape): boolean {
  return alternativesOf(shape).filter(({ kind }) => kind === "object").length > 1;
}

function keepsExtraKeys({ rest, patterns }: ObjectShape): boolean {
  return patterns.length > 0 || (rest !== undefined && rest.kind !== "never");
}

function hiddenKeys(shape: Shape): string[] {
  const object = core(shape);
  return object.kind === "object"
    ? mapEach(
        object.fields.filter((field) => field.isHidden),
        ({ name }) => name,
      )
    : [];
}

/** A key that one member hides must not get in through another's index signature. */
function alsoHiding(shape: Shape, keys: string[]): Shape {
  if (keys.length === 0) return shape;
  if ("inner" in shape) return mapChildren(shape, (inner) => alsoHiding(inner, keys));
  return shape.kind === "object" && keepsExtraKeys(shape)
    ? { ...shape, hidden: [...shape.hidden, ...keys] }
    : shape;
}

export function finish(draft: Shape, direction: Direction, options: Options): Finished {
  const lacks = findLacks(draft, direction);
  const isInput = direction === "input";
  const isBasic = options.types === "basic" && direction !== "result";
  const findings: Finding[] = [];
  const notes: string[] = [];
  const finished = new Map<Shape, Shape>();
  const unfinished = new Set<Shape>();
  /** A walk through mutually recursive types goes deeper than the stack. */
  const postponed: (() => void)[] = [];
  let maxNesting = MAX_DEPTH;
  let hasUnionOfObjects: boolean | undefined;
  let deepPlace: Place | undefined;

  const step = ({ path, site }: Place, key: Path[number]): Place => ({
    path: [...path, key],
    site,
  });

  function causeOf(shape: Shape, path: Path): { fault: Fault; path: Path } {
    if (shape.kind === "unsupported") return { fault: shape.fault, path };
    const { part, steps } = lacks.get(shape) ?? { steps: [] };
    return causeOf(part as Shape, [...path, ...steps]);
  }

  function note({ path }: Place, text: string): void {
    notes.push(`${formatPath(path) || "(root)"}: ${text}`);
  }

  function leaveOut(what: string, shape: Shape, place: Place): void {
    const cause = causeOf(shape, []);
    const subject = cause.path.length > 0 ? `its "${formatPath(cause.path)}"` : "it";
    note(place, `${what} left out, as ${subject} ${cause.fault.what}`);
  }

  /** A result checks no template, but needs them to tell a union's objects apart. */
  function finishPrimitive(shape: Shape): Shape {
    if (direction !== "result" || shape.kind !== "string" || !shape.templates) return shape;
    hasUnionOfObjects ??= [...reachableFrom(draft)].some(isUnionOfObjects);
    return hasUnionOfObjects ? shape : PRIMITIVES.string;
  }

  function finishField(field: Field, parent: Place): Field | undefined {
    const { name, isOptional, shape, initial, remark } = field;
    if (remark && !field.isHidden) note(step(parent, name), remark);
    if (isPrimitive(shape) && !field.isHidden)
      return { name, isOptional, shape: finishPrimitive(shape), initial };
    const place = {
      path: [...parent.path, field.name],
      site: (!field.inLibrary && field.site) || parent.site,
    };
    if (field.isHidden) {
      if (isInput && !isOptional) findings.push({ fault: faults.hiddenRequired(), ...place });
      if (initial !== undefined)
        findings.push({ fault: faults.lostInitializer("but is hidden"), ...place });
      return undefined;
    }
    if ((field.inLibrary || field.isDispensable) && lacks.has(shape)) {
      leaveOut("was", shape, place);
      return undefined;
    }
    return { name, isOptional, shape: visit(shape, place), initial };
  }

  function finishObject(object: ObjectShape, place: Place): Shape {
    const finishValue = (value: Shape): Shape => {
      if (!object.inLibrary || !lacks.has(value)) return visit(value, step(place, ANY_KEY));
      leaveOut("was", value, step(place, ANY_KEY));
      return { kind: "never" };
    };
    const fields = mapEach(object.fields, (field) => finishField(field, place)).filter(
      (field) => field !== undefined,
    );
    const patterns = mapEach(object.patterns, ({ pattern, value }) => ({
      pattern,
      value: finishValue(value),
    }));
    const rest = object.rest && finishValue(object.rest);
    const result: ObjectShape = {
      kind: "object",
      name: object.name,
      fields,
      patterns,
      // An input refuses the keys that can have no value. A result only leaves them out.
      rest: rest?.kind === "never" && !isInput ? undefined : rest,
      keys: object.keys && visit(object.keys, step(place, ANY_KEY)),
      hidden: [],
    };
    if (keepsExtraKeys(result)) {
      const absent = new Set([...object.hidden, ...object.fields.map(({ name }) => name)]);
      for (const { name } of fields) absent.delete(name);
      result.hidden = [...absent];
    } else if (fields.length < object.fields.length || object.hidden.length > 0) {
      result.hidden = [...(isInput ? [] : object.hidden), ...hiddenKeys(object)];
    }
    return result;
  }

  function finishChoice({ choices, name }: ChoiceShape, place: Place): Shape {
    const hidden = flatMapEach(choices, ({ shape }) => hiddenKeys(shape));
    const hasPlainJson = choices.some(
      ({ shape }) => shape.kind !== "null" && !lacks.has(shape) && !isConverted(shape),
    );
    const members = flatMapEach(inOrder(choices), ({ shape, inLibrary }) => {
      if (lacks.has(shape) && (inLibrary || !isInput)) {
        leaveOut("a union member was", shape, place);
        return [];
      }
      const needless = isInput && inLibrary && hasPlainJson && NOT_JSON[bare(shape).kind];
      if (!needless) return [visit(alsoHiding(shape, hidden), place)];
      note(
        place,
        `a union member was left out, as it is ${needless} and another is JSON as it stands`,
      );
      return [];
    });
    const [first = { kind: "null" }, ...others] = members.filter(({ kind }) => kind !== "null");
    const inner: Shape =
      others.length > 0 ? { kind: "union", members: [first, ...others], name } : first;
    return others.length + 1 < members.length ? { kind: "nullable", inner } : inner;
  }

  /** A wide union of objects is finished once, members first, so that a cycle through it stays short. */
  function visitChoice(shape: ChoiceShape, place: Place): Shape {
    if (shape.choices.length < WIDE_UNION || isBasic) return finishChoice(shape, place);
    const known = finished.get(shape);
    if (known) return known;
    const outer = maxNesting;
    maxNesting = 0;
    const result = finishChoice(shape, place);
    finished.set(shape, result);
    maxNesting = outer;
    return result;
  }

  function finishContainer(shape: Shape, place: Place): Shape {
    if (shape.kind === "object") return finishObject(shape, place);
    const items: Shape[] = shape.kind === "tuple" ? shape.items : [];
    return mapChildren(shape, (child) =>
      visit(child, step(place, items.includes(child) ? items.indexOf(child) : ELEMENT)),
    );
  }

  function visitContainer(shape: Shape, place: Place): Shape {
    if (unfinished.has(shape) && isBasic) {
      findings.push({ fault: faults.needsFullTypes("recursive"), ...place });
    }
    const known = finished.get(shape);
    if (known) return known;
    if (place.path.length >= MAX_DEPTH) deepPlace ??= place;
    // Filled in afterwards, so that a cycle can point at it.
    const result = { kind: shape.kind } as Shape;
    finished.set(shape, result);
    const fill = (): void => {
      unfinished.add(shape);
      Object.assign(result, finishContainer(shape, place));
      unfinished.delete(shape);
    };
    if (unfinished.size < maxNesting) fill();
    else postponed.push(fill);
    return result;
  }

  function visit(shape: Shape, place: Place): Shape {
    if (isPrimitive(shape)) return finishPrimitive(shape);
    if (shape.kind === "flagged") {
      if (shape.isTolerated) note(place, `a tag was skipped, as it ${shape.fault.what}`);
      else findings.push({ fault: shape.fault, ...place });
      return visit(shape.inner, place);
    }
    if (lacks.has(shape)) {
      findings.push({ ...causeOf(shape, place.path), site: place.site });
      return { kind: "never" };
    }
    if (shape.kind === "remarked") note(place, shape.remark);
    if (shape.kind === "remarked" || (shape.kind === "noted" && direction === "result"))
      return visit(shape.inner, place);
    if (shape.kind === "listed" && shape.asType && lacks.has(shape.asType))
      return { kind: "listed", index: shape.index };
    if (shape.kind === "choice") return visitChoice(shape, place);
    return isContainer(shape)
      ? visitContainer(shape, place)
      : mapChildren(shape, (child) => visit(child, place));
  }

  const shape = visit(draft, { path: [], site: undefined });
  for (const fill of postponed) fill();
  if (deepPlace && depthOf(shape) > MAX_DEPTH)
    findings.push({ fault: faults.tooDeep(MAX_DEPTH), ...deepPlace });
  return { shape, findings, notes };
}

// What is allowed, but seldom meant.

import type { Inference } from "./plan.js";
import {
  ANY_KEY,
  describeSubject,
  ELEMENT,
  faults,
  toProblem,
  type Path,
  type Problem,
} from "./problems.js";
import { alternativesOf, childrenOf, isContainer, type Field, type Shape } from "./shape.js";

const SENSITIVE =
  /(?:token|apikey|accesskey(?:id)?|privatekey|secret(?:key)?|password|passphrase|credentials?|authorization|baseurl|headers)$|^(?:auth|cookies?|proxy)$/;
/** Tokens that page through results or make a request repeatable. */
const HARMLESS =
  /(?:page|paging|pagination|next|continuation|cursor|sync|idempotency|client|request)token$/;

function looksSensitive({ name, shape }: Field): boolean {
  const word = name.toLowerCase().replace(/[^a-z]/g, "");
  const holdsText = alternativesOf(shape).some(({ kind }) =>
    ["string", "object", "array", "unknown"].includes(kind),
  );
  return holdsText && SENSITIVE.test(word) && !HARMLESS.test(word);
}

/** The shortest way to each field that passes the test. */
export function pathsWhere(root: Shape, test: (field: Field) => boolean | undefined): Path[] {
  const found: Path[] = [];
  const paths = new Map<Shape, Path>([[root, []]]);
  for (const [shape, path] of paths) {
    const fields = shape.kind === "object" ? shape.fields : [];
    childrenOf(shape).forEach((child, index) => {
      const field = fields[index];
      const step = field?.name ?? (shape.kind === "object" ? ANY_KEY : ELEMENT);
      const childPath: Path = isContainer(shape) ? [...path, step] : path;
      if (field && test(field)) found.push(childPath);
      else if (!paths.has(child)) paths.set(child, childPath);
    });
  }
  return found;
}

export function warningsOf({
  kind,
  name,
  site,
  input,
  metadata,
  given,
  problems,
}: Inference): Problem[] {
  if (kind !== "tool" || problems.length > 0) return [];
  const owner = `Tool "${name}"`;
  const isDescribed = metadata.description !== undefined || given.description !== undefined;
  const subjects = new Set(
    (input ? pathsWhere(input, looksSensitive) : []).map((path) => describeSubject("input", path)),
  );
  return [
    ...(isDescribed ? [] : [toProblem(owner, "it", faults.noDescription(), site)]),
    ...[...subjects].map((subject) => toProblem(owner, subject, faults.looksSensitive(), site)),
  ];
}

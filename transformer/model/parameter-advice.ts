// A database client has hundreds of parts that JSON cannot carry. As a parameter it is one mistake,
// which an option of `toolsOf` mends.

import { callFaults } from "./call-faults.js";
import type { Finding } from "./finish.js";
import { faults } from "./problems.js";
import type { Field } from "./shape.js";

const FUNCTION = faults.functionType().code;
const NO_JSON_FORM = [FUNCTION, faults.classType("").code, faults.noJsonForm("").code];

/** Replaces all that was found in a parameter that is an instance, a function or has methods. */
export function adviseOnParameters(findings: Finding[], parameters: readonly Field[]): Finding[] {
  let advised = findings;
  for (const { name, isOptional, site } of parameters) {
    const own = findings.filter(({ path }) => path[0] === name);
    const isInstance = own.some(
      ({ path, fault }) => path.length === 1 && NO_JSON_FORM.includes(fault.code),
    );
    const methods = own.filter(({ path, fault }) => path.length === 2 && fault.code === FUNCTION);
    // One function in a type of the author's is a callback, and its own error points at it.
    const hasMethods = methods.length > 1 || methods.some((each) => each.site === site);
    if (!isInstance && !hasMethods) continue;
    const fault = callFaults.unsendableParameter(name, isOptional);
    advised = [...advised.filter(({ path }) => path[0] !== name), { fault, path: [name], site }];
  }
  return advised;
}

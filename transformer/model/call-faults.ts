// The errors about a call's options and a service's members. docs/errors.md has an entry for each.

import type { Fault } from "./problems.js";

export const callFaults = {
  unlabeledParameter: (): Fault => ({
    code: 91110,
    what: "takes its parameters as a tuple with no labels, so there are no names to send them by",
    fix: "Label the tuple's elements, as in [id: string, to: number], or take one object",
  }),
  unreadableFill: (): Fault => ({
    code: 91111,
    what: "has a fill whose keys are not known at build time",
    fix: "Write it as fill: { actor: ({ locals }) => locals.user }, with no optional key or index signature",
  }),
  fillsUnknownKey: (key: string): Fault => ({
    code: 91111,
    what: `has no top-level key or parameter ${JSON.stringify(key)} to fill`,
    fix: "Correct the name, or remove it from fill",
  }),
  unreadableSchemas: (): Fault => ({
    code: 91112,
    what: "has a schemas list that is not known at build time",
    fix: "Write it as schemas: [Money, Page], in place or in a const",
  }),
  unreachedKey: (option: string, key: string, parameter: string): Fault => ({
    code: 91113,
    what: `has ${JSON.stringify(key)} inside its parameter ${parameter}, where ${option} does not reach, so a model would set it`,
    fix: `Destructure an object parameter, as in { ${key}, ...rest }, or take the key as a parameter of its own. If a model should set it, give this member a toolsOf without that ${option}`,
  }),
  unsendableParameter: (name: string, isOptional: boolean): Fault => ({
    code: 91114,
    what: "is a parameter that no model can send, as it is not plain data",
    fix:
      (isOptional ? `To leave it out, give toolsOf omit: [${JSON.stringify(name)}]. ` : "") +
      `If the server supplies it, give toolsOf fill: { ${name}: ({ locals }) => locals.${name} }. ` +
      "If a model should, list a codec for its class in schemas, or take an interface",
  }),
  sendsHidden: (): Fault => ({
    code: 91210,
    what: "is hidden, but output: false sends the result as it is",
    fix: "Remove output: false",
  }),
};

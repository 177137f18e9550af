import { formatPath } from "../base/json.js";

/** Arguments that cannot be turned back for the registry. Its message is feedback for the model. */
export class Unreadable extends Error {
  constructor(fault: string, path: readonly PropertyKey[] = []) {
    super(`Invalid arguments:\n- ${path.length > 0 ? `${formatPath(path)}: ` : ""}${fault}`);
  }
}

export const GIVEN_TWICE = "This key is given twice. Send it once";

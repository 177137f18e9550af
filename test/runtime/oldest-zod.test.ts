// The other files run on the newest Zod. This one runs them again on the oldest that we allow.
jest.mock("zod", () => jest.requireActual("zod-oldest"));
jest.mock("zod/compile", () => jest.requireActual("zod-oldest/compile"));
jest.mock("zod/mini", () => jest.requireActual("zod-oldest/mini"));
jest.mock("zod/v4/core", () => jest.requireActual("zod-oldest/v4/core"));
jest.mock("zod/v4/locales", () => jest.requireActual("zod-oldest/v4/locales"));

import { version } from "zod/v4/core";
import { peerDependencies } from "../../package.json";

test("this is the oldest Zod in the peer range", () => {
  expect(`^${version.major}.${version.minor}.${version.patch}`).toBe(peerDependencies.zod);
});

describe.each([
  "cancellation",
  "composed",
  "growth",
  "guard",
  "hidden",
  "inferred",
  "input",
  "registry",
  "results",
  "slips",
  "stored-formats",
])("%s", (name) => void jest.requireActual(`./${name}.test.ts`));

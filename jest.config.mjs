const common = {
  rootDir: import.meta.dirname,
  roots: ["<rootDir>/test"],
  modulePathIgnorePatterns: ["<rootDir>/test/fixtures"],
  transform: { "\\.ts$": ["ts-jest", { tsconfig: "<rootDir>/test/tsconfig.json" }] },
  testEnvironment: "<rootDir>/test/support/environment.cjs",
  moduleNameMapper: {
    "^(\\.\\.?/.*)\\.js$": ["$1.js", "$1.ts"],
    "^typescript$": "<rootDir>/test/support/typescript.cjs",
  },
};

const project = (displayName, patterns, settings = {}) => ({
  ...common,
  displayName,
  testMatch: patterns.map((pattern) => `<rootDir>/test/${pattern}.test.ts`),
  ...settings,
});

/** Tests that install the packed package, as a user would. */
export const packed = project("packed", ["hosts/**/*", "packed/**/*"], {
  globalSetup: "<rootDir>/test/support/pack.cjs",
  globalTeardown: "<rootDir>/test/support/clean-up.cjs",
});

export default {
  projects: [
    project("runtime", ["runtime/**/*", "providers/**/*", "mcp/**/*", "search/**/*", "*"]),
    project("reader", ["transformer/**/*"]),
    packed,
  ],
  // Many tests run a real compiler, several times over.
  testTimeout: 240_000,
  maxWorkers: 2,
};

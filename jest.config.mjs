export default {
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  modulePathIgnorePatterns: ["<rootDir>/test/fixtures"],
  transform: { "\\.ts$": ["ts-jest", { tsconfig: "test/tsconfig.json" }] },
  moduleNameMapper: { "^(\\.\\.?/.*)\\.js$": ["$1.js", "$1.ts"] },
  globalSetup: "./test/support/pack.cjs",
  globalTeardown: "./test/support/clean-up.cjs",
  // Many tests run a real compiler, several times over.
  testTimeout: 240_000,
  maxWorkers: 2,
};

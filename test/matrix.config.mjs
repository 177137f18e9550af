import base from "../jest.config.mjs";

process.env.TOOLSHAPE_MATRIX = "1";

export default {
  ...base,
  rootDir: "..",
  testMatch: ["**/hosts/**/*.test.ts", "**/fixtures.test.ts", "**/runtime/mcp.test.ts"],
};

// Jest gives each test file modules of its own. TypeScript takes seconds to load and to warm up, so
// it is loaded outside the sandbox, once for all the files of a worker.
const v8 = require("node:v8");
const { TestEnvironment } = require("jest-environment-node");

// Most of a test file's code runs too briefly to repay optimizing. Later Nodes lack this flag.
if (process.version.startsWith("v20.")) v8.setFlagsFromString("--interrupt-budget=1000000");

/** The syntax of installed declarations, by file name. */
const parsedFiles = new Map();

module.exports = class extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    this.global.worker = { require, parsedFiles };
  }
};

// Jest gives each test file modules of its own. TypeScript takes seconds to load and to warm up, so
// it is loaded outside the sandbox, once for all the files of a worker.
const { TestEnvironment } = require("jest-environment-node");

/** The syntax of installed declarations, by file name. */
const parsedFiles = new Map();

module.exports = class extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    this.global.worker = { require, parsedFiles };
  }
};

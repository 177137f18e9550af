// What a test gets for "typescript": the one instance that environment.cjs keeps.
module.exports = globalThis.worker.require("typescript");

// tsserver ignores "exports", and looks for a plugin at its path in the package.
// eslint-disable-next-line @typescript-eslint/no-require-imports
module.exports = require("../dist/transformer/hosts/editor/index.js");

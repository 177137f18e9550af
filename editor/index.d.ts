// In place of an entry in "typesVersions", which tsserver would follow and run as the plugin.
// eslint-disable-next-line @typescript-eslint/no-require-imports
import plugin = require("../dist/transformer/hosts/editor/index.js");
export = plugin;
